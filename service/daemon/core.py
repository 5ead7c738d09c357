"""The frame loop, and what the web app may ask of it."""

import logging
import math
import secrets
import time
from collections.abc import Callable, Mapping
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING, Any

from device.camera.address import Address
from device.camera.base import Camera, CameraStuck, Frame, Image
from device.camera.frames import STREAMED_PIXELS, within_pixels
from device.camera.sources import open_camera
from device.errors import BadInput, CameraError, StorageError
from device.system.heap import return_free_memory
from device.vision.reading import CardScale
from service.daemon.mailbox import Mailbox
from service.daemon.panel import Panel
from service.daemon.pulse import Pulse
from service.daemon.refocus import Refocus
from service.daemon.setup import Setup
from service.daemon.supply import Supply
from service.latest import Latest
from service.look_back.endings import Ending
from service.look_back.keeper import Keeper
from service.night.ledger import Ledger
from service.notify import Notifier
from service.pipeline import Pipeline
from service.settings.schema import Settings, names_a_camera
from service.store.database import Database
from service.store.recorder import Recorder
from service.store.tenure import Tenure
from service.table.advisor import BackgroundAdvisor
from service.table.commands import Command, Shuffle
from service.table.published import whole_state
from service.table.state import Fault, State, TableState
from service.table.undo import zones_back

if TYPE_CHECKING:
    from service.demo.camera import DemoCamera

log = logging.getLogger(__name__)

_HEARTBEAT = 0.3  # seconds between states while nothing changes
_WAIT_WITHOUT_CAMERA = 0.1
_CHORES_EVERY = 2.0
_LOG_ERRORS_EVERY = 60.0


class Daemon:
    """Implements the web app's Backend. `turn` and `run` belong to one thread; the rest to any."""

    def __init__(
        self,
        home: Path,
        flags: Mapping[str, object] | None = None,
        *,
        opener: Callable[[], Camera] | None = None,
        pins: Any = None,
        clock: Callable[[], float] = time.monotonic,
    ) -> None:
        self.home, self._clock = home, clock
        self._setup = Setup(home, flags or {})
        self._applied = settings, reader = self._setup.current
        self._mailbox, self._pulse, self._notifier = Mailbox(), Pulse(), Notifier()
        self._source = settings.camera.source  # for this whole run, since the saved shoe goes with it
        self._demo: DemoCamera | None = None
        name = "network" if isinstance(self._source, Address) else self._source
        self._supply = Supply(opener or self._open_source, name)
        if not names_a_camera(self._source):
            self._supply.open_first()
        self._advisor = BackgroundAdvisor()
        self._pipeline = Pipeline(settings, reader, self._advisor)
        self._tenure = Tenure(home)
        # Trying the demo or a file must never disturb a real table's shoe and seats.
        self._recorder = Recorder(
            Database(home), "table" if names_a_camera(self._source) else self._supply.name, self._tenure
        )
        self.ledger = Ledger(self._recorder, lambda: self._supply.name, self)
        self._panel = Panel(self.post, pins)
        self._keeper, self._refocus = Keeper(), Refocus()
        self._stopping = False  # set from a signal handler, where taking a lock could deadlock
        self._frame: Frame | None = None  # only while it is being handled
        self._frame_number, self._size = 0, (0, 0)
        self._error: str | None = None
        self._published_at = self._chores_done_at = self._error_logged_at = -math.inf
        self._recorded = self._pipeline.table.lose_sight("no-camera")
        self.pictures: Latest[Image | None] = Latest(None)
        self.states: Latest[State] = Latest(self._describe(clock()))

    def start(self) -> None:
        """Claim the pins and the history. Kept apart so that a second daemon, refused the port, has not."""
        self._panel.configure(self.settings)
        self._tenure.claim()
        self._recorder.start(self._pipeline.table.restore)
        if self._recorder.fault:
            self._pipeline.table.doubt_count()
        self._publish(force=True)

    def run(self) -> None:
        self._notifier.ready()
        while not self._stopping:
            self.turn()

    def stop(self) -> None:
        self._stopping = True

    def lights_off(self) -> None:
        self._panel.close()

    def close(self) -> None:
        self.lights_off()
        self._notifier.stopping()
        self._recorder.close()
        self._tenure.release()
        self._advisor.close()
        with suppress(CameraStuck):
            self._supply.close()

    def turn(self) -> None:
        """One frame, or one wait for a camera. Only CameraStuck gets out."""
        self._frame = frame = self._supply.next_frame(self._clock(), self._lose_camera)
        try:
            self._mailbox.deliver(0.0 if frame else _WAIT_WITHOUT_CAMERA)
            if frame:
                self._take(frame)
            self._do_chores()
            self._publish()
        except CameraStuck:
            raise
        except CameraError as error:
            self._supply.lose(error, self._clock(), self._lose_camera)
        except Exception as error:
            self._survive(error)
        self._frame = None
        self._notifier.alive(self._clock())

    @property
    def settings(self) -> Settings:
        return self._setup.settings

    def want_pictures(self) -> None:
        self._pulse.want_pictures(self._clock())

    def full_picture(self) -> Image:
        def take() -> Image:
            if self._frame is None:
                raise CameraError("there is no picture from the camera")
            return self._pipeline.upright(self._frame).image()

        return self._mailbox.call(take)

    def strained(self) -> bool:
        return self._pulse.strained(self._clock())

    def healthy(self) -> bool:
        return self._pulse.flowing(self._clock())

    def card_scale(self) -> CardScale | None:
        return self._pipeline.scene.scale

    def command(self, command: Command) -> State:
        return self._mailbox.call(lambda: self._obey(command))

    def change_settings(self, changes: Mapping[str, object]) -> Settings:
        self.check_may_store()
        old, settings = self.settings, self._save(changes)

        def apply() -> None:
            if earlier := zones_back(old, settings):
                self._pipeline.table.offer_undo("zones", lambda: self._put_back(earlier))
            self._catch_up()

        self._mailbox.call(apply)
        return settings

    def offer_undo(self, action: str, put_back: Callable[[], None]) -> None:
        def offer() -> None:
            self._pipeline.table.offer_undo(action, put_back)
            self._publish(force=True)

        self._mailbox.call(offer)

    def undo(self, step_id: int | None) -> State:
        def take_back() -> Callable[[], None]:
            put_back = self._pipeline.table.undo(step_id)
            self._publish(force=True)
            return put_back

        self._mailbox.call(take_back)()  # here, so that the frame loop never waits for the disk
        return self.states.value

    def table_and_count(self) -> tuple[TableState, list[str]]:
        return self._mailbox.call(lambda: (self._pipeline.table.state, self._pipeline.table.counted_cards()))

    def reload_deck(self) -> None:
        self._setup.follow_files(decks_changed=True)

    def test_led(self, signal: str) -> None:
        def light() -> None:
            self._panel.test(signal, self._clock())
            self._publish(force=True)

        self._mailbox.call(light)

    def focus_state(self) -> str | None:
        focus = self._supply.focus
        return focus.state if focus else None

    def find_focus(self) -> None:
        def scan() -> None:
            if not self._supply.camera:
                raise CameraError("there is no camera to focus")
            if not self._supply.focus:
                raise BadInput(
                    "this camera has no focus that Upcard can drive, or camera.focus_metres is set"
                ).because("no-focus")
            self._supply.focus.find_now()

        self._mailbox.call(scan)

    def clip(self) -> list[bytes]:
        return self._keeper.clip(self.states.value, self.settings, self._clock())

    def endings(self) -> list[Ending]:
        return self._keeper.endings()

    def clear_history(self) -> int:
        self.check_may_store()
        return self._recorder.clear()

    def check_may_store(self) -> None:
        if refusal := self._tenure.refusal:
            raise StorageError(refusal).because("second-daemon")

    def _save(self, changes: Mapping[str, object]) -> Settings:
        old = self.settings
        try:
            return self._setup.change(changes)
        except StorageError as error:
            if self.settings != old:
                raise error.because("unsaved") from None
            raise error.because("settings-file" if "settings" in dict(self._setup.faults) else None) from None

    def _put_back(self, earlier: Mapping[str, object]) -> None:
        self._save(earlier)
        self._mailbox.call(self._catch_up)

    def _open_source(self) -> Camera:
        if self._source == "demo":
            from service.demo.camera import DemoCamera

            self._demo = DemoCamera(
                self.settings.rules,
                seed=secrets.randbits(32),
                live=True,
                on_shuffle=lambda: self.post(Shuffle()),
            )
            return self._demo
        return open_camera(self._source, **self.settings.camera.opening)

    def post(self, command: Command) -> None:
        """Like `command`, without waiting for it."""
        self._mailbox.post(lambda: self._obey(command))

    def _obey(self, command: Command) -> State:
        self._pipeline.table.command(command)
        self._publish(force=True)
        return self.states.value

    def _take(self, frame: Frame) -> None:
        taken, upright = self._clock(), self._pipeline.upright(frame)
        self._frame_number, self._size = frame.number, upright.size
        focus = self._supply.focus
        if not (focus and focus.scanning):
            self._pipeline.step_upright(upright)
        elif self._pipeline.table.trouble != "focusing":  # blurred cards would read as cards leaving
            self._pipeline.interrupt("focusing")
        if focus:
            self._refocus.see(focus, self._pipeline.scene.bumps, self._pipeline.table.state)
        if self._pipeline.ready:
            self._error = None
        self._publish()  # the advice goes out before any picture is copied
        busy = self._pipeline.busy
        if self._pulse.take_picture(taken, busy):
            self.pictures.publish(within_pixels(upright.image(), STREAMED_PIXELS))
        self._keeper.see(
            frame,
            self.states.value,
            self._applied[0],
            taken,
            busy=busy,
            strained=self.strained(),
            flipped=self._pipeline.flipped,
        )
        self._pulse.note_frame(taken, self._clock(), busy)
        if camera := self._supply.camera:
            camera.meter(self._pipeline.scene.paper_level)
            camera.set_idle(self._pulse.idle(taken))

    def _lose_camera(self) -> None:
        self._pulse.note_loss()
        if self._pipeline.table.state["status"] != "no-camera" or self._supply.camera:
            self._pipeline.interrupt("no-camera")
            self.pictures.publish(None)
        self._publish(force=True)

    def _survive(self, error: Exception) -> None:
        """Advice stays withdrawn until a fresh look at the whole table has worked."""
        self._error = f"a frame could not be handled: {error!r}"
        if self._clock() - self._error_logged_at > _LOG_ERRORS_EVERY:
            self._error_logged_at = self._clock()
            log.error("a frame could not be handled; any more in the next minute go unlogged", exc_info=error)
        try:
            self._pipeline.interrupt("error")
        except Exception:
            self._pipeline.table.abandon_round()
            self._pipeline.interrupt("error")
        self._publish(force=True)

    def _do_chores(self) -> None:
        if self._clock() - self._chores_done_at > _CHORES_EVERY:
            self._chores_done_at = self._clock()
            self._setup.follow_files()
            self._tenure.claim()
            self._keeper.forget_old(self.settings, self._clock())
            return_free_memory()
        if self._setup.current is not self._applied:
            self._catch_up()

    def _catch_up(self) -> None:
        old = self._applied[0]
        self._applied = settings, reader = self._setup.current
        self._panel.configure(settings)
        self._pipeline.configure(settings, reader)
        if self._demo and settings.rules != old.rules:
            self._demo.set_rules(settings.rules)
        self._keeper.forget_old(settings, self._clock())
        if settings.camera.opening != old.camera.opening:
            self._supply.reopen_soon()
        self._publish(force=True)

    def _publish(self, force: bool = False) -> None:
        now, table = self._clock(), self._pipeline.table
        closed = table.take_closed_rounds()
        changed = force or bool(closed) or table.state is not self._recorded
        if changed:
            self._recorded = table.state
            self._recorder.note([record | {"source": self._supply.name} for record in closed], table.save())
        if changed or now - self._published_at >= _HEARTBEAT:
            self._published_at = now
            self.states.publish(self._describe(now))
            self._notifier.status(self._supply.fault or table.state["status"])

    def _describe(self, now: float) -> State:
        table: TableState = self._pipeline.table.state
        found = [("camera", self._supply.fault), ("pipeline", self._error), ("storage", self._recorder.fault)]
        found += [*self._setup.faults, *(("gpio", fault) for fault in self._panel.faults)]
        faults: list[Fault] = [{"part": part, "message": message} for part, message in found if message]
        return whole_state(
            table,
            frame=self._frame_number,
            source=self._supply.name,
            fps=self._pulse.fps,
            size=self._size,
            lights=self._panel.show(table["led"], now),
            faults=faults,
            history=self._recorder.serial,
        )
