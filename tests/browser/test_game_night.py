"""The scoreboard, the TV view, correcting a finished round, and asking about a hand."""

import re
from datetime import UTC, datetime

import pytest
from playwright.sync_api import expect

from service.table.commands import AddCard
from service.web.pairings import Pairings
from tests.browser.gestures import button, expect_move, link, pause, tick_until, undo, until_loaded
from tests.browser.rig import LEFT, MIDDLE, cards
from tests.browser.test_layout import FLAWS, SCREENS
from tests.night.rounds import hand, lost, played, store, won

TV = {"viewport": {"width": 1920, "height": 1080}, "is_mobile": False, "has_touch": False}
MARKUP = "<img src=x> & 'Bo'"
LONG_NAMES = [f"Wilhelmina Mountba {seat}" for seat in range(1, 8)]


def tap(page, control):
    pause(page)
    control.tap()


def play(rig, dealer="9H 8C", player="KS QD"):
    serial = rig.state["history"]
    rig.deal(f"{dealer.split()[0]} back", player)
    rig.deal(dealer, player)
    rig.sweep()
    rig.until(lambda state: state["history"] != serial)


def expect_standings(page, *rows):
    expect(page.locator("#standings .who")).to_have_text([name for name, _ in rows])
    expect(page.locator("#standings .net")).to_have_text([f"{net}bets" for _, net in rows])


def ask(page, ranks):
    for rank in ranks.split():
        button(page.locator("#ask-ranks"), rank).tap()


def test_someone_who_wants_only_the_move_meets_none_of_it(rig, open_phone):
    page, asked = open_phone(), []
    page.on("request", lambda request: asked.append(request.url))
    play(rig)
    rig.deal("9H back", "AS 7D")
    expect_move(page, "Hit")
    expect(page.locator(".tabs a")).to_have_count(4)
    assert not re.search("score|night|name|stake|chips", page.locator("body").inner_text(), re.IGNORECASE)
    assert not [url for url in asked if re.search("api/(totals|history|advise)", url)]


def test_a_seat_is_named_and_staked_and_the_score_follows_the_play(rig, open_phone):
    page = open_phone("/#history")
    link(page, "Scoreboard").tap()
    expect(page.locator(".tabs [aria-current]")).to_have_text("History")
    play(rig, player="AS KD")
    expect_standings(page, ("Seat 1", "+1.5"), ("Dealer", "−1.5"))

    page.locator("#seating button").first.tap()
    page.get_by_label("Name", exact=True).fill(MARKUP)
    page.get_by_label("Chips in one bet").fill("1,000")
    tap(page, button(page, "Save"))
    expect(page.locator("#player-problem")).to_contain_text("a number such as 5")
    page.get_by_label("Chips in one bet").fill("2,5")
    tap(page, button(page, "Save"))
    expect(page.locator("#standings .chips")).to_have_text(["+3.75chips", "−3.75chips"])
    until_loaded(page)

    play(rig, player="KS 5D")
    expect_standings(page, (MARKUP, "+0.5"), ("Dealer", "−0.5"))
    expect(page.locator("#standings .play")).to_contain_text(re.compile(r"Hands:\s2 · Best\smoves:\s0%"))
    points = page.locator(".course polyline").get_attribute("points").split()
    start, best, now = (float(point.split(",")[1]) for point in points)
    assert best < now < start

    link(page, "History").tap()
    expect(page.locator(".round").first).to_contain_text(MARKUP)
    link(page, "Table").tap()
    rig.deal("9H back", "AS 7D")
    expect(page.locator("#move-detail")).to_contain_text(MARKUP)


def test_a_tap_begins_a_night_and_the_one_before_can_still_be_seen(rig, open_phone):
    store(rig.home, won(2), lost(start=datetime.now(UTC)))
    page = open_phone("/#score")
    button(page, "Begin a new night").tap()
    expect_standings(page)
    for earlier in ([("Seat 1", "−1"), ("Dealer", "+1")], [("Seat 2", "+1"), ("Dealer", "−1")]):
        button(page, "The night before").tap()
        expect_standings(page, *earlier)
    expect(button(page, "The night before")).to_be_disabled()
    for _ in range(2):
        button(page, "The night after").tap()
    button(page, "Join to the night before").tap()
    expect_standings(page, ("Seat 1", "−1"), ("Dealer", "+1"))


def test_last_nights_players_are_named_the_morning_after(rig, open_phone):
    store(rig.home, won(hours=-12, start=datetime.now(UTC)))
    page = open_phone("/#score")
    button(page, "Change the name or stake").tap()
    expect(page.get_by_label("For tonight's earlier rounds too")).to_be_hidden()
    page.get_by_label("Name", exact=True).fill("Ana")
    tap(page, button(page, "Save"))
    expect_standings(page, ("Ana", "+1"), ("Dealer", "−1"))
    expect(page.locator("#seating")).not_to_contain_text("Ana")
    play(rig)
    expect_standings(page, ("Seat 1", "+1"), ("Dealer", "−1"))
    expect(button(page, "Change the name or stake")).to_have_count(0)


def test_the_phone_of_whoever_deals_says_so(rig, open_phone):
    rig.set(table={"find_dealer": True}, night={"names": ["Ana", "Bo"]})
    laid = cards("KS 9D", LEFT) + cards("6H back", MIDDLE, step=(1.15, 0))
    rig.lay(*laid)
    page = open_phone()
    expect(page.locator("#move-detail")).to_have_text("Ana · 19 against 6")
    expect(page.locator("#dealer small")).to_have_text("Bo deals")
    page.locator("#seat").select_option("2")
    expect_move(page, "Bo deals")
    expect(page.locator("#my-hands .hand")).to_have_count(0)


@pytest.mark.parametrize("screen", ["upright", "sideways"])
def test_a_long_name_wraps_on_the_table_screen(rig, open_phone, screen):
    rig.set(night={"names": ["W" * 20]})
    rig.deal("9H back", "AS 7D")
    page = open_phone(viewport=SCREENS[screen], screen=SCREENS[screen])
    expect(page.locator("#move-detail")).to_contain_text("W" * 20)
    for name, room in (("#move-detail", "#headline"), ("#my-hands small", "#my-hands .summary")):
        assert page.locator(name).bounding_box()["width"] <= page.locator(room).bounding_box()["width"]
    assert page.evaluate(FLAWS) == []


def test_a_finished_round_is_corrected_voided_and_put_back(rig, open_phone):
    rig.set(rules={"shuffle": "shoe"})
    play(rig)
    page = open_phone("/#history")
    sheet, keys = page.locator("#round-sheet"), page.locator("#rank-sheet")
    expect(page.locator(".round-line b")).to_have_text(["17", "20"])

    def add_a_five():
        tap(page, button(page, "Edit"))
        tap(page, button(sheet.get_by_role("group", name="Seat 1"), "Add a missed card"))
        tap(page, button(keys, "5"))
        expect(sheet.locator(".card:not(.add)")).to_have_text(["9", "8", "K", "Q", "5"])

    add_a_five()
    tap(page, button(sheet, "Cancel"))
    add_a_five()
    tap(page, button(sheet, "Save"))
    expect(page.locator(".round-line b")).to_have_text(["17", "25"])
    expect(page.locator(".round .tag")).to_have_text("Bust")
    expect(page.locator(".mistake")).to_contain_text("“Hit” on K-Q")
    rig.until(lambda state: state["shoe"]["running_count"] == -1)

    tap(page, button(page, "Edit"))
    page.get_by_label("Whether this round counts").select_option("never_dealt")
    tap(page, button(sheet, "Save"))
    expect(page.locator(".round .tag")).to_have_text("Void")
    link(page, "Table").tap()
    expect(page.locator("#cards_seen")).to_have_text("0")
    undo(page)
    expect(page.locator("#cards_seen")).to_have_text("5")


def test_a_hand_that_the_cards_did_not_settle_is_flagged_until_someone_gives_its_result(rig, open_phone):
    store(rig.home, played("9 2", hand(1, "6 5 K", "void")))
    scores, page = open_phone("/#score"), open_phone("/#history")
    expect(scores.locator("#unsettled")).to_contain_text(": 1.")
    expect(page.locator(".round .tag")).to_have_text("Not settled")
    button(page, "Edit").tap()
    page.get_by_label("Result", exact=True).select_option("win")
    tap(page, button(page, "Doubled"))
    tap(page, button(page, "Save"))
    expect_standings(scores, ("Seat 1", "+2"), ("Dealer", "−2"))
    expect(scores.locator("#unsettled")).to_be_hidden()


def test_history_turns_pages_and_downloads(rig, open_phone):
    store(rig.home, lost(2, names=["", "=Bo"]), *[won()] * 100)
    page = open_phone("/#history")
    for _ in range(2):
        expect(page.locator(".round")).to_have_count(50)
        button(page, "Earlier rounds").tap()
    expect(page.locator(".round .tag")).to_have_text(["Lose"])
    expect(button(page, "Earlier rounds")).to_be_hidden()
    button(page, "Later rounds").tap()
    expect(page.locator(".round")).to_have_count(50)

    page.locator("#history-seat").select_option("2")
    expect(page.locator(".round")).to_have_count(1)
    with page.expect_download() as download:
        link(page, "Download as CSV").tap()
    _, row = download.value.path().read_text(encoding="utf-8-sig").splitlines()
    assert download.value.suggested_filename.endswith(".csv") and ",K|8,false,lose,'=Bo,18,-1.0," in row


def test_a_viewer_sees_the_score_but_can_change_nothing(rig, open_phone):
    store(rig.home, won())
    page = open_phone("/#score")
    page.route("**/api/access", lambda route: route.fulfill(json={"can_change": False, "device": None}))
    page.reload()
    until_loaded(page)
    expect(page.locator("#view-only")).to_be_visible()
    expect_standings(page, ("Seat 1", "+1"), ("Dealer", "−1"))
    expect(page.locator("main button:visible:enabled, main input:visible")).to_have_count(0)
    link(page, "History").tap()
    expect(page.locator(".round")).to_have_count(1)
    expect(button(page, "Edit")).to_have_count(0)


def test_the_tv_has_no_controls_and_no_advice_until_a_phone_asks_for_it(rig, open_phone):
    rig.set(night={"names": [MARKUP]})
    tv = open_phone("/tv", **TV)
    play(rig)
    rig.deal("9H back", "AS 7D")
    expect_standings(tv, (MARKUP, "+1"), ("Dealer", "−1"))
    expect(tv.locator(".tv-hand b")).to_have_text(["9", "Soft 18"])
    expect(tv.locator("#tv-hands h2")).to_have_text(MARKUP)
    expect(tv.locator("a, button, input, select, img, .tag")).to_have_count(0)

    open_phone("/#score").get_by_label("Show the advice on the TV").tap()
    tick_until(tv, lambda: tv.locator(".tag").all_inner_texts() == ["Hit"])
    rig.camera.hang()
    tick_until(tv, lambda: tv.locator("#tv-notice").text_content() == "No connection")
    expect(tv.locator(".tv-hand")).to_have_count(0)


def test_an_unpaired_tv_comes_back_to_its_view_once_paired(rig, open_phone):
    tv = open_phone("/tv", stranger=True, **TV)
    tv.locator("#code").fill(Pairings(rig.home).new_code())
    button(tv, "Pair").click()
    expect(tv.locator("#tv-notice")).to_have_text("Waiting for cards")


def store_a_full_night(rig):
    rig.set(night={"names": LONG_NAMES, "stakes": [250] * 7})
    hands = [hand(seat, "2 3 2 3 A A 4 4", ("win", "lose")[seat % 2], True) for seat in range(1, 8)]
    store(rig.home, *[played("9 8", *hands, names=LONG_NAMES, stakes=[250] * 7)] * 30)


@pytest.mark.parametrize(("width", "height", "hands"), [(1920, 1080, 8), (960, 540, 15), (1024, 768, 7)])
def test_a_full_table_fits_the_tv(rig, open_phone, width, height, hands):
    store_a_full_night(rig)
    rig.set(rules={"decks": 8})
    rig.daemon.command(AddCard("10", "dealer"))
    for place in range(hands):
        dealt = rig.daemon.command(AddCard("8", "new", seat=place % 7 + 1))["hands"]
    for each in dealt:
        rig.daemon.command(AddCard("5", each["id"]))
    rig.set(night={"tv_advice": True})
    tv = open_phone("/tv", **TV | {"viewport": {"width": width, "height": height}}, locale="es-ES")
    expect(tv.locator(".tv-hand .tag")).to_have_count(7)
    expect(tv.locator("#standings li")).to_have_count(8)
    for part in tv.locator(".tv-hand, #standings li, .course").all():
        expect(part).to_be_in_viewport(ratio=0.99)


@pytest.mark.parametrize("screen", ["upright", "sideways"])
def test_a_full_night_fits_a_small_phone_in_spanish(rig, open_phone, screen):
    store_a_full_night(rig)
    page = open_phone("/#score", viewport=SCREENS[screen], screen=SCREENS[screen], locale="es-ES")
    expect(page.locator("#standings li")).to_have_count(8)
    assert page.evaluate(FLAWS) == []
    page.locator("#seating button").first.tap()
    assert page.evaluate(FLAWS) == []
    page.goto(f"{rig.url}/#history")
    tap(page, button(page, "Editar").first)
    expect(page.locator("#round-save")).to_be_in_viewport()
    assert page.evaluate(FLAWS) == []


def test_a_held_hand_is_tapped_in(rig, open_phone):
    page = open_phone("/#chart", refusals=True)
    link(page, "Ask about a hand").tap()
    move = page.locator("#ask-move")
    expect(move).to_have_text("Tap the dealer's card")
    ask(page, "6 8 8")
    expect(move).to_have_text("Split")
    expect(page.locator("#ask-bars .bar")).to_have_count(4)
    ask(page, "K")
    expect(move).to_have_text("Bust")
    button(page.locator("#ask-hand"), "8").first.tap()
    expect(page.locator("#ask-detail")).to_have_text("18 against 6")
    button(page, "Clear").tap()
    ask(page, "A A A A A")
    expect(page.locator("#ask-detail")).to_contain_text("cannot deal these cards")


def test_the_answer_follows_the_table_and_goes_with_the_round_or_the_link(rig, open_phone):
    page = open_phone("/#ask")
    move = page.locator("#ask-move")
    rig.deal("KH back", "5S 5D")
    expect(page.locator("#ask-dealer")).to_have_text("K")
    ask(page, "10 6")
    expect(move).to_have_text("Stand")  # with two fives gone
    expect(page.locator("#ask-marks")).to_contain_text("Basic strategy would say: Hit")
    rig.deal("KH back", "5S 5D 4C")
    expect(page.locator("#ask-shoe")).to_contain_text(": 3")
    rig.sweep()
    expect(page.locator("#ask-hand button")).to_have_count(0)
    ask(page, "6 8 8")
    expect(move).to_have_text("Split")
    rig.camera.hang()
    tick_until(page, lambda: move.text_content() == "No connection")


def test_a_charlie_is_called_one(rig, open_phone):
    rig.set(rules={"charlie": 5})
    rig.daemon.command(AddCard("K", "dealer"))
    (held,) = rig.daemon.command(AddCard("2", "new"))["hands"]
    for rank in "2334":
        rig.daemon.command(AddCard(rank, held["id"]))
    page = open_phone()
    expect_move(page, "Charlie")
    expect(page.locator("#my-hands .tag")).to_have_text("Charlie")
