"""The daemon as the web app sees it. Whatever touches the table is handed to the frame loop."""

import time
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any

from device.camera.base import Camera, Image
from device.errors import BadInput, CameraError, StorageError
from device.system.heap import share_one_heap
from device.vision.reading import CardScale
from service.daemon.loop import FrameLoop
from service.daemon.setup import Setup
from service.look_back.endings import Ending
from service.night.ledger import Ledger
from service.settings.schema import Settings
from service.table.commands import Command
from service.table.state import State, TableState
from service.table.undo import zones_back


class Daemon:
    """Implements the web app's Backend, and so is safe to call from any thread."""

    def __init__(
        self,
        home: Path,
        flags: Mapping[str, object] | None = None,
        *,
        opener: Callable[[], Camera] | None = None,
        pins: Any = None,
        clock: Callable[[], float] = time.monotonic,
    ) -> None:
        share_one_heap()
        self.home, self._clock = home, clock
        self._setup = Setup(home, flags or {})
        self.loop = loop = FrameLoop(home, self._setup, opener, pins, clock)
        self._in_loop, self._table = loop.mailbox.call, loop.pipeline.table
        self.states, self.pictures = loop.states, loop.pictures
        self.ledger = Ledger(loop.recorder, lambda: loop.supply.name, self)

    @property
    def settings(self) -> Settings:
        return self._setup.settings

    def want_pictures(self) -> None:
        self.loop.pulse.want_pictures(self._clock())

    def full_picture(self) -> Image:
        return self._in_loop(self.loop.picture)

    def strained(self) -> bool:
        return self.loop.pulse.strained(self._clock())

    def healthy(self) -> bool:
        return self.loop.pulse.flowing(self._clock())

    def card_scale(self) -> CardScale | None:
        return self.loop.pipeline.scene.scale

    def command(self, command: Command) -> State:
        return self._in_loop(lambda: self.loop.obey(command))

    def change_settings(self, changes: Mapping[str, object]) -> Settings:
        self.check_may_store()
        old, settings = self.settings, self._save(changes)

        def apply() -> None:
            if earlier := zones_back(old, settings):
                self._table.offer_undo("zones", lambda: self._put_back(earlier))
            self.loop.catch_up()

        self._in_loop(apply)
        return settings

    def offer_undo(self, action: str, put_back: Callable[[], None]) -> None:
        def offer() -> None:
            self._table.offer_undo(action, put_back)
            self.loop.publish(force=True)

        self._in_loop(offer)

    def undo(self, step_id: int | None) -> State:
        def take_back() -> Callable[[], None]:
            put_back = self._table.undo(step_id)
            self.loop.publish(force=True)
            return put_back

        self._in_loop(take_back)()  # here, so that the frame loop never waits for the disk
        return self.states.value

    def table_and_count(self) -> tuple[TableState, list[str]]:
        return self._in_loop(lambda: (self._table.state, self._table.counted_cards()))

    def reload_deck(self) -> None:
        self._setup.follow_files(decks_changed=True)

    def test_led(self, signal: str) -> None:
        def light() -> None:
            self.loop.panel.test(signal, self._clock())
            self.loop.publish(force=True)

        self._in_loop(light)

    def focus_state(self) -> str | None:
        focus = self.loop.supply.focus
        return focus.state if focus else None

    def find_focus(self) -> None:
        def scan() -> None:
            if not self.loop.supply.camera:
                raise CameraError("there is no camera to focus")
            if not self.loop.supply.focus:
                raise BadInput(
                    "this camera has no focus that Upcard can drive, or camera.focus_metres is set"
                ).because("no-focus")
            self.loop.supply.focus.find_now()

        self._in_loop(scan)

    def clip(self) -> list[bytes]:
        return self.loop.keeper.clip(self.states.value, self.settings, self._clock())

    def endings(self) -> list[Ending]:
        return self.loop.keeper.endings()

    def clear_history(self) -> int:
        self.check_may_store()
        return self.loop.recorder.clear()

    def check_may_store(self) -> None:
        if refusal := self.loop.tenure.refusal:
            raise StorageError(refusal).because("second-daemon")

    def _save(self, changes: Mapping[str, object]) -> Settings:
        old = self.settings
        try:
            return self._setup.change(changes)
        except StorageError as error:
            if self.settings != old:
                raise error.because("unsaved") from None
            if "settings" in dict(self._setup.faults):
                raise error.because("settings-file") from None
            raise

    def _put_back(self, earlier: Mapping[str, object]) -> None:
        self._save(earlier)
        self._in_loop(self.loop.catch_up)
