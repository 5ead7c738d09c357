"""Every view fits a small phone either way up, in both languages, with controls that a thumb can use."""

import pytest
from playwright.sync_api import expect

from service.table.commands import AddCard
from tests.browser.gestures import expect_move

SCREENS = {"upright": {"width": 320, "height": 568}, "sideways": {"width": 667, "height": 340}}
VIEWS = (
    "live",
    "history",
    "chart",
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


@pytest.mark.parametrize("screen", SCREENS)
@pytest.mark.parametrize(("locale", "move"), [("en-US", "Hit"), ("es-ES", "Pedir carta")])
def test_every_view_fits(rig, open_phone, screen, locale, move):
    fill_the_table(rig)
    page = open_phone(viewport=SCREENS[screen], screen=SCREENS[screen], locale=locale)
    expect_move(page, move)
    expect(page.locator(".card.add")).to_have_count(11)
    expect(page.locator("#move")).to_be_in_viewport(ratio=1)
    letters = page.locator("#move").evaluate("(move) => parseFloat(getComputedStyle(move).fontSize)")
    assert letters >= 38
    assert page.locator("#move").bounding_box()["height"] < 1.5 * letters, "the move is on one line"

    page.locator("#dealer .card").first.tap()
    assert page.evaluate(FLAWS) == []
    page.keyboard.press("Escape")

    for view in VIEWS:
        page.goto(f"{rig.url}/#{view}")
        expect(page.locator(f"[data-view={view}]")).to_be_visible()
        if view == "chart":
            expect(page.locator("#charts table")).to_have_count(3)
        assert page.evaluate(FLAWS) == [], view
    page.goto(f"{rig.url}/pair")
    assert page.evaluate(FLAWS) == []


def test_the_language_is_the_browsers_until_the_phone_chooses(open_phone):
    page = open_phone("/#setup", locale="es-AR")
    page.get_by_label("Idioma").select_option("en")
    expect(page.get_by_role("heading", name="Set-up")).to_be_visible()
    expect(page.locator("html")).to_have_attribute("lang", "en")
