"""Practice mode, the history and the strategy chart."""

import re

import pytest
from playwright.sync_api import expect

from device.errors import StorageError
from service.store.database import Database
from tests.browser.gestures import FAKE_VOICE, button, catch_up, expect_move, link, tick_until
from tests.browser.rig import LEFT, RIGHT
from tests.night.rounds import decision, hand, played


def test_practice_hides_the_advice_until_the_move_is_made(rig, open_phone):
    rig.deal("6H back", "10S 6D")
    page = open_phone("/#setup")
    page.get_by_role("switch", name="Practice mode").tap()
    link(page, "Table").tap()

    expect_move(page, "Your move")
    expect(page.locator("#running_count")).to_have_text("•••")
    expect(page.locator("#values")).to_be_hidden()
    expect(page.locator(".light.on")).to_have_count(0)
    assert not re.search(r"\b(Hit|Stand)\b", page.locator("body").inner_text())
    assert not any(rig.pins.pin(pin).state for pin in rig.settings.leds.pins.values())

    rig.deal("6H back", "10S 6D 2C")
    verdict = page.locator("#headline #verdict")
    expect(verdict).to_contain_text("Not the best move")
    expect(verdict).to_contain_text(
        re.compile(r"“Hit” on 10-6 against 6\. Best was “Stand”; .* cost 0\.\d{3} bets")
    )
    button(page, "I stand").tap()
    expect(verdict).to_contain_text("Right move")
    expect(verdict).to_contain_text("“Stand” on 10-6-2 against 6")


def test_the_charts_move_is_explained_where_the_cards_left_favoured_another(rig, open_phone):
    rig.set(table={"practice": True})
    rig.deal("10H back", "10S 6D", "4C 5S 2H 3D 5D", places=(LEFT, RIGHT))
    page = open_phone(script=FAKE_VOICE + "localStorage['upcard.speech'] = true")
    button(page, "Tap to hear the advice").tap()
    expect(button(page, "Tap to hear the advice")).to_be_hidden()
    rig.deal("10H back", "10S 6D KC", "4C 5S 2H 3D 5D", places=(LEFT, RIGHT))
    expect(page.locator("#verdict h2")).to_have_text("★ Right by the chart")
    expect(page.locator("#verdict")).to_contain_text("the cards left made “Stand” better")
    expect_move(page, "Lose")
    said = page.evaluate("said")
    assert any("Right by the chart" in words for words in said) and "(cut off)" not in said


def test_a_verdict_goes_with_the_first_card_of_the_next_deal(rig, open_phone):
    rig.set(table={"practice": True})
    page = open_phone()
    rig.deal("6H back", "10S 9D")
    rig.deal("6H KC 2D", "10S 9D")
    rig.sweep()
    expect_move(page, "Waiting for cards")
    expect(page.locator("#verdict")).to_contain_text("Right move")
    rig.deal("", "4C")
    expect(page.locator("#verdict")).to_be_hidden()


def test_the_count_question_waits_for_the_hole_card_and_outlasts_the_sweep(rig, open_phone):
    rig.set(table={"practice": True})
    page = open_phone()
    question = page.locator("#count-question")
    for suit in "SH":
        rig.deal(f"9{suit} 8{suit}", f"K{suit} 7{suit}")
        rig.sweep()
    rig.deal("9D back", "KC 6C QD")
    expect_move(page, "Lose")
    expect(question).to_be_hidden()
    rig.deal("9D 8D", "KC 6C QD")
    expect(question).to_be_visible()
    rig.sweep()
    expect(page.locator("#cards_seen")).to_have_text("0")
    button(page, "One lower").tap()
    button(page, "Check").tap()
    expect(page.locator("#count-answer")).to_have_text("✓ Right: the count was −1.")

    late = open_phone()
    expect(late.locator("#count-question")).to_be_visible()
    rig.deal("", "4H")
    expect(late.locator("#count-question")).to_be_hidden()
    expect(page.locator("#count-answer")).to_be_hidden()


def test_practice_asks_for_the_count_now_and_then(rig, open_phone):
    rig.set(table={"practice": True}, rules={"shuffle": "shoe", "decks": 6})
    page = open_phone(viewport={"width": 667, "height": 340})
    for suit in "SHDC":
        rig.deal(f"9{suit} 8{suit}", f"K{suit} 7{suit}")
        if rig.state["practice"]["ask_count"]:
            break
        rig.sweep()
    count = -rig.state["shoe"]["cards_seen"] // 4

    expect(page.locator("#count-question")).to_contain_text("What is the running count?")
    for _ in range(-count):
        button(page, "One lower").tap()
    catch_up(page)
    asked_at = page.locator("#count-question").bounding_box()["y"]
    button(page, "Check").tap()
    expect(page.locator("#count-answer")).to_have_text(f"✓ Right: the count was −{-count}.")
    expect(page.locator("#count-question")).to_be_hidden()
    expect(page.locator("#count-answer")).to_be_in_viewport(ratio=1)
    assert page.locator("#count-answer").bounding_box()["y"] == asked_at

    other = open_phone()
    button(other, "Check").tap()
    expect(other.locator("#count-answer")).to_contain_text("You said 0")
    page.reload()
    expect(page.locator("#count-answer")).to_contain_text("Right")


def test_history_lists_rounds_and_plots_accuracy(rig, open_phone):
    page = open_phone("/#history")
    expect(page.locator("#history-rounds")).to_have_text("0")
    link(page, "Table").tap()
    for player in ("KS QD", "5S 3D"):  # standing is right on the first and wrong on the second
        rig.deal("9H back", player)
        rig.deal("9H 8C", player)
        rig.sweep()
    rig.until(lambda _: len(rig.daemon.ledger.rounds(5)) == 2)
    link(page, "History").tap()

    expect(page.locator("#history-accuracy")).to_have_text("50%")
    expect(page.locator(".round .tag")).to_have_text(["Lose", "Win"])
    expect(page.locator(".mistake")).to_contain_text("“Stand” on 5-3 against 9. Best was “Hit”")
    (_, first), (_, second) = (
        point.split(",") for point in page.locator(".plot polyline").get_attribute("points").split()
    )
    assert float(second) > float(first), "accuracy fell, so the line goes down the screen"
    page.locator("#history-seat").select_option("2")
    expect(page.locator(".round")).to_have_count(0)


def store(rig, *sources):
    move = decision(1, "K Q", "9", "stand", stand=0.7, hit=-0.8)
    Database(rig.home).write(
        [played("9 8", hand(1, "K Q", "win"), decisions=[move], source=s) for s in sources], "other", {}
    )


@pytest.mark.parametrize(("source", "counted"), [("webcam", "2"), ("file", "3")])
def test_history_keeps_a_videos_rounds_apart(rig, open_phone, source, counted):
    rig.camera.name = source
    rig.restart()
    store(rig, "picamera", "webcam", "demo", "file", "file", "file")
    expect(open_phone("/#history").locator("#history-rounds")).to_have_text(counted)


def test_the_demos_rounds_do_not_hide_the_real_ones(rig, open_phone):
    store(rig, "webcam", *["demo"] * 250)
    expect(open_phone("/#history").locator("#history-rounds")).to_have_text("1")


def test_a_history_that_fails_to_load_is_not_called_empty(rig, open_phone, monkeypatch):
    def fail(*_):
        raise StorageError("the card is unreadable")

    with monkeypatch.context() as broken:
        broken.setattr(rig.daemon.ledger, "rounds", fail)
        page = open_phone("/#history", refusals=True)
        expect(page.locator("#history-problem")).to_contain_text("could not be loaded")
        assert page.locator("#rounds").get_attribute("data-empty") is None
    tick_until(page, lambda: page.locator("#history-problem").is_hidden())
    expect(page.locator("#rounds")).to_have_attribute("data-empty", re.compile("No rounds yet"))


def test_the_chart_names_every_rule_and_whom_the_edge_favours(rig, open_phone):
    rig.set(rules={"split_hands": 1, "blackjack_pays": 2})
    expect(open_phone("/#chart").locator("#chart-rules")).to_have_text(
        re.compile(
            "1 deck, dealer stands on 17, double on any two cards, no splits, no surrender, "
            r"dealer checks a hole card, pays 2:1\. "
            r"House edge: −(\S+), so these rules favour the player by \1\."
        )
    )


def test_historys_figures_stand_apart_on_a_narrow_phone(rig, open_phone):
    store(rig, "webcam")
    page = open_phone("/#history", locale="es-ES", viewport={"width": 320, "height": 568})
    expect(page.locator("#history-accuracy")).to_contain_text("100")
    spare = page.locator("#history-accuracy").evaluate(
        """(figure) => {
            const text = new Range();
            text.selectNodeContents(figure);
            return figure.clientWidth - text.getBoundingClientRect().width;
        }"""
    )
    assert spare >= 24


def test_in_spanish_p_means_split_as_in_the_game(open_phone):
    page = open_phone("/#chart", locale="es-ES")
    expect(page.locator("#legend [data-tone=split]")).to_have_text("PDividir")
    expect(page.locator("#legend [data-tone=hit]")).to_have_text("HPedir carta")
    expect(page.locator(".topline .light")).to_have_text(["Ped", "Pla", "Dob", "Div"])


def test_the_chart_is_coloured_and_follows_the_rules(rig, open_phone):
    page = open_phone("/#chart")

    def cell(total, upcard):
        row = page.locator(
            "[data-kind=hard] tr", has=page.get_by_role("rowheader", name=str(total), exact=True)
        )
        return row.locator("td").nth(upcard - 2)

    expect(cell(16, 10)).to_have_text("H")
    expect(cell(11, 6)).to_have_text("Dh")
    colour = "(cell) => getComputedStyle(cell).backgroundColor"
    assert len({each.evaluate(colour) for each in (cell(16, 10), cell(11, 6), cell(16, 6))}) == 3

    link(page, "Set-up").tap()
    link(page, "House rules").tap()
    page.get_by_role("switch", name="Late surrender").tap()
    link(page, "Strategy").tap()
    expect(cell(16, 10)).to_have_text("Rh")
    expect(page.locator("#chart-rules")).to_contain_text("surrender")


def test_the_indices_cost_nothing_until_they_are_unfolded(rig, open_phone):
    rig.set(rules={"decks": 6, "split_hands": 1})
    page, asked = open_phone(), []
    page.on("request", lambda request: asked.append(request.url))
    link(page, "Strategy").tap()
    expect(page.locator("[data-kind=hard]")).to_be_visible()
    assert not [url for url in asked if url.endswith("/indices")]

    page.get_by_text("Index plays").tap()
    rows = page.locator("#index-rows tr")
    expect(rows.first.locator("th, td")).to_have_text(["Insurance", "A", "+3", "Take it", "No"])
    expect(rows.nth(1).locator("th, td")).to_have_text(["16", "10", "+1", "Stand", "Hit"])


def test_the_edge_and_the_bet_show_between_rounds_but_not_in_practice(rig, open_phone):
    page = open_phone()
    line = page.locator("#next-round")
    expect(page.locator("#shoe")).to_be_visible()
    expect(line).to_be_hidden()
    rig.set(rules={"shuffle": "shoe"})
    expect(line).to_have_text("Next round: your edge is +0.18%. Bet 1 unit.")
    rig.deal("6H back", "5S 4D")
    expect(line).to_be_hidden()
    rig.sweep()
    expect(line).to_contain_text("Bet 5 units.")

    link(page, "Set-up").tap()
    link(page, "House rules").tap()
    page.get_by_role("combobox", name="Largest bet").select_option("3")
    link(page, "Table").tap()
    expect(line).to_contain_text("Bet 3 units.")
    rig.set(table={"practice": True})
    expect(line).to_be_hidden()
