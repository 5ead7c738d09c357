"""Says what a card is, and how sure that is."""

import math
from functools import reduce
from typing import NamedTuple

import numpy as np

from device.cards import RANKS, SUITS
from device.vision.read.doubts import BLURRED, FAMILIAR, glyph_blur, may_mislead, softness
from device.vision.read.index.candidates import stand_clear
from device.vision.read.index.corners import INSET
from device.vision.read.index.nudging import nudge, score_boxes
from device.vision.read.index.ranks import NAMED, RankMatcher, name_rank
from device.vision.read.index.sightings import RED, SOFT, Sighting, glyph_boxes, redness
from device.vision.read.ink import Ink
from device.vision.read.outline.evidence import is_plain, paper_share
from device.vision.read.outline.fitting import Outline
from device.vision.read.patches import GLYPH, Array, from_complex, grid, on_quad, sample
from device.vision.read.pips import Pips, count_pips

POOR_MATCH_CAP = 0.24  # confidence is at most NAMED and this much of the best score
BEYOND_DOUBT = 0.97  # below this, the pips are counted too
PIP_VOTE = 0.6  # what their number adds to that rank's score

# Template scores.
SCRAP = 0.25
VOUCHING_PIP = 0.4
CLEAR_PIP = 0.8
WITHOUT_PIPS = 0.7  # what both glyphs of a card must score if no pip vouches for them

PLAINLY_BLACK, PLAINLY_RED = 0.1, 0.5  # a glyph's redness
STROKE_SAMPLES = 40
COLOUR_LEAD = 0.6  # in suit scores; less than a clear pip's shape gives, even in a grey picture

ON_PAPER = 0.3  # of the margins of a card that is not plain
USUAL_GLYPH = 0.125  # of a card's length
END_TO_END = 0.49  # likewise, from the first row of pips to the last

_IS_RED = np.array([suit in "HD" for suit in SUITS])
_BY_REDNESS = np.where(_IS_RED, 3.0, -3.0)
_STARTS = (np.linspace(-0.2, 0.4, 5) + 1j * np.linspace(-0.2, 0.4, 4)[:, None]).ravel()  # in glyph heights
_FACE = grid(np.linspace(-0.7, 0.7, 15), np.linspace(-0.8, 0.8, 21))


class Verdict(NamedTuple):
    rank: str | None = None
    suit: str | None = None
    confidence: float = 0.0


def by_indices(ink: Ink, card: Outline, glyph_height: float, matcher: RankMatcher) -> Verdict:
    indices = list(card.members.values())
    ranks = _pooled(indices)
    best = max(indices, key=lambda one: one.score)
    rank, confidence = name_rank(ranks)
    blur = min(index.blur for index in indices)
    doubtful = confidence < BEYOND_DOUBT or blur > SOFT or (card.whole and best.score < FAMILIAR)
    pips = count_pips(ink.grey, card.corners) if doubtful and not card.giant else None
    # Some decks have one large pip on every card, so that proves little.
    if pips and (pips.count > 1 or confidence < BEYOND_DOUBT):
        rank, confidence = _with_pips(ranks, pips.count)
    elif not (rank and _is_vouched_for(ink, best, card)) or may_mislead(
        ink, best, rank, blur, glyph_height, matcher
    ):
        rank = None
    else:  # both indices of a card share its typeface, so two poor matches are no better than one
        confidence = min(confidence, NAMED + POOR_MATCH_CAP * max(best.score, 0))
    if not rank:
        return Verdict()
    sharpness = 1 - softness(blur)
    return Verdict(rank, _suit(ink, indices), round(NAMED + (confidence - NAMED) * sharpness, 3))


def _suit(ink: Ink, indices: list[Sighting]) -> str | None:
    """None if its colour is in doubt, or if a lone pip has not the colour of its glyph.

    Such a pip may be part of a chip or of another card. But some decks print every glyph in black, so a clear
    red pip is believed.
    """
    best = (scores := suit_scores(indices)).argmax()
    if scores[best] - max(scores[_IS_RED[best] != _IS_RED]) < COLOUR_LEAD:
        return None
    if len(indices) > 1 or (_IS_RED[best] and indices[0].pip_score > CLEAR_PIP):
        return SUITS[best]
    colours = sample(ink.bgr, glyph_boxes(indices), GLYPH.points)[0]
    darkest = colours[np.argsort(colours[:, 1])[:STROKE_SAMPLES]]
    strokes = redness(darkest.mean(axis=0).tolist(), indices[0].paper.tolist())
    disagrees = strokes < PLAINLY_BLACK if _IS_RED[best] else strokes > PLAINLY_RED
    return None if disagrees else SUITS[best]


def _is_vouched_for(ink: Ink, index: Sighting, card: Outline) -> bool:
    """A card that is not plain needs a fair pip, and paper where the rest of it would be."""
    return is_plain(card) or (index.pip_score > VOUCHING_PIP and paper_share(ink.bgr, index, card) > ON_PAPER)


def suit_scores(indices: list[Sighting]) -> Array:
    return reduce(np.add, (_with_colour(index.suits, index.redness) for index in indices))


def by_outline(ink: Ink, corners: Array, glyph_height: float, matcher: RankMatcher) -> Verdict:
    """For a card in which no index was found: reads whatever is where its two indices should be.

    `glyph_height` is 0 if it is not known.
    """
    across, down = (way / abs(way) for way in (corners[1] - corners[0], corners[3] - corners[0]))
    height = glyph_height or USUAL_GLYPH * abs(corners[3] - corners[0])
    offsets = height * ((INSET + _STARTS).real * across + (INSET + _STARTS).imag * down)
    columns = np.stack(np.broadcast_arrays(0.33 * height * across, 0.5 * height * down, offsets), axis=1)
    both = np.concatenate([columns + np.array([0, 0, corners[0]]), np.array([0, 0, corners[2]]) - columns])
    starts = from_complex(both).reshape(2, -1, 2, 3)
    best = score_boxes(ink.flat, starts, matcher).max(axis=2).argmax(axis=1)
    where, ranks = nudge(ink.flat, starts[[0, 1], best], matcher)
    if not stand_clear(ink, where).all():  # the card's own corner looks like a 7
        ranks = 0 * ranks
    # With no pip to vouch for it, one corner alone may be a scrap of another card's print.
    agreed = np.where(ranks.min(axis=0) > SCRAP, ranks.min(axis=0), 0)
    pips, sizes = count_pips(ink.grey, corners), 2 * np.linalg.norm(where[..., :2], axis=1)
    if pips and (agreed.any() or _need_no_glyph(pips)):
        rank, confidence = _with_pips(agreed, pips.count)
        suit = SUITS[_with_colour(pips.suits, _face_redness(ink, corners)).argmax()]
    elif glyph_blur(sample(ink.flat, where, GLYPH.points), sizes) > BLURRED:
        return Verdict()
    else:
        (rank, confidence), suit = name_rank(agreed * (agreed > WITHOUT_PIPS)), None
    return Verdict(rank, suit, confidence) if rank else Verdict()


def _need_no_glyph(pips: Pips) -> bool:
    """One dot need not be an ace. Part of a 9 or a 10 has the pips of a 7, as has an 8 with one in glare."""
    return pips.span > END_TO_END and pips.count != 7


def _pooled(indices: list[Sighting]) -> Array:
    """Clear indices count for more than faint ones, and several for more than one."""
    weights = [max(index.score, 0.05) for index in indices]
    return np.dot(weights, [index.ranks for index in indices]) / math.hypot(*weights)


def _with_colour(suits: Array, ink_redness: float) -> Array:
    return suits + _BY_REDNESS * (ink_redness - RED)


def _with_pips(ranks: Array, count: int) -> tuple[str | None, float]:
    """The number of pips confirms a rank, names one that the indices could not, or vetoes another."""
    if name_rank(ranks)[0] not in (None, RANKS[count - 1]):
        return None, 0.0
    rank, confidence = name_rank(ranks + PIP_VOTE * (np.arange(len(RANKS)) == count - 1))
    return rank if rank == RANKS[count - 1] else None, confidence


def _face_redness(ink: Ink, corners: Array) -> float:
    colours = on_quad(ink.bgr, corners, _FACE) + 1.0
    order = np.argsort(colours[:, 1])
    return redness(colours[order[:5]].mean(axis=0).tolist(), colours[order[-100]].tolist())
