"""Gives each arrival its number: that of a card which has just left if it is that card, else a new one."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import cv2
import numpy as np

from device.vision.track.shapes import Motion, distance, translation
from device.vision.track.sightings import Sighting
from device.vision.track.tracks import Track

MEMORY = 5.0  # seconds that a lifted card may stay away
NEARBY = 3.0  # card widths
ROUND = 3  # cards: when this many have gone and none is left, the table was swept


@dataclass(eq=False)
class Departure:
    track: Track
    time: float
    pile: Sequence[Track]  # what it lay in, itself included


class Identities:
    def __init__(self) -> None:
        self._issued = 0
        self._away: list[Departure] = []

    def depart(self, track: Track, pile: Sequence[Track], now: float) -> None:
        if track.id:
            self._away.append(Departure(track, now, pile))

    def follow(self, motion: Motion) -> None:
        for departure in self._away:
            departure.track.card = departure.track.card.moved(motion)

    def strangers(self, tracks: Sequence[Track], now: float) -> list[Track]:
        """The arrivals that are not cards which left a moment ago."""
        returns = self._returns(tracks, now)
        return [track for track in tracks if not track.id and track not in returns]

    @property
    def away(self) -> int:
        return len(self._away)

    def forget(self) -> None:
        """A new deal: a card like one that has left is another card."""
        self._away.clear()

    def number(self, tracks: list[Track], now: float) -> None:
        """Number the arrivals among `tracks`, and add the buried cards that moved along with them."""
        returns = self._returns(tracks, now)
        self._away = [departure for departure in self._away if departure not in returns.values()]
        for track, departure in returns.items():
            old = departure.track
            track.id = old.id
            rank, suit = track.card.rank or old.card.rank, old.card.suit or track.card.suit
            track.card = replace(track.card, rank=rank, suit=suit)
        for track, departure in returns.items():
            self._bring_buried(track, departure, tracks)
        for track in tracks:
            if not track.id:
                self._issued += 1
                track.id = self._issued
        if not tracks and len(self._away) >= ROUND:
            self.forget()

    def _returns(self, tracks: Sequence[Track], now: float) -> dict[Track, Departure]:
        self._away = [departure for departure in self._away if now - departure.time < MEMORY]
        options = [
            (
                not track.card.same_face(gone.track.card),
                distance(track.card.corners, gone.track.card.corners),
                i,
                j,
            )
            for i, track in enumerate(tracks)
            if not track.id
            for j, gone in enumerate(self._away)
            if _could_be(track.card, gone.track.card)
        ]
        returns: dict[Track, Departure] = {}
        for _, _, i, j in sorted(options):
            if tracks[i] not in returns and self._away[j] not in returns.values():
                returns[tracks[i]] = self._away[j]
        present = {track.id for track in tracks} | {
            d.track.id for t, d in returns.items() if t.card.same_face(d.track.card)
        }
        return {t: d for t, d in returns.items() if _is_plausible(t.card, d, present)}

    def _bring_buried(self, track: Track, departure: Departure, tracks: list[Track]) -> None:
        for other in list(self._away):
            lost = other.track
            if lost in departure.pile and lost.buried and lost.card.overlap(departure.track.card) > 0.3:
                self._away.remove(other)
                card = lost.card.moved(_motion(departure.track.card, track.card))
                tracks.insert(tracks.index(track), Track(card, lost.id, buried=True))


def _could_be(new: Sighting, old: Sighting) -> bool:
    if new.face_down or old.face_down:
        return new.face_down == old.face_down
    if new.unread or old.unread:
        return new.overlap(old) > 0.3
    # Suits are misread more often than ranks; `_is_plausible` asks more of a card whose suit differs.
    return new.same_face(old) or (new.rank == old.rank and new.overlap(old) < 0.8)


def _is_plausible(card: Sighting, departure: Departure, present: set[int]) -> bool:
    """One card of a hand that left whole does not come back alone, unless that hand was being parted."""
    old = departure.track
    others = [mate for mate in departure.pile if mate is not old and not mate.buried]
    if any(mate.id in present for mate in others):
        return True
    if not card.same_face(old.card):
        return not others and (card.unread or old.card.unread)
    if not others:
        return True
    near = distance(card.corners, old.card.corners) < NEARBY * card.width
    return card.overlap(old.card) > 0.3 or (len(others) == 1 and (near or others[0].card.rank == card.rank))


def _motion(before: Sighting, after: Sighting) -> Motion:
    """How a card moved, taking the smaller of the two turns that fit it."""
    start, end = np.array(before.corners, np.float32), np.array(after.corners, np.float32)
    if np.dot(start[1] - start[0], end[1] - end[0]) < 0:
        end = np.roll(end, 2, axis=0)
    motion, _ = cv2.estimateAffinePartial2D(start, end, ransacReprojThreshold=before.width)
    return translation(*(end - start).mean(axis=0)) if motion is None else np.asarray(motion, np.float64)
