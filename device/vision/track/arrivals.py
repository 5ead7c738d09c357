"""Which of the things that a reading shows for the first time are really new cards."""

from collections.abc import Sequence

from device.geometry import contains
from device.vision.track.evidence import EDGE, Evidence
from device.vision.track.shapes import count, grow, share
from device.vision.track.sightings import Sighting
from device.vision.track.tracks import lowest_first

HELD = 0.2  # of the table round a card
# Shares of a card.
LEAST_NEW = 0.02
LEAST_OVERLOOKED = 0.08


def arrivals_among(
    strangers: Sequence[Sighting],
    seen: Sequence[Sighting],
    known: Sequence[Sighting],
    evidence: Evidence,
    redealt: bool,
) -> list[Sighting]:
    """The new cards, lowest first. `strangers` are those of `seen` that match none of `known`."""
    named = [card for card in seen if card.rank]
    # In a new deal, a face read with confidence is no piece of the card that lay there before.
    arrivals = [
        card
        for card in strangers
        if (redealt and card.sure_indices and not _floats(card, named, evidence))
        or (_is_another if card.rank else _has_landed)(card, named, known, evidence)
    ]
    return lowest_first(arrivals) + _overlooked(arrivals, named, known, evidence)


def _is_another(
    card: Sighting, named: Sequence[Sighting], known: Sequence[Sighting], evidence: Evidence
) -> bool:
    if any(_may_be_part_of(card, old) and (evidence.arm.any() or evidence.is_touched(old)) for old in known):
        return False
    return not _floats(card, named, evidence)


def _may_be_part_of(card: Sighting, old: Sighting) -> bool:
    """Fingers cut a known card into pieces, which can be read with another outline, suit or even rank."""
    if card.rank == old.rank:
        return card.overlap(old) > 0.7
    return bool(old.rank) and len(card.indices) < 2 and card.overlap(old) > 0.8


def _floats(card: Sighting, named: Sequence[Sighting], evidence: Evidence) -> bool:
    """An index of one card, taken for the opposite corner of another that would lie on bare table."""
    twins = [other for other in named if other is not card and other.rank == card.rank]
    if len(card.indices) != 1 or not any(contains(twin.corners, card.indices[0]) for twin in twins):
        return False
    paper, bare = evidence.mask(twins), evidence.patch.bare
    return share(bare, evidence.mask([card]) & ~paper) > 0.7 and share(bare, paper) < 0.3


def _has_landed(
    card: Sighting, named: Sequence[Sighting], known: Sequence[Sighting], evidence: Evidence
) -> bool:
    """With no index to vouch for it, a card must lie free, on a place that has changed."""
    patch, size = evidence.patch, evidence.size(card)
    held = evidence.arm_share(card)
    if held > HELD or (held and any(card.overlap(old) > 0.1 for old in known)):
        return False  # a cuff, a patterned sleeve, or fingers on a known card
    own = evidence.mask([card]) & ~evidence.mask(named, EDGE) & ~patch.bare
    if count(own & patch.changed) >= LEAST_NEW * size:
        return True
    return count(own & patch.foreign & ~evidence.mask(known, EDGE)) >= 2 * LEAST_OVERLOOKED * size


def _overlooked(
    arrivals: Sequence[Sighting], named: Sequence[Sighting], known: Sequence[Sighting], evidence: Evidence
) -> list[Sighting]:
    """Card paper that has landed on a known card, and that the reader said nothing of."""
    if not named or not known:
        return []
    patch, size = evidence.patch, max(map(evidence.size, named))
    fresh = patch.changed & ~patch.bare
    beside = fresh & ~grow(evidence.cards, 1)
    if count(beside) <= LEAST_OVERLOOKED * size or evidence.arm.any() or not evidence.mask(named).any():
        return []
    paper = grow(grow(beside & patch.like(evidence.mask(named)), -1), 1)
    upon = fresh & evidence.mask(known, -1) & ~evidence.mask(arrivals, EDGE)
    if count(paper) <= LEAST_OVERLOOKED * size or count(upon) < LEAST_NEW * size:
        return []
    card = Sighting(None, None, patch.outline(paper | upon))
    return [card] if evidence.size(card) < 2 * size else []
