"""Every view fits a small phone either way up, in both languages, with controls that a thumb can use."""

import pytest
from playwright.sync_api import expect

from service.table.commands import AddCard
from tests.browser.gestures import expect_move, link, until_loaded
from tests.browser.rig import DEALER, MIDDLE, cards

SCREENS = {
    "upright": {"width": 320, "height": 568},
    "sideways": {"width": 568, "height": 320},
    "wider": {"width": 640, "height": 360},
}
# The usual font on Linux, and much wider than a phone's own.
WIDE_FONT = "addEventListener('DOMContentLoaded', () => (document.body.style.fontFamily = 'DejaVu Sans'));"
VIEWS = (
    "live",
    "history",
    "score",
    "chart",
    "ask",
    "setup",
    "camera",
    "rules",
    "deck",
    "lights",
    "devices",
    "look-back",
    "upkeep",
)

FLAWS = """() => {
    const flaws = document.documentElement.scrollWidth > screen.width ? ["the page scrolls sideways"] : [];
    const sheet = document.querySelector("dialog[open]");
    if (sheet && sheet.scrollWidth > sheet.clientWidth) flaws.push("the sheet scrolls sideways");
    for (const control of document.querySelectorAll("button, select, input, a")) {
        if (!control.checkVisibility()) continue;
        const { width, height } = (control.closest("label") ?? control).getBoundingClientRect();
        const name = control.ariaLabel || (control.closest("label") ?? control).textContent.trim();
        if (!name) flaws.push(`no name: ${control.outerHTML}`);
        if (width < 36 || height < 44) flaws.push(`too small: ${name}`);
        if (control.matches("button") && control.scrollWidth > width + 1) flaws.push(`overflows: ${name}`);
    }
    const stage = document.querySelector(".stage")?.getBoundingClientRect();
    const lights = document.querySelector(".topline .lights")?.getBoundingClientRect();
    if (lights?.right > stage?.right + 1) flaws.push("the lights overrun the cards");
    for (const label of document.querySelectorAll("label.row > span"))
        if (label.checkVisibility() && label.clientWidth < 100) flaws.push(`squeezed: ${label.textContent}`);
    return flaws;
}"""


def fill_the_table(rig):
    """Seven seats, the first with four hands."""
    rig.set(rules={"decks": 8})
    rig.daemon.command(AddCard("10", "dealer"))
    for seat in (1, 1, 1, 1, 2, 3, 4, 5, 6, 7):
        hands = rig.daemon.command(AddCard("8", "new", seat=seat))["hands"]
    for hand in hands:
        rig.daemon.command(AddCard("5", hand["id"]))
    rig.until_weighed()


@pytest.mark.parametrize("screen", SCREENS)
@pytest.mark.parametrize(
    ("locale", "move", "font"),
    [("en-US", "Hit", ""), ("es-ES", "Pedir carta", ""), ("es-ES", "Pedir carta", WIDE_FONT)],
    ids=["English", "Spanish", "wide"],
)
def test_every_view_fits(rig, open_phone, screen, locale, move, font):
    fill_the_table(rig)
    rig.set(leds={"seat": 2})
    seated = font + "localStorage['upcard.seat'] = 1"
    page = open_phone(viewport=SCREENS[screen], screen=SCREENS[screen], locale=locale, script=seated)
    expect_move(page, move)
    expect(page.locator(".card.add")).to_have_count(11)
    expect(page.locator("#move")).to_be_in_viewport(ratio=1)
    letters = page.locator("#move").evaluate("(move) => parseFloat(getComputedStyle(move).fontSize)")
    assert letters >= min(38, SCREENS[screen]["width"] / 19)
    assert page.locator("#move").bounding_box()["height"] < 1.5 * letters, "the move is on one line"

    page.locator("#dealer .card").first.tap()
    assert page.evaluate(FLAWS) == []
    page.keyboard.press("Escape")

    for view in VIEWS:
        page.goto(f"{rig.url}/#{view}")
        expect(page.locator(f"[data-view={view}]")).to_be_visible()
        if view == "chart":
            expect(page.locator("#charts table")).to_have_count(3)
        until_loaded(page)
        assert page.evaluate(FLAWS) == [], view
    page.goto(f"{rig.url}/pair")
    assert page.evaluate(FLAWS) == []


def bottom(part):
    box = part.bounding_box()
    return box["y"] + box["height"]


@pytest.mark.parametrize("screen", SCREENS)
def test_the_hand_in_play_is_above_the_toolbar_on_a_short_screen(rig, open_phone, screen):
    fill_the_table(rig)
    fourth = [hand for hand in rig.state["hands"] if hand["seat"] == 1][3]
    rig.daemon.command(AddCard("2", fourth["id"]))
    rig.until_weighed()
    page = open_phone(viewport=SCREENS[screen])
    in_play = page.locator("#my-hands [aria-current]")
    expect(in_play).to_have_attribute("aria-label", "Seat 1, hand 4")
    assert bottom(in_play) <= page.locator(".toolbar").bounding_box()["y"]


@pytest.mark.parametrize("screen", SCREENS)
def test_a_long_verdict_leaves_the_buttons_in_reach(rig, open_phone, screen):
    rig.set(table={"practice": True})
    rig.deal("8H back", "9S 4D")
    page = open_phone(viewport=SCREENS[screen], locale="es-ES")
    page.locator("#next").tap()
    expect(page.locator("#verdict")).to_contain_text("No era la mejor jugada")
    expect(page.locator("#next")).to_be_in_viewport(ratio=1)
    assert bottom(page.locator("#headline")) <= page.locator(".toolbar").bounding_box()["y"] + 1


@pytest.mark.parametrize("screen", SCREENS)
@pytest.mark.parametrize("font", ["", WIDE_FONT], ids=["usual", "wide"])
def test_the_longest_hint_is_read_whole(rig, open_phone, screen, font):
    rig.lay(*cards("KS 9D", DEALER), *cards("6H back", MIDDLE, step=(1.15, 0)))
    page = open_phone(viewport=SCREENS[screen], locale="es-ES", script=font)
    expect_move(page, "¿Dónde está el crupier?")
    assert bottom(page.locator("#headline")) <= page.locator(".toolbar").bounding_box()["y"] + 1


def test_the_back_arrow_adds_nothing_to_the_history(rig, open_phone):
    page = open_phone()
    link(page, "Set-up").tap()
    for view in ("House rules", "Lights"):
        link(page, view).tap()
        page.get_by_role("link", name="Back", exact=True).tap()
        expect(page).to_have_url(f"{rig.url}/#setup")
    page.go_back()
    expect(page.locator("[data-view=live]")).to_be_visible()

    page = open_phone("/#rules")
    entries = page.evaluate("history.length")
    page.get_by_role("link", name="Back", exact=True).tap()
    expect(page).to_have_url(f"{rig.url}/#setup")
    assert page.evaluate("history.length") == entries


def test_the_language_is_the_browsers_until_the_phone_chooses(open_phone):
    page = open_phone("/#setup", locale="es-AR")
    page.get_by_label("Idioma").select_option("en")
    expect(page.get_by_role("heading", name="Set-up")).to_be_visible()
    expect(page.locator("html")).to_have_attribute("lang", "en")
