"""The cards that lie on the table: which to look at again, and which to publish."""

import itertools
import math

from device.camera.base import Frame, Image
from device.geometry import Polygon, Transform, centre, contains, scaled
from device.vision.plane.photo import read_photo
from device.vision.reader import Reader
from device.vision.scene import Scene, TrackedCard
from device.vision.track.agenda import Agenda
from device.vision.track.backdrop import Backdrop, Comparison
from device.vision.track.blur import BlurWatch
from device.vision.track.detections import Detection, detections_in
from device.vision.track.examination import Examination
from device.vision.track.gate import RESTLESS_WAIT, Gate
from device.vision.track.masks import Mask, Thumbnail, area, grown, joined_to, share
from device.vision.track.mount import Mount
from device.vision.track.portrait import Change, Portrait
from device.vision.track.scanner import Scanner
from device.vision.track.schedule import Due, Schedule
from device.vision.track.tracks import PROMPT_READINGS, SECOND_OPINION, Track, piles, places_of
from device.vision.track.view import ViewWatch

# In seconds.
CALM = 0.5  # stillness after which bare table is learnt afresh
WAIT_FOR_VOTES = 0.4  # that news waits for the other cards of the same event
NEAR_MOTION = 4  # pixels of the thumbnail, within which a card may still be on its way
TOUCHED = 0.25  # the share of a new card over which something may move while it gets its votes
CERTAIN = 0.98  # the confidence that needs no second opinion
NEW_PLANE = 0.15  # the distortion after which cards are read again
NOTICEABLE = 0.04  # card widths; a smaller shift is not published
SAME_PAPER = 0.05

_ids = itertools.count(1)  # never used twice, even by a new tracker


class Tracker:
    def __init__(self, reader: Reader, thumbnail: Thumbnail, size: tuple[int, int]) -> None:
        self._thumbnail, self._size = thumbnail, size
        self._scanner = Scanner(reader, size)
        self._tracks: list[Track] = []
        self._retracted: set[int] = set()
        self._backdrop: Backdrop | None = None
        self._mount = Mount()
        self._colours: Image = thumbnail.mask()  # the thumbnail that the mount last measured
        self._region: Polygon = ()
        self._ignore: Polygon = ()
        self._paper_level: float | None = None
        self._schedule, self._blur, self._view = Schedule(thumbnail.mask()), BlurWatch(), ViewWatch()
        self._has_news = False
        self.has_new_view = False  # the picture shows a table that this tracker does not know

    @property
    def busy(self) -> bool:
        return self._has_news or any(
            not track.id and track.readings < PROMPT_READINGS for track in self._tracks
        )

    def configure(self, reader: Reader, region: Polygon, ignore: Polygon) -> None:
        """Cards that are now out of play were never part of it."""
        self._scanner.reader = reader
        self._region = scaled(region, *self._size)
        self._ignore = scaled(ignore, *self._size)
        self._retracted |= {track.id for track in self._tracks if not self._in_play(track)}
        self._tracks = [track for track in self._tracks if self._in_play(track)]
        self.read_everything()

    def forget_table(self) -> None:
        self._backdrop = None

    def read_everything(self) -> None:
        self._schedule.read_everything()

    def shake_in(self, frame: Frame, gate: Gate) -> Transform | None:
        """Follow the camera before the gate looks. Gives its motion in the thumbnail since the last look."""
        if self._mount.may_have_moved(gate.waiting, frame.time):
            moving = ~self._thumbnail.mask()  # anything may be, since the gate has not looked yet
            self._follow_camera(frame.image(), moving, frame.time)
        return self._mount.since_last_look(frame.time)

    def step(self, frame: Frame, gate: Gate, looked: bool) -> None:
        """`looked` says that the gate has seen this frame. Otherwise only a vote may be due."""
        now = frame.time
        if not looked and not any(track.is_due(now) for track in self._tracks):
            return
        if looked and gate.active:
            for track in self._tracks:
                if track.touched_at is None and area(gate.moving & track.footprint):
                    track.touched_at = now
        due = self._schedule.due(gate, now) if looked else Due(self._thumbnail.mask())
        settled = gate.settled(now) if looked else self._thumbnail.mask()
        wanted = [
            t for t in self._tracks if due.routine or t.is_due(now) or (looked and t.touched_at is not None)
        ]
        checked = [t for pile in piles(self._tracks, wanted) if _is_at_rest(pile, gate, now) for t in pile]
        if not (due or checked or area(settled) or self._blur.persists):
            return
        self._has_news = True
        self._blur.check(frame.image(), self._tracks, now)
        if self._blur.persists:
            return
        unexplained = self._examine(frame.image(), gate, now, checked, settled, due)
        new_cards = places_of((t for t in self._tracks if t.first_read == now), self._thumbnail)
        self._schedule.note(due, unexplained, new_cards, now)
        # A card may only seem gone under a sleeve like the table, so its return must count as a change.
        gate.accept(settled | places_of((t for t in checked if t not in self._tracks), self._thumbnail))
        self._survey(frame.image(), now)
        for track in checked:
            track.touched_at = None

    def scene(self, last: Scene, now: float) -> Scene | None:
        """None while there is no news, or only part of it."""
        if not self._has_news:
            return None
        newcomers = [track for track in self._tracks if not track.id]
        undecided = [track for track in newcomers if not track.is_believed]
        beside_more = [t for t in newcomers if area(grown(t.footprint, 2) & self._schedule.unexplained)]
        if any(now - track.first_read < WAIT_FOR_VOTES for track in undecided + beside_more):
            return None
        believed = [track for track in newcomers if track.is_believed]
        # A lower card shows fewer indices.
        for track in sorted(believed, key=lambda track: (len(track.card.indices), track.corners)):
            track.id = next(_ids)
            for other in self._tracks:  # a new card may be one of these, moved
                other.hidden_since = other.touched_at if other.hidden_since is None else other.hidden_since
        survey, paper = self._scanner.survey, self._paper_level
        before = {card.id: card.corners for card in last.cards}
        cards = [self._published(track, before.get(track.id)) for track in self._tracks if track.id]
        if paper and last.paper_level and abs(paper / last.paper_level - 1) < SAME_PAPER:
            paper = last.paper_level
        retracted, self._retracted, self._has_news = frozenset(self._retracted - {0}), set(), False
        return Scene(
            survey.plane,
            tuple(sorted(cards, key=lambda card: card.id)),
            retracted,
            blurred=self._blur.persists,
            cluttered=bool(self._scanner.unfinished),
            mirrored=self._scanner.mirrored,
            bumps=self._mount.bumps,
            scale=survey.scale,
            paper_level=paper,
        )

    def _examine(
        self, image: Image, gate: Gate, now: float, checked: list[Track], settled: Mask, due: Due
    ) -> Mask:
        """Gives what it has left unexplained, but for things that only the routine search came upon."""
        # A card that is read on a drift that has not been followed yet would later be moved by it again.
        if (has_settled := due.routine or area(settled) > 0) or self._mount.may_have_moved(settled, now):
            self._follow_camera(image, gate.moving, now)
        if has_settled:  # at other times most landmarks would be on an arm
            self._mount.renew()
        changes = {track: change for track in checked if (change := self._check(track, image, now))}
        if due.pause:
            self._review([track for track in checked if track not in changes], image, now)
        cards = [track for track in checked if track.is_due(now) or (due.backstop and not track.buried)]
        if not (changes or cards or due or area(settled)):
            return self._thumbnail.mask()
        colours = self._colours if now == self._mount.measured_at else self._thumbnail.of(image)
        compared = Comparison(image, self._thumbnail, colours, self._backdrop)
        self._view.check(compared, self._tracks, changes, gate.noise, now)
        self.has_new_view = due.pause and self._view.is_lost and self._may_start_afresh(image)
        calm = gate.still_for(CALM, now) if due.routine else self._thumbnail.mask()
        searched = grown(calm, -NEAR_MOTION) & gate.watched
        places = self._places(due, settled)
        agenda = Agenda(checked, changes, cards, places, settled, searched, due, self._view.is_lost)
        examination = Examination(compared, self._scanner, self._tracks, agenda, now)
        examination.run()
        self._tracks = [track for track in examination.tracks if self._in_play(track)]
        self._retracted |= {track.id for track in examination.retracted}
        if self._backdrop is None:
            self._backdrop = Backdrop(colours, self._thumbnail.mask(t.corners for t in self._tracks), now)
            compared = Comparison(image, self._thumbnail, colours, self._backdrop)
        if due.routine or examination.parts_read:
            faces = [t for t in self._tracks if t.card.sure and t.is_in_plain_view]
            if self._backdrop.learn_paper(compared, grown(places_of(faces, self._thumbnail), -1)):
                self.read_everything()
        # Something that crosses half of the picture would pass for new light, and tint the whole backdrop.
        sees_table = examination.sees_table and not (self._view.is_lost and self._view.witnesses)
        if due.routine and sees_table and (compared.is_table or not area(gate.moving)):
            self._backdrop.learn_table(compared, calm, self._spared(compared), examination.arms, now)
        return examination.unexplained & gate.watched & (due.again | settled | ~searched)

    def _may_start_afresh(self, image: Image) -> bool:
        if not self._view.witnesses:
            return True
        found = detections_in(read_photo(self._scanner.reader, image))  # the old plane is no guide
        return self._view.is_overruled_by([card for card in found if self._in_play(card)])

    def _places(self, due: Due, settled: Mask) -> list[Polygon]:
        """What is read whether or not a card seems to be there. A busy sleeve may have left by now."""
        unfinished = self._scanner.unfinished
        if due.backstop or (area(settled) and not self._tracks):
            unfinished.clear()  # this look decides afresh
        if due.backstop:
            return [self._region or self._scanner.picture]
        stirred = [place for place in unfinished if area(settled & self._thumbnail.mask([place]))]
        self._scanner.unfinished = [place for place in unfinished if place not in stirred]
        return stirred

    def _follow_camera(self, image: Image, moving: Mask, now: float) -> None:
        if now == self._mount.measured_at:
            return
        self._colours = self._thumbnail.of(image)
        if motion := self._mount.motion(self._colours[..., 1].copy(), moving, now):
            if self._backdrop:
                self._backdrop.follow(motion)
            motion = self._thumbnail.from_pixels.inverse @ motion @ self._thumbnail.from_pixels
            self._scanner.survey.follow(motion)
            for track in self._tracks:
                track.move(motion)

    def _check(self, track: Track, image: Image, now: float) -> Change | None:
        """The cheap look at a known card: has its place changed? If not, a new card gets its second vote."""
        portrait = Portrait(image, track.corners)
        if change := portrait.change_since(track.portrait):
            return change
        if any(change.creep):
            track.move(change.motion())
        track.hidden_since = None
        if track.named and not track.buried:
            self._paper_level = portrait.paper_level
        if not track.confirmed:
            track.confirm(self._scanner.index_shows(image, track.card.indices, track.votes.leader))
        return None

    def _review(self, unchanged: list[Track], image: Image, now: float) -> None:
        """A face is read again unless its index still gives the name that its first looks did."""
        for track in unchanged:
            if track.needs_review and not (track.buried or track.card.face_down):
                track.needs_review = not track.named
                if not self._scanner.index_shows(image, track.card.indices, track.votes.face[0]):
                    track.due_at = now

    def _survey(self, image: Image, now: float) -> None:
        """Newly named cards refine the plane, and what was read on a much worse one is read again."""
        named = [track for track in self._tracks if track.named and not track.surveyed]
        for track in named:
            track.surveyed, self._paper_level = True, track.portrait.paper_level
            if track.card.confidence < CERTAIN:
                track.due_at = now + SECOND_OPINION
        survey, deck_was_known = self._scanner.survey, self._scanner.survey.deck is not None
        if survey.learn(image, [track.card for track in named]) > NEW_PLANE:
            for track in self._tracks:
                if len(track.card.indices) < 2 and not track.buried:
                    track.due_at = now
        if survey.deck and not deck_was_known and self._backdrop and area(self._backdrop.table.guessed):
            self.read_everything()  # a card that the first look missed has become part of the backdrop

    def _spared(self, compared: Comparison) -> Mask:
        """What never becomes part of the table: the cards, and whatever hides one."""
        hidden = places_of((t for t in self._tracks if t.hidden_since is not None), self._thumbnail)
        return grown(places_of(self._tracks, self._thumbnail)) | joined_to(hidden, grown(compared.foreign, 2))

    def _in_play(self, card: Track | Detection) -> bool:
        """With no region, so is a card that lies mostly outside the picture."""
        middle = centre(card.corners)
        return (not self._region or contains(self._region, middle)) and not contains(self._ignore, middle)

    def _published(self, track: Track, before: Polygon | None) -> TrackedCard:
        corners = self._scanner.survey.to_table.polygon(track.corners)
        if before and any(
            max(map(math.dist, before, corners[turn:] + corners[:turn])) < NOTICEABLE for turn in (0, 2)
        ):
            corners = before
        return TrackedCard(
            track.id, *track.votes.face, corners, track.card.face_down, track.hidden_since, track.buried
        )


def _is_at_rest(pile: list[Track], gate: Gate, now: float) -> bool:
    """Cards that touch are judged together, since each may explain what became of another."""
    touched = [track for track in pile if track.touched_at is not None]
    if not touched or any(now - (track.touched_at or 0.0) > RESTLESS_WAIT for track in touched):
        return True
    allowed = TOUCHED if any(not track.id for track in pile) else 0.0
    return all(share(gate.moving, track.footprint) <= allowed for track in touched)
