"""Frames in, table states out: the one path that `serve`, `replay` and `bench` all run."""

from device.camera.base import Frame
from device.camera.frames import rotated
from device.vision.reader import Reader
from device.vision.scene import Scene
from device.vision.watcher import Watcher
from service.settings.schema import Settings
from service.table.advisor import Advisor
from service.table.state import TableState
from service.table.table import Table


class Pipeline:
    def __init__(self, settings: Settings, reader: Reader, advisor: Advisor | None = None) -> None:
        self.table = Table(settings, advisor or Advisor())
        self.scene = Scene()
        self._settings, self._reader = settings, reader
        self._start_watching()

    @property
    def busy(self) -> bool:
        return self._watcher.busy

    @property
    def ready(self) -> bool:
        return self._watcher.ready

    def upright(self, frame: Frame) -> Frame:
        return rotated(frame, self._settings.camera.rotate)

    def step(self, frame: Frame) -> TableState:
        """Returns the very same state while nothing has changed."""
        return self.step_upright(self.upright(frame))

    def step_upright(self, frame: Frame) -> TableState:
        """For a caller that needs the turned pixels too, so that they are turned only once."""
        self.scene = self._watcher.step(frame)
        if self._watcher.ready:
            return self.table.see(self.scene, frame.time)
        # Half a first look would read as cards leaving the table.
        status = "dark" if self.scene.dark else None
        return self.table.state if self.table.trouble in (status, "error") else self.table.lose_sight(status)

    def interrupt(self, status: str | None) -> TableState:
        """Frames were lost, so look at the table afresh. The round, and the count, go on."""
        self._start_watching()
        self.table.reconnect()
        return self.table.lose_sight(status)

    def configure(self, settings: Settings, reader: Reader) -> TableState:
        old, old_reader = self._settings, self._reader
        self._settings, self._reader = settings, reader
        zones = (settings.table.region, settings.table.discard)
        if settings.camera.rotate != old.camera.rotate:
            self._start_watching()
            self.table.reconnect()
        elif reader is not old_reader or zones != (old.table.region, old.table.discard):
            self._watcher.configure(reader, *zones)
        return self.table.configure(settings)

    def _start_watching(self) -> None:
        self._watcher = Watcher(self._reader, self._settings.table.region, self._settings.table.discard)
