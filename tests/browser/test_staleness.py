"""The page never shows a stale move, and it recovers unaided."""

from playwright.sync_api import expect

from service.demo.optics import Look
from service.demo.scene import render
from service.demo.things import Arm
from service.web.slots import CAPS
from tests.browser.gestures import expect_move, my_cards, set_hidden, tick_until
from tests.browser.rig import CARD_WIDTH, MIDDLE, cards, dealers

# The page hears nothing once `deaf` is set, as when the Wi-Fi goes without closing a connection.
GO_DEAF = """
window.EventSource = class extends EventSource {
  set onmessage(hear) { super.onmessage = (event) => window.deaf || hear(event); }
};
"""


def headline(page):
    return page.locator("#move").text_content()


def test_two_seconds_of_silence_clear_everything_that_shows_the_move(rig, open_phone):
    rig.deal("9H back", "AS 7D")
    page = open_phone(script=GO_DEAF)
    expect_move(page, "Hit")
    expect(page.locator("#video img")).to_be_visible()

    page.evaluate("window.deaf = true")
    page.clock.run_for(1000)
    assert headline(page) == "Hit"
    page.clock.run_for(999)
    assert headline(page) == "No connection"
    assert "Hit" not in page.locator("body").inner_text()
    assert page.locator(".light.on").count() == 0
    assert page.locator("#video img").is_hidden()

    page.evaluate("window.deaf = false")
    expect_move(page, "Hit")
    expect(page.locator("#video img")).to_be_visible()


def test_a_stuck_daemon_that_still_answers_is_not_believed(rig, open_phone):
    rig.deal("9H back", "AS 7D")
    page = open_phone()
    expect_move(page, "Hit")

    rig.camera.hang()
    tick_until(page, lambda: headline(page) == "No connection")
    for _ in range(3):
        with page.expect_response("**/api/events"):
            page.clock.run_for(2000)
        assert headline(page) == "No connection"

    rig.camera.running.set()
    expect_move(page, "Hit")


def test_it_recovers_from_a_restart(rig, open_phone):
    rig.deal("9H back", "AS 7D")
    page = open_phone(refusals=True)
    expect_move(page, "Hit")

    rig.stop()
    tick_until(page, lambda: headline(page) == "No connection")
    rig.start()
    tick_until(page, lambda: headline(page) == "Hit" and page.locator("#video img").is_visible())


def test_a_lost_camera_is_named_and_comes_back(rig, open_phone):
    rig.deal("9H back", "AS 7D")
    page = open_phone()
    expect_move(page, "Hit")

    rig.camera.plugged_in = False
    expect_move(page, "No camera")
    expect(page.locator("#faults")).to_contain_text("Check its cable")
    expect(page.locator(".bar")).to_have_count(0)
    rig.camera.plugged_in = True
    expect_move(page, "Hit")
    expect(page.locator("#faults")).to_be_empty()


def test_a_dark_table_says_what_to_do(rig, open_phone):
    rig.deal("9H back", "AS 7D")
    page = open_phone()
    expect_move(page, "Hit")
    rig.camera.picture = render([], look=Look(brightness=0.03))
    expect_move(page, "Too dark")
    expect(page.locator("#move-detail")).to_contain_text("more light")


def test_a_hand_long_under_an_arm_loses_its_move(rig, open_phone):
    rig.deal("9H back", "AS 7D")
    page = open_phone()
    expect_move(page, "Hit")
    rig.lay(*dealers("9H back"), *cards("AS 7D", MIDDLE), Arm(MIDDLE, angle=0, card_width=2 * CARD_WIDTH))
    expect_move(page, "Cards hidden")
    expect(my_cards(page)).to_have_text(["A", "7"])


def test_a_locked_phone_drops_its_streams_and_wakes_to_the_new_move(rig, open_phone):
    rig.deal("9H back", "5S 7D")
    page = open_phone()
    expect_move(page, "Hit")
    expect(page.locator("#video img")).to_be_visible()

    with (
        page.expect_event("requestfailed", lambda request: "/stream.mjpg" in request.url),
        page.expect_event("requestfailed", lambda request: "/api/events" in request.url),
    ):
        set_hidden(page, True)
    rig.deal("9H back", "5S 7D 8C")
    assert set_hidden(page, False) == "Connecting…"
    expect_move(page, "Stand")
    expect(page.locator("#video img")).to_be_visible()


def test_past_the_stream_caps_it_polls(rig, open_phone, monkeypatch):
    for kind in ("video", "events"):
        monkeypatch.setitem(CAPS, kind, 0)
    rig.deal("9H back", "AS 7D")

    page = open_phone(refusals=True, connects=False)
    asked = set()
    page.on("response", lambda response: asked.add(response.url.removeprefix(rig.url)))
    tick_until(page, lambda: headline(page) == "Hit" and page.locator("#video img").is_visible())
    assert {"/api/state", "/snapshot.jpg"} <= asked


def test_a_video_that_stops_by_itself_is_taken_down(rig, open_phone):
    page = open_phone(refusals=True)
    expect(page.locator("#video img")).to_be_visible()  # or this stream could take the only picture
    jpeg = page.request.get(f"{rig.url}/snapshot.jpg").body()
    streams = iter([b"--frame\r\nContent-Type: image/jpeg\r\n\r\n" + jpeg + b"\r\n--frame\r\n"])
    page.route("**/stream.mjpg*", lambda route: route.fulfill(body=next(streams, b"")))
    page.route("**/snapshot.jpg", lambda route: route.abort())
    page.reload()
    expect(page.locator("#video img")).to_be_visible()

    for _ in range(2):
        rig.pass_frames(30)
        page.clock.run_for(1000)
    assert page.locator("#video img").is_hidden()
