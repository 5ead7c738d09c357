"""Chromium at a phone's size. The page's clock stands still unless a test moves it."""

import shutil

import pytest
from playwright.sync_api import expect, sync_playwright

from tests.browser.gestures import COUNT_REQUESTS, until_loaded
from tests.browser.rig import Rig
from tests.waiting import PATIENCE, kept_port

UPRIGHT = {"width": 390, "height": 844}
_BROWSERS = ("chromium", "chromium-browser", "google-chrome")
_QUIET = [
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-gpu",
    "--disable-quic",
    "--disable-sync",
    "--no-first-run",
]
_NOON = 1_800_000_000
# With these, a busy machine would pass for a lost camera or a phone that has left.
_DEADLINES = (
    "device.leds.STALE_SECONDS",
    "service.daemon.pulse._FLOWING_WITHIN",
    "service.daemon.pulse._WANTED_FOR",
    "service.web.shared_jpeg._WAKING_SECONDS",
    "service.web.transport.SILENCE_SECONDS",
)


@pytest.fixture(scope="package")
def browser():
    path = next(filter(None, map(shutil.which, _BROWSERS)), None)
    if path is None:
        pytest.skip("no Chromium on the PATH; on Debian, run: sudo apt install chromium")
    expect.set_options(timeout=PATIENCE * 1000)
    with sync_playwright() as playwright:
        chromium = playwright.chromium.launch(executable_path=path, args=_QUIET)
        yield chromium
        chromium.close()


@pytest.fixture
def rig(home, monkeypatch):
    for deadline in _DEADLINES:
        monkeypatch.setattr(deadline, PATIENCE)
    with kept_port() as port:
        rig = Rig(home, port)
        rig.start()
        yield rig
        rig.stop()


@pytest.fixture
def open_phone(browser, rig):
    """Each call is another phone. The test fails if one logs an error or asks anything of another host."""
    contexts, problems = [], []

    def open_phone(path="/", *, stranger=False, refusals=False, script=None, connects=True, **options):
        """With `refusals`, failed requests are expected. A `stranger` is not the device itself.

        Returns once the page has the state and the settings, unless it `connects` only as its clock moves.
        """
        context = browser.new_context(
            **{"viewport": UPRIGHT, "locale": "en-GB", "is_mobile": True, "has_touch": True} | options,
            extra_http_headers={"X-Forwarded-For": "192.0.2.7"} if stranger else {},
            reduced_motion="reduce",
        )
        contexts.append(context)
        site = rig.url
        context.set_default_timeout(PATIENCE * 1000)
        context.clock.install(time=_NOON)
        context.clock.pause_at(_NOON + 3600)
        context.add_init_script(COUNT_REQUESTS)
        if script:
            context.add_init_script(script)

        def note_message(message):
            if message.type == "error" and not (refusals and "Failed to load resource" in message.text):
                problems.append(f"{message.text} at {message.location['url']}")

        def note_request(request):
            if not request.url.removeprefix("blob:").startswith((site, "data:")):
                problems.append(f"asked for {request.url}")

        page = context.new_page()
        page.on("console", note_message)
        page.on("pageerror", lambda error: problems.append(error.stack))
        page.on("request", note_request)
        page.goto(site + path)
        if connects:
            until_loaded(page)
        return page

    yield open_phone
    found = list(problems)
    for context in contexts:
        context.close()
    assert not found
