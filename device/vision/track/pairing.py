"""Which of the cards that one look has found are known ones in their places, and which are new."""

from dataclasses import dataclass
from functools import cached_property

from device.vision.plane.survey import Survey
from device.vision.track.backdrop import Comparison
from device.vision.track.detections import Detection, overlap, same_places
from device.vision.track.masks import area, closed, grown, share
from device.vision.track.portrait import Change
from device.vision.track.tracks import Track, places_of

OWN_PAPER = 0.4  # the share of its place
MISSHAPEN = 0.12  # the logarithm of the ratio of a side to the deck's


def is_misjoined(card: Detection, found: list[Detection], tracks: list[Track], survey: Survey) -> bool:
    """The reader may make a card of the wrong shape from one index each of a half-covered pair.

    Or from a pip and one index of a card, which it then finds by its other index too.
    """
    like = [t for t in tracks if t.id and card.is_like(t.card) and overlap(t.corners, card.corners)]
    is_of_a_pair = len(like) > 1 and any(card.shares_index(track.card) for track in like)
    lone = [one for one in found if len(one.indices) == 1 < len(card.indices) and one.is_like(card)]
    has_anothers_index = is_of_a_pair or card.has_index_at([one.far_end(one.indices[0]) for one in lone])
    return has_anothers_index and (card.is_askew or not survey.fits(card, within=MISSHAPEN))


@dataclass(frozen=True)
class Pairing:
    found: list[Detection]
    tracks: list[Track]
    changes: dict[Track, Change]
    compared: Comparison

    def sort(self) -> tuple[dict[Track, Detection], list[Detection]]:
        """The known cards, and the strangers."""
        known = [track.card for track in self.tracks]
        pairs = same_places(self.found, known, lambda i, j: self._may_be(self.tracks[j], self.found[i]))
        matches = {self.tracks[j]: self.found[i] for i, j in pairs.items()}
        rest = [card for card in self.found if card not in matches.values()]
        return matches, [c for c in rest if not self._repeats_an_index(c, matches) or self._has_own_paper(c)]

    @cached_property
    def _new(self) -> list[Detection]:
        """What was found with no index where a known card has one."""
        return [one for one in self.found if not any(one.shares_index(old.card) for old in self.tracks)]

    @cached_property
    def _moved(self) -> list[Track]:
        """Named cards whose places have changed, and whose faces show only elsewhere."""
        return [track for track in self.changes if not track.buried and track.shows_elsewhere(self.found)]

    def _may_be(self, track: Track, card: Detection) -> bool:
        """Whether what was found in a known card's place can be that card."""
        change, stayed_in_sight = self.changes.get(track), track.hidden_since is None
        if not card.is_like(track.card):
            if change and any(one.is_like(track.card) for one in self._new):
                return False  # its own face has turned up in another place
            is_strange = not track.named and track.lost_name != card.rank
            if is_strange and any(card.is_like(one.card) for one in self._moved):
                return False  # it is rather that card, slid onto this one's place
        if card.unread and (track.named or track.card.face_down):  # only if its index has become too soft
            return stayed_in_sight and card.shares_index(track.card)
        if card.sure and not track.named and track.lost_name not in (None, card.rank):
            return False  # it became unreadable because this card came onto it
        if not track.is_contradicted_by(card):
            return True
        if track.buried:
            return False  # the face that shows there is that of its cover
        if not change:
            return True
        # Its rank or its suit was misread, if all that has changed there is that new cards lie on it.
        newly_covered = self.compared.thumbnail.mask(one.corners for one in self._new if not one.unread)
        is_unchanged = change.is_explained_by(newly_covered, self.compared.thumbnail)
        return is_unchanged and stayed_in_sight and (card.suit == track.card.suit or card.is_like(track.card))

    def _repeats_an_index(self, card: Detection, matches: dict[Track, Detection]) -> bool:
        """Each index of one card may have been given an outline of its own, and even another name."""
        if any(card.is_like(track.card) and card.shares_index(track.card) for track in matches):
            return True
        unchanged = [track for track in self.tracks if track.is_in_plain_view and track not in self.changes]
        named = [track for track in (*matches, *unchanged) if track.card.rank]
        return any(card.is_an_index_of(track.card, has_four=track.outlined_by > 2) for track in named)

    def _has_own_paper(self, card: Detection) -> bool:
        """As a card has that is dealt corner to corner, with its index just on another's."""
        thumbnail = self.compared.thumbnail
        others = thumbnail.mask(one.corners for one in self.found if one.rank and one is not card)
        place = thumbnail.mask([card.corners])
        showing = place & ~grown(others | places_of(self.tracks, thumbnail))
        paper = closed(self.compared.paper) | self.compared.papery_table
        return area(showing & self.compared.foreign) > 0 and share(showing & paper, place) > OWN_PAPER
