"""From camera frames to a scene of cards that keep their identity, at the least cost."""

from dataclasses import replace

import numpy as np

from device.camera.base import Frame, Image
from device.geometry import Polygon
from device.vision.scene import Scene
from device.vision.track.examiner import REST, Examiner
from device.vision.track.gate import Gate
from device.vision.track.inquiry import Inquiry
from device.vision.track.reads import CardReader, Reads
from device.vision.track.shapes import Box, Motion, carried
from device.vision.track.tracker import Tracker

# In seconds. Each is a little under a whole number of frames at the usual rates.
BUSY_LOOK_EVERY = 0.19
STILL_LOOK_EVERY = 0.33
IDLE_LOOK_EVERY = 0.46
IDLE_AFTER = 4.0
READ_EVERY = 0.06
NEW_LIGHT_EVERY = 2.0
BACKSTOP_EVERY = 60.0
# In grey levels.
BLACK_PEAK = 22.0
DIM_PEAK = 48.0
DARK_PAPER = 36.0
NEW_LIGHT = 1.2  # a change of this ratio has the cards read again, so that the camera can meter on them


class Watcher:
    """`region` is the part of the view to watch and `ignore` a part to leave out, in 0-to-1 units."""

    def __init__(self, reader: CardReader, region: Polygon = (), ignore: Polygon = ()) -> None:
        self._setup = (reader, region, ignore)
        self._tracker = Tracker()
        self._scene = Scene()
        self._shift = (0.0, 0.0)
        self._start((1, 1))

    @property
    def ready(self) -> bool:
        """The first full look is over."""
        return self._examiner.ready and self._published

    @property
    def busy(self) -> bool:
        """Something moves, or a reading is under way."""
        return not self._scene.dark and (self._unsettled or self._stale or self._tracker.has_news)

    def configure(self, reader: CardReader, region: Polygon = (), ignore: Polygon = ()) -> None:
        """Change the set-up. Cards that are still in play keep their identity."""
        self._setup = (reader, region, ignore)
        self._gate.watch(region, ignore)
        self._reads.configure(reader, region, ignore)
        self._stale = True
        self._looked_at = -np.inf

    def step(self, frame: Frame) -> Scene:
        """Take in one frame. The same object is returned for as long as nothing changes."""
        now = frame.time
        if frame.size != self._size:
            self._resize(frame.size, now)
        looking = now - self._looked_at >= self._pause(now)
        if looking:
            self._look(frame, now)
        if not self._scene.dark:
            examined = self._examine(frame, now)
            if (looking or examined) and self._tracker.has_news:
                self._publish(now)
        return self._scene

    @property
    def _unsettled(self) -> bool:
        return self._gate.active or bool(self._inquiries)

    def _start(self, size: tuple[int, int]) -> None:
        self._size = size
        self._gate = Gate(size)
        self._reads = Reads(self._setup[0], size, self._tracker)
        self._examiner = Examiner(self._reads, self._tracker)
        self._inquiries: list[Inquiry] = []
        self._later: list[Inquiry] = []
        self._published = False
        self._active_at = self._swept_at = 0.0
        self._read_level = 0.0  # the picture's median grey level when its paper was last measured
        self.configure(*self._setup)

    def _resize(self, size: tuple[int, int], now: float) -> None:
        by_x, by_y = size[0] / self._size[0], size[1] / self._size[1]
        self._tracker.follow(np.array(((by_x, 0.0, 0.0), (0.0, by_y, 0.0))), now)
        self._start(size)
        cards = tuple(track.published() for track in self._tracker.tracks if track.id)
        self._shift = (self._shift[0] * by_x, self._shift[1] * by_y)
        self._scene = Scene(size, cards, shift=self._shift)

    def _pause(self, now: float) -> float:
        if self._gate.active or self._tracker.has_news:
            return BUSY_LOOK_EVERY
        return STILL_LOOK_EVERY if now - self._active_at < IDLE_AFTER else IDLE_LOOK_EVERY

    def _look(self, frame: Frame, now: float) -> None:
        self._looked_at = now
        gate = self._gate
        view = gate.measure(frame.small())
        dark = self._is_dark(view)
        if dark != self._scene.dark:
            self._scene = replace(self._scene, dark=dark)
            self._inquiries.clear()
            self._stale = True
        if dark:
            return
        gate.look(view, now)
        if gate.active:
            self._active_at = now
        places = gate.settled(now)
        if (places or self._stale) and (motion := gate.bump()) is not None:
            self._follow(motion, now)
        if self._stale or (not self._unsettled and self._wants_full_read(now)):
            self._read_everything(now)
            return
        for core in places:
            self._inquire(Inquiry(core, gate.disturbed_since(core) or now, now))
        for inquiry in [inquiry for inquiry in self._later if inquiry.due <= now]:
            if inquiry in self._later and gate.disturbed_since(inquiry.core) is None:
                self._inquire(inquiry)

    def _is_dark(self, view: Image) -> bool:
        """Too dark to read a card. Black felt with nothing on it is dim too, but card paper on it is not."""
        gate, paper = self._gate, self._reads.paper_level
        if paper is None or not self._read_level:
            return gate.level < BLACK_PEAK and gate.peak(view) < BLACK_PEAK
        return paper * (gate.level + 1) / self._read_level < DARK_PAPER and gate.peak(view) < DIM_PEAK

    def _wants_full_read(self, now: float) -> bool:
        if now - self._swept_at >= BACKSTOP_EVERY:
            return True
        light = (self._gate.level + 1) / (self._read_level or self._gate.level + 1)
        relit = not 1 / NEW_LIGHT < light < NEW_LIGHT
        return relit and bool(self._tracker.tracks) and now - self._swept_at >= NEW_LIGHT_EVERY

    def _read_everything(self, now: float) -> None:
        self._stale, self._swept_at = False, now
        self._tracker.keep_only(self._reads.in_play, now)
        self._gate.accept_all()
        self._inquiries, self._later = [Inquiry(self._reads.bounds, now, now, must_read=True)], []

    def _follow(self, motion: Motion, now: float) -> None:
        self._tracker.follow(motion, now)
        self._examiner.follow(motion)
        middle = (self._size[0] / 2, self._size[1] / 2)
        ((x, y),) = carried((middle,), motion)
        self._shift = (self._shift[0] + x - middle[0], self._shift[1] + y - middle[1])
        self._stale = True

    def _inquire(self, inquiry: Inquiry) -> None:
        """Open an inquiry, which takes over any other that concerns the same cards."""
        examiner = self._examiner
        while clashing := [
            other
            for other in self._inquiries
            if examiner.with_piles(other.core).meets(examiner.with_piles(inquiry.core))
        ]:
            for other in clashing:
                self._inquiries.remove(other)
                inquiry.absorb(other)
        self._later = [other for other in self._later if not inquiry.core.holds(other.core)]
        self._inquiries.append(inquiry)
        self._gate.accept(examiner.with_piles(inquiry.core))

    def _examine(self, frame: Frame, now: float) -> bool:
        due = [inquiry for inquiry in self._inquiries if inquiry.due <= now]
        for inquiry in due:
            inquiry.due = now + READ_EVERY
            inquiry.at_rest = self._gate.still_for(self._examiner.crop_for(inquiry.core), now) >= REST
            paper = self._reads.paper_level
            sequel = self._examiner.examine(inquiry, frame.image(), now)
            if self._reads.paper_level is not paper:
                self._read_level = self._gate.level + 1
            if sequel is not inquiry:
                self._inquiries.remove(inquiry)
                self._later += [sequel] if sequel else []
        if due:
            self._gate.guard(track.card.box for track in self._tracker.tracks)
        return bool(due)

    def _publish(self, now: float) -> None:
        if not self._examiner.ready:
            return
        cards = self._tracker.publish(now, self._unsettled, self._is_disturbed)
        if cards is None:
            return
        self._published = True
        old, paper = self._scene, self._reads.paper_level
        if paper and old.paper_level and abs(paper / old.paper_level - 1) < 0.05:
            paper = old.paper_level
        scene = Scene(self._size, cards, False, self._reads.sizing.scale, self._shift, paper)
        if scene != old:
            self._scene = scene

    def _is_disturbed(self, box: Box) -> bool:
        if any(inquiry.core.meets(box) for inquiry in self._inquiries):
            return True
        return self._gate.disturbed_since(box) is not None
