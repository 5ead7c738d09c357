"""Frames in, table states out: the one path that `serve`, `replay` and `bench` all run."""

from device.camera.base import Frame
from device.camera.frames import mirrored, rotated
from device.geometry import Transform
from device.vision.reader import Reader
from device.vision.scene import Scene
from device.vision.watcher import Watcher
from service.settings.schema import Settings
from service.table.counsel.advisor import Advisor
from service.table.follow.arrangement import picture_turn
from service.table.state import TableState
from service.table.table import Table

_FLIP = Transform.scaling(-1, 1, (1, 0))  # in 0-to-1 coordinates


class Pipeline:
    def __init__(self, settings: Settings, reader: Reader, advisor: Advisor | None = None) -> None:
        self.table = Table(settings, advisor or Advisor())
        self.scene = Scene()
        self._settings, self._reader = settings, reader
        self._watcher: Watcher | None = None
        self._flipped = False

    @property
    def busy(self) -> bool:
        return self._watcher is None or self._watcher.busy

    @property
    def ready(self) -> bool:
        return self._watcher is not None and self._watcher.ready

    @property
    def flipped(self) -> bool:
        return self._flipped

    def upright(self, frame: Frame) -> Frame:
        """Turned as the settings say, and flipped back if the cards show that the camera mirrors it."""
        turned = rotated(frame, self._settings.camera.rotate)
        return mirrored(turned) if self._flipped else turned

    def step(self, frame: Frame) -> TableState:
        """Returns the very same state while nothing has changed."""
        return self.step_upright(self.upright(frame))

    def step_upright(self, frame: Frame) -> TableState:
        """For a caller that needs the turned pixels too, so that they are turned only once."""
        if self._watcher and self._watcher.size != frame.size:
            self._look_afresh()
        zones = self._settings.table
        self._watcher = self._watcher or Watcher(self._reader, frame.size, zones.region, zones.discard)
        self.scene = self._watcher.step(frame)
        if self._watcher.has_new_view:
            if any(card.hidden_since is not None for card in self.scene.cards):
                self.table.doubt_count()  # if they were only covered after all, they will count again
            self._look_afresh()
            return self.step_upright(frame)  # an arm may be in the next
        if self.scene.mirrored:
            self._flipped = not self._flipped
            self._look_afresh()
        if self.ready:
            return self.table.see(self.scene, frame.time)
        # Half a first look would read as cards leaving the table.
        status = "dark" if self.scene.dark else None
        return self.table.state if self.table.trouble in (status, "error") else self.table.lose_sight(status)

    def interrupt(self, status: str | None) -> TableState:
        """Frames were lost, so look at the table afresh. The round, and the count, go on."""
        self._look_afresh()
        return self.table.lose_sight(status)

    def configure(self, settings: Settings, reader: Reader) -> TableState:
        old, old_reader = self._settings, self._reader
        self._settings, self._reader = settings, reader
        zones = (settings.table.region, settings.table.discard)
        if turned := picture_turn(settings.camera.rotate - old.camera.rotate):
            self._look_afresh(_FLIP @ turned @ _FLIP if self._flipped else turned)
        elif self._watcher and (reader is not old_reader or zones != (old.table.region, old.table.discard)):
            self._watcher.configure(reader, *zones)
        return self.table.configure(settings)

    def _look_afresh(self, turned: Transform | None = None) -> None:
        self._watcher = None
        self.table.reconnect(turned)
