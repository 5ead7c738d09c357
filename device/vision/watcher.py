"""From camera frames to a scene of cards, at the least cost."""

import math
from dataclasses import replace

import cv2

from device.camera.base import Frame, Image
from device.geometry import Polygon, rectangle, scaled
from device.vision.reader import Reader
from device.vision.scene import Scene
from device.vision.track.gate import SAMPLES, Gate
from device.vision.track.masks import Thumbnail, middle
from device.vision.track.tracker import Tracker

# In seconds. Each is a little under a whole number of frames at the usual rates.
BUSY_LOOK_EVERY = 0.19
STILL_LOOK_EVERY = 0.33
IDLE_LOOK_EVERY = 0.46
IDLE_AFTER = 4.0
# In grey levels.
BLACK_PEAK = 22.0
DIM_PEAK = 48.0
DARK_PAPER = 36.0


class Watcher:
    """Watches pictures of one size.

    `region` is the part of the view to watch and `ignore` a part to leave out, in 0-to-1 units.
    """

    def __init__(
        self, reader: Reader, size: tuple[int, int], region: Polygon = (), ignore: Polygon = ()
    ) -> None:
        self.size = size
        self.ready = False  # the first full look is over
        self._thumbnail = Thumbnail(size)
        self._tracker = Tracker(reader, self._thumbnail, size)
        self._gate: Gate | None = None
        self._scene = Scene()
        self._active_at = 0.0
        self._level = 0.0  # the picture's median grey level
        self._paper_to_level: float | None = None
        self.configure(reader, region, ignore)

    @property
    def busy(self) -> bool:
        """Something moves, or a reading is under way."""
        return not self._scene.dark and (self._gate is None or self._gate.active or self._tracker.busy)

    @property
    def has_new_view(self) -> bool:
        """The camera shows another table, or stands somewhere else. It takes a new watcher to go on."""
        return self._tracker.has_new_view

    def configure(self, reader: Reader, region: Polygon = (), ignore: Polygon = ()) -> None:
        """Change the set-up. Cards that are still in play keep their ids."""
        inside, outside = (
            self._thumbnail.mask([scaled(zone, *self.size)] if zone else [])
            for zone in (region or rectangle(-1, -1, 2, 2), ignore)
        )
        self._watched = inside & ~outside
        if self._gate:
            if (self._watched & ~self._gate.watched).any():
                self._tracker.forget_table()  # cards that were out of play have become part of it
            self._gate.watched = self._watched
        self._tracker.configure(reader, region, ignore)
        self._looked_at = -math.inf

    def step(self, frame: Frame) -> Scene:
        """Take in one frame. The same object is returned for as long as nothing changes."""
        now = frame.time
        looking = now - self._looked_at >= BUSY_LOOK_EVERY and now - self._looked_at >= self._look_every(now)
        if looking:
            self._look(frame, now)
        if self._gate and not self._scene.dark:
            self._tracker.step(frame, self._gate, looking)
            if scene := self._tracker.scene(self._scene, now):
                if scene.paper_level and scene.paper_level != self._scene.paper_level:
                    self._paper_to_level = scene.paper_level / (self._level + 1)
                self.ready, self._scene = True, scene if scene != self._scene else self._scene
        return self._scene

    def _look_every(self, now: float) -> float:
        if self.busy:
            self._active_at = now
            return BUSY_LOOK_EVERY
        return STILL_LOOK_EVERY if now - self._active_at < IDLE_AFTER else IDLE_LOOK_EVERY

    def _look(self, frame: Frame, now: float) -> None:
        self._looked_at, size, grey = now, self._thumbnail.size, frame.small()
        if grey.shape[::-1] != size:
            how = cv2.INTER_AREA if grey.shape[1] >= 1.5 * size[0] else cv2.INTER_LINEAR
            grey = cv2.resize(grey, size, interpolation=how)
        self._level = middle(grey[SAMPLES])
        dark = self._is_dark(grey)
        if dark != self._scene.dark:
            self._scene = replace(self._scene, dark=dark, retracted=frozenset())
            self._tracker.read_everything()
        if not dark:
            self._gate = self._gate or Gate(grey, self._watched)
            self._gate.look(grey, now, self._tracker.shake_in(frame, self._gate))

    def _is_dark(self, grey: Image) -> bool:
        """Too dark to read a card. Black felt with nothing on it is dim too, but card paper on it is not."""
        if self._paper_to_level is None:
            return self._level < BLACK_PEAK and _peak(grey) < BLACK_PEAK
        return self._paper_to_level * (self._level + 1) < DARK_PAPER and _peak(grey) < DIM_PEAK


def _peak(grey: Image) -> float:
    return float(cv2.blur(grey, (4, 4)).max())
