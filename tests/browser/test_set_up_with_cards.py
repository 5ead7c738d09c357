"""Changing the set-up while cards lie on the table, and what the page says when it is wrong."""

import cv2
from playwright.sync_api import expect

from service.table.commands import AddCard
from tests.browser.gestures import button, drag, expect_move, link, open_zones, undo
from tests.browser.rig import LEFT, MIDDLE, RIGHT, box, cards, dealers, picture_of


def expect_table(page, move, detail, seen):
    expect_move(page, move)
    expect(page.locator("#move-detail")).to_have_text(detail)
    expect(page.locator("#cards_seen")).to_have_text(str(seen))


def test_an_upside_down_table_is_hinted_at_and_mended_by_turning_the_picture(rig, open_phone):
    rig.set(rules={"shuffle": "shoe"})
    rig.camera.picture = cv2.rotate(picture_of(*dealers("6H back"), *cards("KS 9D", MIDDLE)), cv2.ROTATE_180)
    table, page = open_phone(refusals=True), open_phone("/#camera", refusals=True)
    expect_move(table, "Where is the dealer?")
    for words in ("has the face-down card", "turn the picture or switch on Find the dealer"):
        expect(table.locator("#move-detail")).to_contain_text(words)
    assert rig.state["status"] == "impossible-table"

    page.get_by_label("Rotate the picture").select_option("180")
    expect_table(table, "Stand", "Seat 1 · 19 against 6", 3)
    rig.restart()
    expect_table(open_phone(), "Stand", "Seat 1 · 19 against 6", 3)


def test_find_the_dealer_is_switched_on_and_that_is_undone(rig, open_phone):
    laid = cards("KS 9D", (560, 170)) + cards("6H back", MIDDLE, step=(1.15, 0))
    rig.lay(*laid)
    table, page = open_phone(), open_zones(open_phone, "Dealer")
    expect_move(table, "Where is the dealer?")
    switch, dealers_area = (
        page.get_by_role("switch", name="Find the dealer"),
        "#zone-shapes [data-zone=dealer]",
    )
    expect(page.locator(dealers_area)).to_have_count(1)

    switch.tap()
    expect_move(table, "Stand")
    expect(table.locator("#move-detail")).to_contain_text("19 against 6")
    expect(page.locator("#zone-help")).to_contain_text("The dealer is found from the cards")
    expect(page.locator(dealers_area)).to_have_count(0)

    undo(page)
    expect(switch).not_to_be_checked()
    expect_move(table, "Where is the dealer?")
    expect(table.locator("#cards_seen")).to_have_text("3")


def test_a_hand_that_no_deal_gives_withholds_every_move_until_it_is_mended(rig, open_phone):
    rig.deal("6H back", "KS 9D", "KC QD 8H", places=(LEFT, RIGHT))
    page = open_phone()
    expect_move(page, "Stand")
    rig.daemon.command(AddCard("7", rig.state["hands"][1]["id"]))
    expect_move(page, "Check the cards")
    expect(page.locator("#move-detail")).to_contain_text("Correct any that are wrong, or void the round")
    undo(page)
    expect_move(page, "Stand")


def test_a_discard_area_takes_its_card_from_the_dealer(rig, open_phone):
    laid = cards("4C", (1130, 130)) + dealers("10H back") + cards("10S 6D", MIDDLE)
    rig.lay(*laid)
    rig.until_read(laid)
    table = open_phone()
    button(open_zones(open_phone, "Discards"), "Add a discard area").tap()
    expect_table(table, "Hit", "Seat 1 · 16 against 10", 3)
    expect(table.locator("#dealer .summary")).not_to_contain_text("14")


def test_shrinking_the_table_off_the_cards_and_back_counts_them_once(rig, open_phone):
    rig.set(rules={"shuffle": "shoe"})
    rig.deal("6H back", "KS 9D")
    table, page = open_phone(), open_zones(open_phone, "Table")
    for edge in (0, 1):
        drag(page, (1, edge), (0.2, edge))
    expect_table(table, "Waiting for cards", "Seat 1", 0)
    rig.pass_frames(90)  # longer than a swept round stays open
    button(page, "Use the whole picture").tap()
    expect_table(table, "Stand", "Seat 1 · 19 against 6", 3)


def test_hands_that_a_wrong_seat_joined_come_apart_when_it_goes(rig, open_phone):
    rig.set(table={"seats": [box(0, 0, 1, 1)]})
    rig.deal("6H back", "KS 9D", "6C 5S", places=(LEFT, RIGHT))
    assert len(rig.state["hands"]) == 1
    page = open_zones(open_phone, "Seats")
    button(page, "Find seats automatically").tap()
    link(page, "Table").tap()
    expect_table(page, "Stand", "Seat 1 · 19 against 6", 5)
    expect(page.locator("#other-hands")).to_contain_text("Double")
