"""Readings that give the index of a known card to a wrong outline. They are left out."""

from device.vision.plane.survey import Survey
from device.vision.track.detections import CLEAR_OF, SAME_CARD, UNMOVED, Detection, overlap
from device.vision.track.tracks import Track

MISSHAPEN = 0.12  # the logarithm of the ratio of a side to the deck's


def is_misreading(card: Detection, tracks: list[Track], survey: Survey) -> bool:
    like = [t.card for t in tracks if t.id and card.is_like(t.card) and overlap(t.corners, card.corners)]
    if len(like) > 1 and any(map(card.shares_index, like)) and not survey.fits(card, within=MISSHAPEN):
        return True  # one index each of a half-covered pair
    unmoved = [known for known in like if card.shares_index(known, within=UNMOVED)]
    torn = [known for known in unmoved if min(map(card.depth_of, known.indices)) < CLEAR_OF]
    if len(unmoved) > 1:
        return bool(torn)  # the same, although the shape is right
    # It was drawn to the wrong side of its index, unless a like neighbour has that outline.
    is_poorer = any(len(card.indices) < len(known.indices) for known in torn)
    return is_poorer and all(overlap(card.corners, known.corners) < SAME_CARD for known in like)
