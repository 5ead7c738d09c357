"""Setting the table up. Each change must reach the daemon, and its settings file."""

import errno
from itertools import combinations

import cv2
import pytest
from playwright.sync_api import expect

from device.cards import RANKS
from device.geometry import bounds
from service.demo.art.cards import Deck
from service.demo.optics import Look
from service.demo.scene import render
from service.settings.file import load_settings
from service.web.sheet import Sheet
from tests.browser.gestures import button, drag, expect_move, link, open_zones, tick_until, undo, until_loaded
from tests.browser.rig import LEFT, MIDDLE, RIGHT, box, cards, dealers, picture_of
from tests.waiting import wait_until


def saved(rig, condition):
    """A change reaches the file first, then the settings in force, and the frame loop last."""
    wait_until(lambda: condition(load_settings(rig.home)) and condition(rig.settings))
    rig.pass_frames(2)


def suit_laid_out(ranks=RANKS):
    deck, names = Deck(typeface="sans"), [f"{rank}S" for rank in ranks]
    rows = ((names[:7], (190, 220)), (names[7:], (190, 480)))
    return [card for row, at in rows for card in cards(" ".join(row), at, step=(1.3, 0), deck=deck)]


def test_aiming_advice_follows_the_picture(rig, open_phone):
    page = open_phone("/#camera")
    advice = page.locator("#aim")
    expect(advice).to_contain_text("Lay a few cards face up")
    rig.deal("9H back", "AS 7D")
    tick_until(page, lambda: "The picture is good" in advice.inner_text())
    rig.camera.picture = render(dealers("9H back") + cards("AS 7D", MIDDLE), look=Look(brightness=0.12))
    tick_until(page, lambda: "too dark" in advice.inner_text())


def test_the_dragged_region_is_what_the_pipeline_reads(rig, open_phone):
    page = open_zones(open_phone, "Table")
    for corner, (start, end) in ((1, ((1, 0), (0.7, 0))), (2, ((1, 1), (0.7, 1)))):
        drag(page, start, end)
        saved(rig, lambda settings, at=corner: settings.table.region and settings.table.region[at][0] < 1)
    assert bounds(rig.settings.table.region) == pytest.approx((0, 0, 0.7, 1), abs=0.01)

    inside, outside = dealers("6H back") + cards("KS 9D", LEFT), cards("6C 5S", RIGHT)
    rig.lay(*inside, *outside)
    rig.until_read(inside)
    rig.pass_frames(30)
    assert len(rig.state["hands"]) == 1
    button(page, "Use the whole picture").tap()
    rig.until_read(inside + outside)


def test_the_dealers_line_and_zone(rig, open_phone):
    page = open_zones(open_phone, "Dealer")
    drag(page, (0.5, 0.4), (0.5, 0.6))
    saved(rig, lambda settings: settings.table.dealer_line == pytest.approx(0.6, abs=0.01))

    button(page, "Use four corners instead").tap()
    expect(page.locator(".handle")).to_have_count(4)
    page.locator(".handle").first.press("ArrowRight")
    saved(rig, lambda settings: settings.table.dealer_zone[:1] == ((0.21, 0.01),))
    button(page, "Use a line instead").tap()
    saved(rig, lambda settings: not settings.table.dealer_zone)


def test_seats_are_added_dragged_and_removed(rig, open_phone):
    page = open_zones(open_phone, "Seats")
    seats = page.locator("#zone-shapes [data-zone=seats]")
    for count in (1, 2, 3):
        button(page, "Add a seat").tap()
        expect(seats).to_have_count(count)
    saved(rig, lambda settings: len(settings.table.seats) == 3)
    rig.deal("6H back", "KS 9D", places=(RIGHT,))
    assert rig.state["hands"][0]["seat"] == 3

    drag(page, (0.167, 0.7), (0.167, 0.5))
    saved(
        rig, lambda settings: bounds(settings.table.seats[0]) == pytest.approx((0, 0.2, 1 / 3, 0.8), abs=0.01)
    )
    expect(page.locator("#zone-warning")).to_contain_text("Over the dealer's area: seat 1.")
    button(page, "Remove seat 1").tap()
    expect(seats).to_have_count(2)
    button(page, "Find seats automatically").tap()
    saved(rig, lambda settings: not settings.table.seats)
    expect(page.locator("#zone-warning")).to_be_hidden()

    rig.pass_frames(20)
    undo(page)
    saved(rig, lambda settings: len(settings.table.seats) == 2)
    expect(page.locator("#zone-shapes [data-zone=seats]:not(.automatic)")).to_have_count(2)


@pytest.mark.parametrize("seats", [[box(0.5, 0.5, 1, 1)], [box(0, 0.4, 0.6, 1), box(0.6, 0.4, 1, 1)]])
def test_a_new_seat_lands_on_no_other(rig, open_phone, seats):
    rig.set(table={"seats": seats})
    button(open_zones(open_phone, "Seats"), "Add a seat").tap()
    saved(rig, lambda settings: len(settings.table.seats) > len(seats))
    for first, second in combinations(map(bounds, rig.settings.table.seats), 2):
        shared = [min(first[at + 2], second[at + 2]) - max(first[at], second[at]) for at in (0, 1)]
        assert min(shared) < 0.01


def test_a_second_drag_during_a_slow_save_keeps_the_first(rig, open_phone):
    rig.set(table={"seats": [box(0.1, 0.5, 0.3, 0.7), box(0.6, 0.5, 0.8, 0.7)]})
    page, held = open_zones(open_phone, "Seats"), []
    expect(page.locator("#zone-labels .editable")).to_have_count(2)
    page.route("**/api/settings", lambda route: route.continue_() if held else held.append(route))
    drag(page, (0.2, 0.6), (0.2, 0.8))
    drag(page, (0.7, 0.6), (0.7, 0.8))
    wait_until(lambda: page.wait_for_timeout(20) or held)  # Playwright hands a route over only within a call
    held[0].continue_()
    tick_until(page, lambda: rig.settings.table.seats[1][0][1] > 0.6)
    assert [seat[0][1] for seat in rig.settings.table.seats] == pytest.approx([0.7, 0.7], abs=0.01)


def test_a_swipe_over_a_zone_scrolls_and_moves_nothing(rig, open_phone):
    rig.set(table={"region": box(0.1, 0.3, 0.9, 0.95)})
    page = open_phone("/#camera", viewport={"width": 320, "height": 568})
    region = page.locator("#zone-shapes [data-zone=region]")
    expect(region).to_have_attribute("points", "0.1,0.3 0.9,0.3 0.9,0.95 0.1,0.95")
    drag(page, (0.5, 0.8), (0.5, 0.4))
    wait_until(lambda: page.evaluate("scrollY") > 0)
    expect(region).to_have_attribute("points", "0.1,0.3 0.9,0.3 0.9,0.95 0.1,0.95")


def test_rules_that_would_reset_the_count_ask_first(rig, open_phone):
    rig.set(rules={"shuffle": "shoe"})
    rig.deal("6H back", "5S 4D")
    page = open_phone("/#rules")
    shuffle = page.get_by_role("combobox", name="Shuffle")
    shuffle.select_option("every-round")
    button(page.get_by_role("dialog"), "Cancel").tap()
    expect(shuffle).to_have_value("shoe")
    page.get_by_role("button", name="Home game").tap()
    expect(page.get_by_role("dialog")).to_contain_text("throws the count away (cards seen: 3)")
    assert rig.settings.rules.shuffle == "shoe"
    button(page.get_by_role("dialog"), "Change the rules").tap()
    link(page, "Table").tap()
    expect(page.locator("#every-round")).to_be_visible()


def test_a_preset_with_other_decks_asks_about_the_count_and_blames_no_restart(rig, open_phone):
    rig.set(rules={"shuffle": "shoe"})
    rig.deal("6H 5C KD", "5S 4D")
    rig.sweep()
    page = open_phone("/#rules")
    page.get_by_role("button", name="Las Vegas Strip").tap()
    link(page, "Table").tap()
    expect(page.locator("#unconfirmed")).to_be_visible()
    expect(page.locator("#unconfirmed")).not_to_contain_text("restart")
    expect(page.locator("#cards_seen")).to_have_text("5")
    expect(page.locator("#every-round")).to_be_hidden()


def test_the_videos_labels_follow_the_devices_language(rig, open_phone, monkeypatch):
    written, caption = set(), Sheet.caption

    def note(sheet, around, lines, **options):
        written.update(piece.text for line, _ in lines for piece in line)
        caption(sheet, around, lines, **options)

    monkeypatch.setattr(Sheet, "caption", note)
    rig.deal("9H back", "10S 2D")
    page = open_phone("/#camera")
    page.get_by_label("Labels on the video").select_option("es")
    saved(rig, lambda settings: settings.table.language == "es")
    link(page, "Table").tap()
    wait_until(lambda: {"PEDIR", "PUESTO 1"} <= written)
    assert not {"AHEAD", "VA GANANDO"} & written
    button(page, "I stand").tap()
    wait_until(lambda: "VA GANANDO" in written)


def test_found_seats_are_shown_and_forgotten(rig, open_phone):
    rig.deal("6H back", "KS 9D", "6C 5S", places=(LEFT, RIGHT))
    rig.sweep()
    page = open_zones(open_phone, "Seats")
    seats = page.locator("#zone-shapes [data-zone=seats]")
    expect(seats).to_have_count(2)
    button(page, "Forget found seats").tap()
    expect(seats).to_have_count(0)


def test_the_discard_area_is_dragged_and_turns_with_the_picture(rig, open_phone):
    page = open_zones(open_phone, "Discards")
    with page.expect_response(lambda response: response.request.method == "PATCH"):
        button(page, "Add a discard area").tap()
    expect(page.locator(".handle")).to_have_count(4)
    with page.expect_response(lambda response: response.request.method == "PATCH"):
        drag(page, (0.865, 0.2), (0.165, 0.2))
    assert bounds(rig.settings.table.discard) == pytest.approx((0.08, 0.06, 0.25, 0.34), abs=0.01)

    page.get_by_label("Rotate the picture").select_option("90")
    saved(rig, lambda settings: settings.camera.rotate == 90)
    assert bounds(rig.settings.table.discard) == pytest.approx((0.66, 0.08, 0.94, 0.25), abs=0.01)
    picture = page.locator("#zone-picture")
    tick_until(page, lambda: picture.bounding_box()["height"] > picture.bounding_box()["width"])


def test_house_rules_apply_at_once_and_survive_a_restart(rig, open_phone):
    rig.deal("10H back", "10S 6D")
    page = open_phone("/#setup", refusals=True)
    link(page, "House rules").tap()
    strip = page.get_by_role("button", name="Las Vegas Strip")
    strip.tap()
    expect(strip).to_have_attribute("aria-pressed", "true")
    page.get_by_role("combobox", name="Decks").select_option("4")
    expect(strip).to_have_attribute("aria-pressed", "false")
    link(page, "Table").tap()
    expect_move(page, "Surrender")

    rig.restart()
    page = open_phone("/#rules")
    expect(page.get_by_role("combobox", name="Decks")).to_have_value("4")
    expect(page.get_by_role("switch", name="Late surrender")).to_be_checked()


def test_kitchen_rules_change_the_advice_and_a_preset_clears_them(rig, open_phone):
    rig.deal("6H back", "2S 3D 4C 5D")
    page = open_phone()
    expect_move(page, "Stand")
    link(page, "Set-up").tap()
    link(page, "House rules").tap()
    page.get_by_role("combobox", name="Charlie").select_option("5")
    page.get_by_role("switch", name="Dealer wins ties").tap()
    link(page, "Table").tap()
    expect_move(page, "Hit")

    page = open_phone("/#rules")
    expect(page.get_by_role("switch", name="Dealer wins ties")).to_be_checked()
    page.get_by_role("button", name="Home game").tap()
    expect(page.get_by_role("combobox", name="Charlie")).to_have_value("0")


def test_a_deck_is_taught_chosen_and_deleted(rig, open_phone):
    name = "/<b>Oma & Opa// 👩\u200d👧"
    rig.lay(*suit_laid_out())
    rig.pass_frames(15)
    page = open_phone("/#deck")
    page.get_by_label("The deck's name").fill(name)
    button(page, "Learn from the camera").tap()
    expect(page.locator("#taught")).to_contain_text(f"Every rank of “{name}” was learnt")
    expect(page.get_by_role("radio", name=name)).to_be_checked()
    assert rig.settings.table.deck == name

    page.get_by_role("radio", name="Ordinary cards").tap()
    saved(rig, lambda settings: settings.table.deck == "")
    until_loaded(page)
    button(page, "Delete").tap()
    button(page.get_by_role("dialog"), "Delete").tap()
    expect(page.get_by_role("radio")).to_have_count(1)
    expect(page.locator("#taught")).to_be_hidden()


def test_a_deck_is_taught_from_a_photo_and_a_bad_one_is_explained(rig, open_phone):
    page = open_phone("/#deck", refusals=True)
    expect(page.get_by_label("The deck's name")).to_have_value("Deck 1")

    def send(data):
        with page.expect_file_chooser() as chooser:
            button(page, "Use a photo").tap()
        chooser.value.set_files({"name": "suit.jpg", "mimeType": "image/jpeg", "buffer": data})

    send(b"not a picture")
    expect(page.locator("#taught")).to_contain_text("not a picture that Upcard can open")
    send(cv2.imencode(".jpg", picture_of(*suit_laid_out()))[1].tobytes())
    expect(page.get_by_role("radio", name="Deck 1")).to_be_checked()


def test_a_deck_that_cannot_be_learnt_says_why_in_the_phones_language(rig, open_phone, monkeypatch):
    page = open_phone("/#deck", locale="es-ES", refusals=True)
    expect(page.get_by_label("Nombre de la baraja")).to_have_value("Baraja 1")

    def refused_with(words):
        rig.pass_frames(15)
        button(page, "Aprender de la cámara").tap()
        expect(page.locator("#taught")).to_contain_text(words)
        expect(page.locator("#taught [lang=en]")).to_have_count(0)

    def disk_is_full(*_):
        raise OSError(errno.ENOSPC, "No space left on device")

    refused_with("No se ve ninguna carta")
    rig.lay(*suit_laid_out(["A", "2", "3", "5", "4", *RANKS[5:]]))
    refused_with("4 va después de 5")
    rig.lay(*suit_laid_out())
    monkeypatch.setattr("service.files.os.fsync", disk_is_full)
    refused_with("El almacenamiento del dispositivo está lleno.")


def test_each_led_is_tested_on_its_pin_and_on_the_page(rig, open_phone):
    page = open_phone("/#lights")
    expect(page.get_by_role("combobox", name="Hit")).to_have_value("17")
    expect(page.locator(".topline .lights")).to_have_attribute("aria-label", "Lights: No move")
    rig.hold_clock()
    for light, pin in rig.settings.leds.pins.items():
        button(page, light.title()).tap()
        expect(page.locator(".lamp-test .light.on")).to_have_attribute("data-light", light)
        wait_until(lambda pin=pin: rig.pins.pin(pin).state)

    button(page, "Surrender").tap()
    rig.until(lambda state: len(state["lights"]["pattern"]) > 1)
    lit = "[...document.querySelectorAll('.lamp-test .light.on')].map((light) => light.dataset.light)"
    first, second, *_ = rig.state["lights"]["pattern"]
    wait_until(lambda: set(page.evaluate(lit)) == set(first["on"]))
    page.clock.run_for(round(first["seconds"] * 1000) + 1)
    assert set(page.evaluate(lit)) == set(second["on"]) != set(first["on"])


def test_the_leds_seat_and_pins_are_chosen_and_a_clash_is_not_offered(rig, open_phone):
    page = open_phone("/#lights", refusals=True)
    page.get_by_label("The LEDs follow seat").select_option("3")
    page.get_by_role("combobox", name="Split").select_option("off")
    saved(rig, lambda settings: (settings.leds.seat, settings.leds.split) == (3, None))

    expect(page.get_by_role("combobox", name="Hit").locator("option:disabled")).to_have_text(["22", "27"])
    rig.set(buttons={"next": 5})  # on another phone
    page.get_by_role("combobox", name="Hit").select_option("5")
    expect(page.locator("#toast")).to_have_text("Pin 5 is already used by another light or button.")
    expect(page.get_by_role("combobox", name="Hit")).to_have_value("17")
