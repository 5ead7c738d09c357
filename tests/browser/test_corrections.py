"""Correcting cards, hands, rounds and the shoe."""

import cv2
import numpy as np
import pytest
from playwright.sync_api import expect

from tests.browser.gestures import button, catch_up, expect_move, my_cards, pause, undo
from tests.browser.rig import CARD_WIDTH, LEFT, MIDDLE, RIGHT, cards, dealers, picture_of


def sheet(page):
    return page.get_by_role("dialog")


def test_a_card_is_corrected_or_removed_in_two_taps(rig, open_phone):
    rig.deal("9H back", "10S 4D 2C")
    page = open_phone()

    button(page, "4 of diamonds").tap()
    button(sheet(page), "8").tap()
    expect_move(page, "Stand")
    expect(my_cards(page)).to_have_text(["10", "8", "2"])

    button(page, "8 of diamonds").tap()
    button(sheet(page), "Remove").tap()
    expect_move(page, "Hit")
    expect(my_cards(page)).to_have_text(["10", "2"])

    for step, cards_after in (("removal", ["10", "8", "2"]), ("card", ["10", "4", "2"])):
        expect(button(page, f"Undo {step}")).to_be_enabled()
        undo(page)
        expect(my_cards(page)).to_have_text(cards_after)
    expect(button(page, "Undo")).to_be_disabled()


def tap_twice(page, target):
    box = target.bounding_box()
    for _ in range(2):
        page.touchscreen.tap(box["x"] + box["width"] / 2, box["y"] + box["height"] / 2)


def test_a_double_tap_counts_once(rig, open_phone):
    rig.deal("9H back", "10S 4D")
    page, sent = open_phone(), []
    page.on("request", lambda request: request.method != "GET" and sent.append(request.url.split("/")[4]))
    for rank in ("7", "6"):  # these keys lie over the toolbar
        page.locator("#my-hands .card").nth(1).tap()
        tap_twice(page, button(sheet(page), rank))
        expect(my_cards(page)).to_have_text(["10", rank])
    tap_twice(page, button(page, "Shuffled"))
    expect(button(page, "Undo shuffle")).to_be_enabled()
    tap_twice(page, button(page, "Undo shuffle"))
    expect(button(page, "Undo card")).to_be_enabled()
    assert sent == ["cards", "cards", "shoe", "undo"]


def test_two_phones_add_a_missed_card_once(rig, open_phone):
    rig.deal("9H back", "10S 4D")
    first, second = open_phone(), open_phone(refusals=True)
    for page in (first, second):
        button(page.locator("#my-hands"), "Add a missed card").tap()
    button(sheet(first), "2").tap()
    expect(my_cards(first)).to_have_count(3)
    button(sheet(second), "2").tap()
    expect(second.locator("#toast")).to_contain_text("That card has just been added")
    expect(my_cards(second)).to_have_text(["10", "4", "2"])


def test_a_missed_card_is_added_and_a_card_is_moved(rig, open_phone):
    rig.deal("9H back", "10S 4D", "7C 2S", places=(LEFT, RIGHT))
    page = open_phone()

    button(page.locator("#my-hands"), "Add a missed card").tap()
    button(sheet(page), "hearts").tap()
    button(sheet(page), "5").tap()
    expect_move(page, "Stand")

    button(page, "5 of hearts").tap()
    page.get_by_label("Belongs to").select_option(label="Seat 2")
    expect(page.locator("#other-hands .card:not(.add)")).to_have_text(["7", "2", "5"])
    expect_move(page, "Hit")


def test_a_whole_hand_can_be_entered_on_an_empty_table(rig, open_phone):
    page = open_phone()
    for count, (row, rank) in enumerate([("#dealer", "6"), ("#my-hands", "8"), ("#my-hands", "8")], start=1):
        button(page.locator(row), "Add a missed card").tap()
        button(sheet(page), rank).tap()
        expect(page.locator("#cards_seen")).to_have_text(str(count))
    expect_move(page, "Split")


def test_an_unread_card_asks_for_its_rank(rig, open_phone):
    known, smudged = cards("10S 9D", MIDDLE, step=(1.1, 0))
    picture = picture_of(*dealers("9H back"), known, smudged).copy()
    inside = (np.array(smudged.corners) - smudged.centre) * (1 - 6 / CARD_WIDTH) + smudged.centre
    cv2.fillConvexPoly(picture, inside.astype(np.int32), (236, 240, 240))
    x, y = map(int, smudged.centre)
    cv2.line(picture, (x - 25, y - 30), (x + 25, y + 30), (40, 40, 200), 12)  # a dot would pass for an ace
    rig.camera.picture = picture
    page = open_phone()

    expect_move(page, "Card not read")
    expect(page.locator("#my-hands .unread")).to_have_text("?")
    expect(page.locator(".topline .lights")).to_have_attribute("aria-label", "Lights: Unsure")
    button(page, "Name the unread card").tap()
    expect(sheet(page)).to_contain_text("Which card is this?")
    button(sheet(page), "9").tap()
    expect_move(page, "Stand")
    expect(button(page, "Name the unread card")).to_be_hidden()


def test_the_sheet_closes_when_its_card_is_swept(rig, open_phone):
    rig.deal("9H back", "10S 4D")
    page = open_phone()
    button(page, "4 of diamonds").tap()
    expect(sheet(page)).to_be_visible()
    rig.sweep()
    expect(sheet(page)).to_be_hidden()


def test_a_hand_is_marked_doubled_or_surrendered(rig, open_phone):
    rig.set(rules={"surrender": True})
    rig.deal("10H back", "10S 6D")
    page = open_phone()

    def toggle(name):
        page.locator("#my-hands .summary").tap()
        sheet(page).get_by_role("switch", name=name).tap()

    toggle("Surrendered")
    expect_move(page, "Surrendered")
    expect(page.locator("#move-detail")).to_have_text("Seat 1 · 16 against 10")
    toggle("Surrendered")
    expect_move(page, "Surrender")

    rig.deal("10H back", "10S 6D 2C")
    catch_up(page)
    toggle("Doubled")
    expect_move(page, "Hand finished")
    expect(page.locator("#my-hands .summary b")).to_have_text("18 ×2")


def test_a_round_is_voided_and_restored(rig, open_phone):
    rig.deal("9H back", "10S 4D")
    page = open_phone()
    button(page, "Void round").tap()
    expect_move(page, "Void")
    expect(page.locator("#move-detail")).to_have_text("Seat 1 · 14 against 9")
    expect(button(page, "Void round")).to_be_disabled()
    undo(page)
    expect_move(page, "Hit")


def test_next_hand_moves_on_after_a_split(rig, open_phone):
    rig.deal("6H back", "8S 8D")
    page = open_phone()
    expect_move(page, "Split")

    apart = (MIDDLE, (MIDDLE[0] + 230, MIDDLE[1]))
    rig.deal("6H back", "8S", "8D", places=apart)
    expect(page.locator("#my-hands .hand")).to_have_count(2)
    rig.deal("6H back", "8S KC", "8D", places=apart)
    expect(page.locator("#move-detail")).to_have_text("Seat 1, hand 1 · 18 against 6")
    button(page, "Next hand").tap()
    expect(page.locator("#my-hands [aria-current]")).to_have_attribute("aria-label", "Seat 1, hand 2")
    undo(page)
    expect(page.locator("#my-hands [aria-current]")).to_have_attribute("aria-label", "Seat 1, hand 1")

    rig.deal("6H back", "8S KC", "8D 3H", places=apart)
    expect(page.locator("#my-hands .tag")).to_have_text(["Best: Stand", "Double"])


def test_a_stand_can_be_taken_back(rig, open_phone):
    rig.deal("5H back", "6C 5S")
    page = open_phone()
    button(page, "I stand").tap()
    expect_move(page, "Hand finished")
    expect(page.locator("#my-hands .tag")).to_have_text("Stood")
    undo(page)
    expect_move(page, "Double")

    button(page, "I stand").tap()
    expect_move(page, "Hand finished")
    rig.deal("5H 9C", "6C 5S")
    expect(button(page, "I stand")).to_be_disabled()


@pytest.mark.parametrize(("allowed", "held"), [(False, "10S 6D"), (True, "10S 4D 2C")])
def test_surrender_is_not_offered_where_it_would_be_refused(rig, open_phone, allowed, held):
    rig.set(rules={"surrender": allowed})
    rig.deal("10H back", held)
    page = open_phone()
    page.locator("#my-hands .summary").tap()
    expect(sheet(page).get_by_role("switch", name="Doubled")).to_be_visible()
    expect(sheet(page).get_by_text("Surrendered")).to_be_hidden()


def test_shuffled_can_be_undone(rig, open_phone):
    rig.set(rules={"shuffle": "shoe"})
    rig.deal("6H back", "5S 4D")
    rig.sweep()
    page = open_phone()
    count = page.locator("#running_count")
    expect(count).to_have_text("+3")

    for said in ("The count starts again.", "Nothing changed"):
        pause(page)
        button(page, "Shuffled").tap()
        expect(page.locator("#toast")).to_contain_text(said)
    for after in ("0", "+3"):
        step = rig.state["undo"]
        undo(page)
        catch_up(page)
        assert rig.state["undo"] != step
        expect(count).to_have_text(after)


def test_an_impossible_shoe_asks_whether_it_was_shuffled(rig, open_phone):
    rig.set(rules={"shuffle": "shoe"})
    rig.deal("5H back", "5S 5D 5C")
    rig.sweep()
    rig.deal("9H back", "5S 7D")
    page = open_phone()

    expect_move(page, "Check the shoe")
    expect(page.locator("#impossible")).to_contain_text("One rank (5)")
    button(page, "Correct the card").tap()
    expect(sheet(page)).to_contain_text("5 of spades")
    button(sheet(page), "Close").tap()
    button(page, "Yes, shuffled").tap()
    expect_move(page, "Hit")
    expect(page.locator("#impossible")).to_be_hidden()


def test_a_count_kept_over_a_restart_asks_to_be_confirmed(rig, open_phone):
    rig.set(rules={"shuffle": "shoe"})
    rig.deal("6H back", "5S 4D")
    rig.sweep()
    rig.restart()
    page = open_phone()

    button(page, "Yes, keep the count").tap()
    expect(page.locator("#unconfirmed")).to_be_hidden()
    expect(page.locator("#running_count")).to_have_text("+3")


def test_a_refused_correction_says_why_in_the_phones_language(rig, open_phone):
    rig.set(rules={"surrender": True})
    rig.deal("9H back", "10S 4D")
    page = open_phone(refusals=True, locale="es-ES")
    expect_move(page, "Pedir carta")
    page.locator("#my-hands .summary").tap()
    rig.deal("9H back", "10S 4D 2C")
    sheet(page).get_by_role("switch", name="Rendida").tap()
    expect(page.locator("#toast")).to_have_text(
        "Solo puedes rendirte con las dos primeras cartas de una mano."
    )


def test_moving_one_of_two_cards_leaves_the_other(rig, open_phone):
    rig.deal("8H back", "KS QD", "5C 6H", "9S 4D", places=(LEFT, MIDDLE, RIGHT))
    page = open_phone()
    button(page, "4 of diamonds").tap()
    sheet(page).get_by_label("Belongs to").select_option(label="Seat 2")
    others = page.locator("#other-hands .card:not(.add)")
    expect(others).to_have_text(["5", "6", "4", "9"])
    rig.pass_frames(90)  # longer than a lone card waits before it joins a neighbour
    assert [hand["total"] for hand in rig.state["hands"]] == [20, 15, 9]
    undo(page)
    expect(others).to_have_text(["5", "6", "9", "4"])


def test_a_hand_that_is_removed_and_entered_again_takes_its_next_card(rig, open_phone):
    rig.deal("9H back", "10S 4D")
    page = open_phone()
    for left in (1, 0):
        pause(page)
        my_cards(page).first.tap()
        button(sheet(page), "Remove").tap()
        expect(my_cards(page)).to_have_count(left)
    for held, rank in enumerate(("10", "4"), start=1):
        pause(page)
        button(page.locator("#my-hands"), "Add a missed card").tap()
        button(sheet(page), rank).tap()
        expect(my_cards(page)).to_have_count(held)
    expect_move(page, "Hit")
    rig.deal("9H back", "10S 4D 5C")
    expect(my_cards(page)).to_have_text(["10", "4", "5"])
    expect_move(page, "Stand")
    expect(page.locator("#others")).to_be_hidden()


def test_undoing_a_slip_of_shuffled_keeps_the_real_shuffle_and_the_live_round(rig, open_phone):
    rig.set(rules={"shuffle": "shoe"})
    rig.deal("6H 5C KD", "5S 4D")
    rig.sweep()
    page = open_phone()
    seen = page.locator("#cards_seen")

    def press(name, then_seen):
        pause(page)
        button(page, name).tap()
        expect(seen).to_have_text(then_seen)

    press("Shuffled", "0")
    rig.deal("9H 8C", "KS 7D")
    press("Shuffled", "0")
    press("Undo shuffle", "4")

    rig.sweep()
    rig.deal("7H back", "QS 3C")
    press("Void round", "7")
    expect_move(page, "Void")
    press("Shuffled", "0")
    press("Undo shuffle", "7")
    press("Undo void", "7")
    expect_move(page, "Hit")


def test_naming_a_suit_keeps_a_stand(rig, open_phone):
    rig.deal("9H back", "10S 4D")
    page = open_phone()
    button(page, "I stand").tap()
    expect_move(page, "Hand finished")
    button(page, "4 of diamonds").tap()
    sheet(page).locator("[data-suit=H]").tap()
    page.keyboard.press("Escape")
    expect(button(page, "4 of hearts")).to_be_visible()
    expect_move(page, "Hand finished")


def test_a_corrected_hands_earlier_move_is_judged_again(rig, open_phone):
    rig.set(table={"practice": True})
    rig.deal("6H back", "5S 3D")
    page = open_phone()
    rig.deal("6H back", "5S 3D 2C")
    expect(page.locator("#verdict")).to_contain_text("“Hit” on 5-3 against 6")
    button(page, "5 of spades").tap()
    button(sheet(page), "K").tap()
    expect(page.locator("#verdict")).to_contain_text("“Hit” on K-3 against 6. Best was “Stand”")
