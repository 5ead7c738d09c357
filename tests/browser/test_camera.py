"""Looking back at recent rounds, and focusing."""

from playwright.sync_api import expect

from device.camera.file import FileCamera
from device.camera.focus import Focus
from tests.browser.gestures import button, link, tick_until, until_loaded
from tests.waiting import wait_until


def test_a_round_is_shown_as_it_ended_and_a_clip_is_saved(rig, open_phone):
    page = open_phone("/#history")
    link(page, "Look back").tap()
    switch = page.get_by_role("switch", name="Keep the last minute")
    expect(switch).to_be_enabled()
    expect(link(page, "Save a clip")).to_be_hidden()
    switch.tap()
    until_loaded(page)
    assert rig.settings.camera.keep_seconds == 60
    rig.deal("9H back", "KS QD")
    rig.deal("9H KC", "KS QD")
    rig.sweep()
    ending = page.locator("#endings li")
    tick_until(page, lambda: ending.count() == 1)
    expect(ending).to_contain_text("Win")
    wait_until(lambda: ending.locator("img").evaluate("(image) => image.naturalWidth") == 1280)
    with page.expect_download() as download:
        link(page, "Save a clip").tap()
    assert FileCamera(download.value.path(), live=False).read().size == (1280, 720)
    switch.tap()
    expect(ending).to_have_count(0)
    wait_until(lambda: not rig.daemon.endings())


class Lens:
    scans, over = 0, True

    def scan(self):
        self.scans += 1

    def has_scanned(self, frames):
        return self.over

    def hold(self):
        return True


def test_the_focus_button_is_there_only_for_a_lens_and_starts_a_scan(rig, open_phone):
    page = open_phone("/#camera")
    expect(page.locator("#zone-picture img")).to_be_visible()
    expect(page.locator("#focus")).to_be_hidden()
    lens, read = Lens(), rig.camera.read
    rig.camera.focus = focus = Focus(lens)
    rig.camera.read = lambda: focus.see(frame := read()) or frame
    tick_until(page, lambda: "Held" in page.locator("#focus-state").text_content())
    lens.over = False
    button(page, "Focus again").tap()
    expect(button(page, "Focus again")).to_be_disabled()
    wait_until(lambda: lens.scans == 2)
