"""Watching the table: the move, the hands, the count, the lights, the video and the voice."""

import re

import pytest
from playwright.sync_api import expect

from service.table.commands import AddCard
from tests.browser.gestures import button, expect_move, link, my_cards, tick_until
from tests.browser.rig import LEFT, RIGHT

RECORD_SPEECH = """
window.said = [];
speechSynthesis.speak = ({ text, lang }) => text && said.push(`${lang}: ${text}`);
"""


def test_a_hand_shows_its_move_cards_values_count_and_light(rig, open_phone):
    page = open_phone()
    expect_move(page, "Waiting for cards")
    rig.deal("9H back", "AS 7D")

    expect_move(page, "Hit")
    expect(page.locator("#move-detail")).to_have_text("Seat 1 · Soft 18 against 9")
    expect(button(page, "ace of spades")).to_be_visible()
    expect(button(page, "7 of diamonds")).to_be_visible()
    expect(page.locator("#dealer").get_by_label("Face-down card")).to_have_count(1)
    expect(page.locator(".bar")).to_have_text(["Hit−0.087", "Stand−0.179", "Double−0.254"])
    widths = [bar.bounding_box()["width"] for bar in page.locator(".track i").all()]
    assert widths[2] / widths[0] == pytest.approx(0.254 / 0.087, rel=0.05)
    expect(page.locator("#shoe dd")).to_have_text(["−1", "−1.1", "3", "49"])
    expect(page.locator(".topline .light.on")).to_have_attribute("data-light", "hit")
    expect(page.locator("#announcer")).to_have_text("Hit. Seat 1 · Soft 18 against 9.")
    expect(page.locator("#demo")).to_be_hidden()

    rig.deal("9H 8C", "AS 7D")
    expect_move(page, "Win")
    expect(page.locator("#move-detail")).to_have_text("18 against 17")
    expect(page.locator(".bar")).to_have_count(0)


def test_each_phone_picks_its_seat_and_keeps_it(rig, open_phone):
    rig.deal("6H back", "KS 9D", "6C 5S", places=(LEFT, RIGHT))
    first, second = open_phone(), open_phone()
    second.get_by_label("My seat").select_option("2")
    second.reload()

    expect_move(first, "Stand")
    expect_move(second, "Double")
    expect(second.locator("#other-hands")).to_contain_text("Stand")
    expect(second.locator("#lights-seat")).to_have_text("Seat 1")
    rig.set(leds={"seat": 2})
    tick_until(first, lambda: first.locator("#move").text_content() == "Double")


def test_a_neighbours_move_never_replaces_a_hand_that_was_cleared_away(rig, open_phone):
    rig.deal("6H back", "KS 9D 7H", "6C 5S", places=(LEFT, RIGHT))
    page = open_phone()
    expect_move(page, "Lose")
    rig.deal("6H back", "6C 5S", places=(RIGHT,))
    expect_move(page, "Waiting for cards")


def test_a_departure_from_basic_strategy_is_marked(rig, open_phone):
    rig.deal("10H back", "10S 6D", "4C 5S 2H 3D 5D", places=(LEFT, RIGHT))
    page = open_phone()
    expect_move(page, "Stand")
    expect(page.locator("#deviation")).to_have_text("★ Basic strategy would say: Hit")


def test_insurance_is_advised_beside_the_move(rig, open_phone):
    rig.deal("AH back", "KS QD")
    page = open_phone()
    expect_move(page, "Stand")
    expect(page.locator("#insurance")).to_contain_text("No insurance")

    rig.sweep()
    rig.deal("AH back", "9S 8D", "5C 4S", places=(LEFT, RIGHT))
    expect(page.locator("#insurance")).to_contain_text("Take insurance")


def test_the_video_plays_below_the_move_and_can_be_switched_off(rig, open_phone):
    page = open_phone()
    video = page.locator("#video img")
    expect(video).to_be_visible()
    assert page.locator("#move").bounding_box()["y"] < video.bounding_box()["y"]
    expect(video).not_to_have_attribute("src", video.get_attribute("src"))

    with page.expect_event("requestfailed", lambda request: "/stream.mjpg" in request.url):
        page.get_by_role("switch", name="Video").tap()
    asked = []
    page.on("request", lambda request: asked.append(request.url))
    page.reload()
    expect_move(page, "Waiting for cards")
    expect(page.locator("#video")).to_be_hidden()
    assert not [url for url in asked if re.search("stream|snapshot", url)]


def test_the_move_is_spoken_once_in_the_pages_language(rig, open_phone):
    page = open_phone("/#setup", locale="es-MX", script=RECORD_SPEECH)
    page.get_by_role("switch", name="Decir los consejos").tap()
    link(page, "Mesa").tap()
    rig.deal("9H back", "AS 7D")
    expect_move(page, "Pedir carta")
    rig.pass_frames(30)
    assert page.evaluate("said") == ["es-MX: Diré cada jugada.", "es-MX: Pedir carta."]


def test_a_card_keeps_its_button_and_the_focus_while_states_arrive(rig, open_phone):
    rig.deal("9H back", "5S 4D")
    page = open_phone()
    button(page, "5 of spades").focus()
    rig.daemon.command(AddCard("3", rig.state["hands"][0]["id"]))
    expect(my_cards(page)).to_have_count(3)
    expect(button(page, "5 of spades")).to_be_focused()


def test_the_demo_is_labelled(rig, open_phone):
    rig.restart(demo=True)
    expect(open_phone().get_by_text("Demo: a simulated table")).to_be_visible()
