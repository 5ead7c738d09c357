"""The frame loop: a frame in, then the state, the LEDs and the history out."""

import logging
import math
import secrets
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING, Any

from device.camera.address import Address
from device.camera.base import Camera, CameraStuck, Frame, Image
from device.camera.sources import open_camera
from device.errors import CameraError
from device.system.heap import return_free_memory
from service.daemon.mailbox import Mailbox
from service.daemon.panel import Panel
from service.daemon.pulse import Pulse
from service.daemon.refocus import Refocus
from service.daemon.setup import Setup
from service.daemon.supply import Supply
from service.latest import Latest
from service.latest_picture import LatestPicture
from service.look_back.keeper import Keeper
from service.notify import Notifier
from service.pipeline import Pipeline
from service.settings.schema import names_a_camera
from service.store.database import Database
from service.store.recorder import Recorder
from service.store.tenure import Tenure
from service.table.commands import Command, Shuffle
from service.table.counsel.advisor import Advisor
from service.table.published import whole_state
from service.table.state import Fault, State, TableState

if TYPE_CHECKING:
    from service.demo.camera import DemoCamera

log = logging.getLogger(__name__)

_HEARTBEAT = 0.3  # seconds between states while nothing changes
_WAIT_WITHOUT_CAMERA = 0.1
_CHORES_EVERY = 2.0
_LOG_ERRORS_EVERY = 60.0


class FrameLoop:
    """Belongs to one thread. Others may read its attributes, and reach its methods through `mailbox`."""

    def __init__(
        self,
        home: Path,
        setup: Setup,
        opener: Callable[[], Camera] | None,
        pins: Any,
        clock: Callable[[], float],
    ) -> None:
        self._setup, self._clock = setup, clock
        self._applied = settings, reader = self._setup.current
        self.mailbox, self.pulse, self._notifier = Mailbox(), Pulse(), Notifier()
        self._source = settings.camera.source  # for this whole run, since the saved shoe goes with it
        self._demo: DemoCamera | None = None
        name = "network" if isinstance(self._source, Address) else self._source
        self.supply = Supply(opener or self._open_source, name)
        if not names_a_camera(self._source):
            self.supply.open_first()
        self._advisor = Advisor(with_edge=True, in_background=True)
        self.pipeline = Pipeline(settings, reader, self._advisor)
        self.tenure = Tenure(home)
        # Trying the demo or a file must never disturb a real table's shoe and seats.
        self.recorder = Recorder(
            Database(home), "table" if names_a_camera(self._source) else self.supply.name, self.tenure
        )
        self.panel = Panel(self.post, pins)
        self.keeper, self._refocus = Keeper(), Refocus()
        self._stopping = False  # set from a signal handler, where taking a lock could deadlock
        self._frame: Frame | None = None  # only while it is being handled
        self._frame_number, self._size = 0, (0, 0)
        self._error: str | None = None
        self._published_at = self._chores_done_at = self._error_logged_at = -math.inf
        self._recorded = self.pipeline.table.lose_sight("no-camera")
        self.pictures = LatestPicture()
        self.states: Latest[State] = Latest(self._describe(clock()))

    def start(self) -> None:
        """Claim the pins and the history. Kept apart so that a second daemon, refused the port, has not."""
        self.panel.configure(self._setup.settings)
        self.tenure.claim()
        self.recorder.start(self.pipeline.table.restore)
        if self.recorder.fault:
            self.pipeline.table.doubt_count()
        self.publish(force=True)

    def run(self) -> None:
        self._notifier.ready()
        while not self._stopping:
            self.turn()

    def stop(self) -> None:
        self._stopping = True

    def lights_off(self) -> None:
        self.panel.close()

    def close(self) -> None:
        self.lights_off()
        self._notifier.stopping()
        self.recorder.close()
        self.tenure.release()
        self._advisor.close()
        with suppress(CameraStuck):
            self.supply.close()

    def turn(self) -> None:
        """One frame, or one wait for a camera. Only CameraStuck gets out."""
        self._frame = frame = self.supply.next_frame(self._clock(), self._lose_camera)
        try:
            self.mailbox.deliver(0.0 if frame else _WAIT_WITHOUT_CAMERA)
            if frame:
                self._take(frame)
            self._do_chores()
            self.publish()
        except CameraStuck:
            raise
        except CameraError as error:
            self.supply.lose(error, self._clock(), self._lose_camera)
        except Exception as error:
            self._survive(error)
        self._frame = None
        self._notifier.alive(self._clock())

    def picture(self) -> Image:
        if self._frame is None:
            raise CameraError("there is no picture from the camera")
        return self.pipeline.upright(self._frame).image().copy()

    def _open_source(self) -> Camera:
        if self._source == "demo":
            from service.demo.camera import DemoCamera

            self._demo = DemoCamera(
                self._setup.settings.rules,
                seed=secrets.randbits(32),
                live=True,
                on_shuffle=lambda: self.post(Shuffle()),
            )
            return self._demo
        return open_camera(self._source, **self._setup.settings.camera.opening)

    def post(self, command: Command) -> None:
        """From any thread, without waiting for it to be obeyed."""
        self.mailbox.post(lambda: self.obey(command))

    def obey(self, command: Command) -> State:
        self.pipeline.table.command(command)
        self.publish(force=True)
        return self.states.value

    def _take(self, frame: Frame) -> None:
        taken, upright = self._clock(), self.pipeline.upright(frame)
        self._frame_number, self._size = frame.number, upright.size
        focus = self.supply.focus
        if not (focus and focus.scanning):
            self.pipeline.step_upright(upright)
        elif self.pipeline.table.trouble != "focusing":  # blurred cards would read as cards leaving
            self.pipeline.interrupt("focusing")
        if focus:
            self._refocus.see(focus, self.pipeline.scene.bumps, self.pipeline.table.state)
        if self.pipeline.ready:
            self._error = None
        self.publish()  # the advice goes out before any picture is copied
        busy = self.pipeline.busy
        if self.pulse.take_picture(taken, busy):
            self.pictures.offer(upright.image())
        self.keeper.see(
            frame,
            self.states.value,
            self._applied[0],
            taken,
            busy=busy,
            strained=self.pulse.strained(taken),
            flipped=self.pipeline.flipped,
        )
        self.pulse.note_frame(taken, self._clock(), busy)
        if camera := self.supply.camera:
            camera.meter(self.pipeline.scene.paper_level)
            camera.set_idle(self.pulse.idle(taken))

    def _lose_camera(self) -> None:
        self.pulse.note_loss()
        if self.pipeline.table.state["status"] != "no-camera" or self.supply.camera:
            self.pipeline.interrupt("no-camera")
            self.pictures.publish(None)
        self.publish(force=True)

    def _survive(self, error: Exception) -> None:
        """Advice stays withdrawn until a fresh look at the whole table has worked."""
        self._error = f"a frame could not be handled: {error!r}"
        if self._clock() - self._error_logged_at > _LOG_ERRORS_EVERY:
            self._error_logged_at = self._clock()
            log.error("a frame could not be handled; any more in the next minute go unlogged", exc_info=error)
        try:
            self.pipeline.interrupt("error")
        except Exception:
            self.pipeline.table.abandon_round()
            self.pipeline.interrupt("error")
        self.publish(force=True)

    def _do_chores(self) -> None:
        if self._clock() - self._chores_done_at > _CHORES_EVERY:
            self._chores_done_at = self._clock()
            self._setup.follow_files()
            self.tenure.claim()
            self.keeper.forget_old(self._setup.settings, self._clock())
            return_free_memory()
        if self._setup.current is not self._applied:
            self.catch_up()

    def catch_up(self) -> None:
        old = self._applied[0]
        self._applied = settings, reader = self._setup.current
        self.panel.configure(settings)
        self.pipeline.configure(settings, reader)
        if self._demo and settings.rules != old.rules:
            self._demo.set_rules(settings.rules)
        self.keeper.forget_old(settings, self._clock())
        if settings.camera.opening != old.camera.opening:
            self.supply.reopen_soon()
        self.publish(force=True)

    def publish(self, force: bool = False) -> None:
        now, table = self._clock(), self.pipeline.table
        closed = table.take_closed_rounds()
        changed = force or bool(closed) or table.state is not self._recorded
        if changed:
            self._recorded = table.state
            self.recorder.note([record | {"source": self.supply.name} for record in closed], table.save())
        if changed or now - self._published_at >= _HEARTBEAT:
            self._published_at = now
            self.states.publish(self._describe(now))
            self._notifier.status(self.supply.fault or table.state["status"])

    def _describe(self, now: float) -> State:
        table: TableState = self.pipeline.table.state
        found = [("camera", self.supply.fault), ("pipeline", self._error), ("storage", self.recorder.fault)]
        found += [*self._setup.faults, *(("gpio", fault) for fault in self.panel.faults)]
        faults: list[Fault] = [{"part": part, "message": message} for part, message in found if message]
        return whole_state(
            table,
            frame=self._frame_number,
            source=self.supply.name,
            fps=self.pulse.fps,
            size=self._size,
            lights=self.panel.show(table["led"], now),
            faults=faults,
            history=self.recorder.serial,
        )
