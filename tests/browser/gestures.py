"""What a person does with the page, for more than one test."""

import re
import time
from urllib.parse import urljoin

from playwright.sync_api import expect

from tests.waiting import wait_until

FAKE_VOICE = """
window.said = [];
window.SpeechSynthesisUtterance = function (text) { this.text = text; };
const voice = { speak: ({ text }) => text && said.push(text), cancel: () => said.push("(cut off)") };
Object.defineProperty(window, "speechSynthesis", { value: voice });
"""

# A request counts until the page has read its answer and had its turn to act on it.
COUNT_REQUESTS = """
window.asking = 0;
{
  const send = window.fetch;
  const done = () => {
    const { port1, port2 } = new MessageChannel(); // a timer would wait for the page's clock
    port1.onmessage = () => asking--;
    port2.postMessage(0);
  };
  const counted = (promise) => {
    asking++;
    promise.then(done, done);
    return promise;
  };
  for (const kind of ["json", "blob"]) {
    const read = Response.prototype[kind];
    Response.prototype[kind] = function () {
      return this.url.includes("/api/") ? counted(read.call(this)) : read.call(this);
    };
  }
  window.fetch = (path, how) => (path.startsWith("/api/") ? counted(send(path, how)) : send(path, how));
}
"""
# The controls of the settings are off until those have come, which is after the first state.
IS_LOADED = "!document.querySelector('[data-setting]')?.disabled && !asking"
_FRAME_SHOWN = "import('/static/js/link.js').then(({ state }) => state.value?.frame ?? -1)"


def until_loaded(page):
    """And until every request has been answered. The page's policy forbids `wait_for_function`."""
    wait_until(lambda: page.evaluate(IS_LOADED))


def catch_up(page):
    """Until all that the page has asked for is done, and it shows the table as that left it."""
    until_loaded(page)
    frame = page.request.get(urljoin(page.url, "/api/state")).json()["frame"]
    wait_until(lambda: page.evaluate(_FRAME_SHOWN) > frame)
    until_loaded(page)


def button(within, name):
    return within.get_by_role("button", name=name, exact=True)


def link(page, name):
    return page.get_by_role("link", name=re.compile(f"^{name}"))


def expect_move(page, text):
    expect(page.locator("#move")).to_have_text(text)


def my_cards(page):
    return page.locator("#my-hands .card:not(.add)")


def undo(page):
    """After a pause, or it would be the second half of a double tap."""
    pause(page)
    page.locator("[data-undo]:visible").tap()


def pause(page):
    catch_up(page)
    page.clock.run_for(450)


def tick_until(page, condition):
    """Moves the page's clock in small steps, for what the page does by itself in time."""

    def step():
        page.clock.run_for(250)
        page.wait_for_timeout(200)
        wait_until(lambda: not page.evaluate("asking"))
        return condition()

    wait_until(step)


def set_hidden(page, hidden):
    """Headless Chromium never hides a tab, so say what a screen lock says. Gives the headline just after."""
    return page.evaluate(
        """hidden => {
            Object.defineProperty(document, "hidden", { value: hidden, configurable: true });
            document.dispatchEvent(new Event("visibilitychange"));
            return document.getElementById("move").textContent;
        }""",
        hidden,
    )


def open_zones(open_phone, tool):
    page = open_phone("/#camera")
    expect(page.locator("#zone-picture img")).to_be_visible()
    button(page, tool).tap()
    return page


def drag(page, start, end):
    """With a finger, between 0-to-1 points of the picture."""
    box = page.locator("#zone-picture").bounding_box()
    screen = page.context.new_cdp_session(page)
    steps = (("touchStart", [start]), ("touchMove", [end]), ("touchEnd", []))
    for second, (kind, points) in enumerate(steps, start=-len(steps)):
        touches = [{"x": box["x"] + x * box["width"], "y": box["y"] + y * box["height"]} for x, y in points]
        # A second apart: a quicker drag is a fling, and the next tap only stops that.
        touch = {"type": kind, "touchPoints": touches, "timestamp": time.time() + second}
        screen.send("Input.dispatchTouchEvent", touch)
