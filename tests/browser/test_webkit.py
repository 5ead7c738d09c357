"""The main paths in WebKit, the engine of every browser on an iPhone.

It runs on the real clock, with the page's deadlines stretched so that a busy machine is no lost daemon.
"""

import os
import shutil
import subprocess
import time

import pytest
from flask import Flask, Response
from selenium import webdriver
from selenium.webdriver.common.by import By
from selenium.webdriver.support.select import Select

from service.web import pages, streams
from service.web.pairings import Pairings
from tests.browser.gestures import COUNT_REQUESTS, FAKE_VOICE, IS_LOADED
from tests.waiting import wait_until

STAND_INS = (
    FAKE_VOICE
    + COUNT_REQUESTS
    + """
const later = window.setTimeout;
window.setTimeout = (call, ms, ...more) => later(call, ms > 1500 ? 100 * ms : ms, ...more);
window.problems = [];
addEventListener("error", ({ message }) => problems.push(message));
addEventListener("unhandledrejection", ({ reason }) => problems.push(String(reason)));
window.locks = 0;
const lock = { request: async () => (locks++, { release: async () => locks-- }) };
Object.defineProperty(navigator, "wakeLock", { value: lock });
"""
)
BETWEEN_TAPS = 0.45  # seconds; any sooner may be a double tap


@pytest.fixture(scope="module")
def webkit(tmp_path_factory):
    driver_path = shutil.which("WebKitWebDriver")
    if not (driver_path and shutil.which("Xvfb")):
        pytest.skip("no WebKit; on Debian, run: sudo apt install webkit2gtk-driver xvfb")
    command = ["Xvfb", "-displayfd", "1", "-nolisten", "tcp", "-screen", "0", "800x1200x24"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as screen:
        try:
            own = {
                "DISPLAY": f":{screen.stdout.readline().strip()}",
                "HOME": str(tmp_path_factory.mktemp("home")),
            }
            environment = os.environ | own | {"WEBKIT_DISABLE_COMPOSITING_MODE": "1", "LANGUAGE": "en"}
            service = webdriver.WebKitGTKService(driver_path, env=environment)
            with webdriver.WebKitGTK(webdriver.WebKitGTKOptions(), service) as driver:
                driver.set_window_size(450, 1000)
                yield driver
        finally:
            screen.terminate()


class Phone:
    def __init__(self, driver, site):
        self.driver, self.site = driver, site

    def open(self, path="/"):
        self.driver.get(self.site + path)

    def run(self, script):
        return self.driver.execute_script(f"return {script}")

    def text(self, selector):
        return self.run(f"[...document.querySelectorAll('{selector}')].map((one) => one.innerText).join(' ')")

    def expect(self, selector, text):
        wait_until(lambda: text in self.text(selector), lambda: self.text(selector))

    def find(self, selector):
        def usable():
            found = self.driver.find_elements(By.CSS_SELECTOR, selector)
            return next((one for one in found if one.is_displayed() and one.is_enabled()), None)

        return wait_until(usable, lambda: selector)

    def tap(self, selector):
        time.sleep(BETWEEN_TAPS)
        self.find(selector)
        wait_until(lambda: self.run(IS_LOADED))  # or what is still to come moves it from under the finger
        self.find(selector).click()


@pytest.fixture
def phone(webkit, rig, monkeypatch):
    """WebDriver cannot run a script before the page's own, so the stand-ins are served as one more."""
    render, send = pages.render_template, Flask.send_static_file
    script = '<head><script src="/static/stand-ins.js"></script>'
    monkeypatch.setattr(pages, "render_template", lambda *a, **k: render(*a, **k).replace("<head>", script))
    stand_ins = {"stand-ins.js": lambda *_: Response(STAND_INS, mimetype="text/javascript")}
    monkeypatch.setattr(
        Flask, "send_static_file", lambda app, filename: stand_ins.get(filename, send)(app, filename)
    )
    phone = Phone(webkit, rig.url)
    yield phone
    problems = phone.run("problems")
    webkit.get("about:blank")
    assert not problems


def test_the_move_shows_and_the_video_streams(rig, phone, monkeypatch):
    sent, video = [], streams.video
    monkeypatch.setattr(streams, "video", lambda *args: (sent.append(1) or part for part in video(*args)))
    rig.deal("9H back", "AS 7D")
    phone.open()
    phone.expect("#move", "Hit")
    shown = set()
    wait_until(lambda: shown.add(phone.run("document.querySelector('#video img').src")) or len(shown) > 5)
    asked = phone.run("performance.getEntriesByType('resource').map(({ name }) => name).join()")
    assert len(sent) > 4 and "snapshot" not in asked
    rig.deal("9H 8C", "AS 7D")
    phone.expect("#move", "Win")


def test_a_card_is_corrected_and_that_is_undone(rig, phone):
    rig.deal("9H back", "10S 4D")
    phone.open()
    phone.tap("#my-hands [data-suit=D]:enabled")
    phone.tap("[data-rank='9']")
    phone.expect("#move", "Stand")
    phone.tap("[data-undo]")
    phone.expect("#move", "Hit")


def test_a_phone_pairs_changes_a_rule_and_drags_a_zone(rig, phone):
    phone.open(f"/pair#code={Pairings(rig.home).new_code()}")
    phone.tap("#pair button")
    phone.tap(".tabs [href='#setup']")
    phone.tap("[data-view=setup] [href='#rules']")
    Select(phone.find("[data-setting='rules.decks']")).select_by_visible_text("4")
    wait_until(lambda: rig.settings.rules.decks == 4)
    phone.tap("[data-back]")
    phone.tap("[data-view=setup] [href='#camera']")
    phone.find("#zone-picture img")
    phone.tap("[data-tool=dealer]")
    handle = phone.find(".handle[data-zone=dealer]")
    webdriver.ActionChains(phone.driver).drag_and_drop_by_offset(handle, 0, 40).perform()
    wait_until(lambda: rig.settings.table.dealer_line > 0.5)
    assert len(Pairings(rig.home).devices()) == 1


def test_speech_asks_for_a_tap_and_the_screen_is_kept_on_only_at_the_table(rig, phone):
    rig.set(table={"practice": True})
    phone.open("/#setup")
    phone.tap("#speak")
    phone.tap(".tabs [href='#live']")
    phone.driver.refresh()
    phone.tap("#allow-speech")
    rig.deal("6H back", "10S 6D")
    phone.expect("#move", "Your move")
    phone.tap("#next")
    phone.expect("#verdict", "Right move")
    assert "Right move" in phone.run("said.join()") and phone.run("locks") == 1
    phone.tap(".tabs [href='#history']")
    wait_until(lambda: phone.run("locks") == 0)
