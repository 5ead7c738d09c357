"""Pairing a phone, the devices list, and viewing without pairing."""

from playwright.sync_api import expect

from service.web.pairings import Pairings
from tests.browser.gestures import button, expect_move, link, tick_until


def test_a_stranger_pairs_once_and_is_shut_out_when_revoked(rig, open_phone):
    name = "<img src=x onerror=alert(1)>"
    owner = open_phone("/#devices")
    button(owner, "Pair another phone").tap()
    code = owner.locator("#invitation .code")
    expect(code).not_to_be_empty()

    guest = open_phone(stranger=True, refusals=True)
    expect(guest).to_have_url(f"{rig.url}/pair")
    guest.get_by_label("Code").fill(code.inner_text())
    guest.get_by_label("A name for this phone").fill(name)
    button(guest, "Pair").tap()
    expect_move(guest, "Waiting for cards")
    guest.reload()
    expect(guest.locator("#video img")).to_be_visible()

    tick_until(owner, lambda: name in owner.locator("#device-list").inner_text())
    expect(code).to_be_hidden()
    button(owner, "Revoke").tap()
    button(owner.get_by_role("dialog"), "Revoke").tap()
    expect(owner.locator("#device-list li")).to_have_count(0)
    expect(guest).to_have_url(f"{rig.url}/pair")


def test_the_qr_codes_address_needs_one_tap(rig, open_phone):
    page = open_phone(f"/pair#code={Pairings(rig.home).new_code()}", stranger=True)
    expect(page).to_have_url(f"{rig.url}/pair")
    button(page, "Pair").tap()
    link(page, "Set-up").tap()
    link(page, "Paired devices").tap()
    expect(page.locator("#device-list")).to_contain_text("This phone")


def test_a_wrong_code_is_explained(rig, open_phone):
    page = open_phone("/pair", stranger=True, refusals=True, locale="es-ES")
    page.get_by_label("Código").fill("000000")
    button(page, "Vincular").tap()
    expect(page.get_by_role("alert")).to_contain_text("Ese código es incorrecto")
    page.get_by_label("Código").fill("123")
    button(page, "Vincular").tap()
    expect(page.get_by_role("alert")).to_have_text("El código tiene 6 cifras.")


def test_revoking_says_what_it_does_and_takes_the_cancelled_code_away(rig, open_phone):
    rig.set(web={"open_viewing": True})
    Pairings(rig.home).new_token("W" * 60)
    page = open_phone("/#devices", viewport={"width": 320, "height": 568})
    expect(page.get_by_role("switch", name="Anyone on this network")).to_be_checked()
    button(page, "Pair another phone").tap()
    expect(page.locator("#invitation")).to_be_visible()
    button(page, "Revoke").tap()
    expect(page.get_by_role("dialog")).to_contain_text("can still watch")
    for box in ("#device-list li", "dialog[open]"):
        assert page.locator(box).evaluate("(box) => box.scrollWidth <= Math.min(box.clientWidth, 320)")
    button(page.get_by_role("dialog"), "Revoke").tap()
    expect(page.locator("#invitation")).to_be_hidden()


def test_open_viewing_shows_the_table_and_offers_no_changes(rig, open_phone):
    rig.deal("9H back", "AS 7D")
    owner = open_phone("/#devices")
    owner.get_by_role("switch", name="Anyone on this network may watch").tap()
    rig.until(lambda _: rig.settings.web.open_viewing)

    # Under another of its names the device is any machine on the home network.
    rig.set(web={"hostnames": ["table.localhost"]})
    rig.host = "table.localhost"
    viewer = open_phone()
    expect_move(viewer, "Hit")
    expect(viewer.locator("#view-only")).to_be_visible()
    expect(viewer.locator("#video img")).to_be_visible()
    expect(viewer.locator("main button:enabled:visible")).to_have_count(0)
    link(viewer, "Set-up").tap()
    expect(viewer.get_by_label("Language")).to_be_visible()
    expect(link(viewer, "House rules")).to_be_hidden()
    for view in ("camera", "rules", "deck", "lights", "upkeep"):
        viewer.goto(f"{rig.url}/#{view}")
        expect(viewer.locator(f"[data-view={view}]")).to_be_visible()
        expect(viewer.locator("main :is(button, select, input):visible")).to_have_count(0)
