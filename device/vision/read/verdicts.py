"""Says what a card is, and how sure that is."""

import math
from dataclasses import dataclass

import numpy as np

from device.cards import RANKS, SUITS
from device.vision.read.index.candidates import stand_clear
from device.vision.read.index.corners import INSET
from device.vision.read.index.nudging import nudge, score_boxes
from device.vision.read.index.ranks import RankMatcher
from device.vision.read.index.sharpening import sharpened_ranks
from device.vision.read.index.sightings import RED, SHARP, SOFT, SOFTEST, Sighting, redness
from device.vision.read.ink import Ink
from device.vision.read.outline.evidence import PLAIN_GLYPH, is_plain, paper_share
from device.vision.read.outline.fitting import Outline
from device.vision.read.patches import GLYPH, Array, from_complex, grid, on_quad, sample
from device.vision.read.pips import count_pips

# Confidence is a logistic curve of the best rank's lead over the next.
EVEN_LEAD = 0.2
STEEPNESS = 9
NAMED = 0.8  # the least confidence at which a rank is given
POOR_MATCH_CAP = 0.24  # confidence is at most NAMED and this much of the best score
BEYOND_DOUBT = 0.97  # below this, the pips are counted too
PIP_VOTE = 0.6  # what their number adds to that rank's score

# Template scores.
FAMILIAR = 0.95  # below this the pips are counted, if the whole card may be in view
STRANGE = 0.66  # a glyph this poor over a crisp pip is not blurred, but of an unknown typeface
CRISP_PIP = 1.0
SCRAP = 0.25
TRACE = 0.1
VOUCHING_PIP = 0.4
WITHOUT_PIPS = 0.7  # what both glyphs of a card must score if no pip vouches for them
SCORES_NEEDED = (0.35, 1.45)  # by a SHARP glyph, and by the SOFTEST

BLURRED = 0.095  # in glyph heights: from here a glyph is also matched sharpened
A_LITTLE_BLURRED = 0.08  # and a J from here
SHARPENED = 0.93  # the confidence that a sharpened glyph needs
STROKE_BLUR = 1.3  # a thin stroke fades as it blurs, and so seems sharper than a pip
BLOT, NO_CORNER = 0.9, 0.45  # a glyph's weight, and edge support
ON_PAPER = 0.3  # of the margins of a card that is not plain

USUAL_GLYPH = 0.125  # of a card's length
STUMP, STUMP_OVER_PIP = 0.8, 1.25  # times the height of the deck's glyphs, and of the pip beneath

_IS_RED = np.array([suit in "HD" for suit in SUITS])
_STARTS = (np.linspace(-0.2, 0.4, 5) + 1j * np.linspace(-0.2, 0.4, 4)[:, None]).ravel()  # in glyph heights
_FACE = grid(np.linspace(-0.7, 0.7, 15), np.linspace(-0.8, 0.8, 21))


@dataclass(frozen=True)
class Verdict:
    rank: str | None = None
    suit: str | None = None
    confidence: float = 0.0


def name_rank(scores: Array) -> tuple[str | None, float]:
    second, best = np.sort(scores)[-2:].tolist()
    confidence = 1 / (1 + math.exp(STEEPNESS * (EVEN_LEAD - best + max(second, 0))))
    return RANKS[scores.argmax()] if confidence >= NAMED else None, round(min(confidence, 0.999), 3)


def by_indices(ink: Ink, card: Outline, glyph_height: float, matcher: RankMatcher) -> Verdict:
    indices = list(card.members.values())
    ranks = _pooled(np.array([index.ranks for index in indices]))
    best = max(indices, key=lambda one: one.score)
    rank, confidence = name_rank(ranks)
    blur = min(index.blur for index in indices)
    doubtful = confidence < BEYOND_DOUBT or blur > SOFT or (card.whole and best.score < FAMILIAR)
    pips = count_pips(ink.grey, card.corners) if doubtful and not card.giant else None
    # Some decks have one large pip on every card, so that proves little.
    if pips and (pips[0] > 1 or confidence < BEYOND_DOUBT):
        rank, confidence = _with_pips(ranks, pips[0])
    elif (
        _is_strange(best)
        or _is_blot(best)
        or _is_stump(best, glyph_height)
        or too_soft(best.score, blur)
        or not (best.pip_score > VOUCHING_PIP or is_plain(card))
        or not (is_plain(card) or paper_share(ink.bgr, best, card) > ON_PAPER)
        or (rank and blur > BLURRED and not _stands_sharpening(ink, best, rank, matcher))
        or (rank == "J" and blur > A_LITTLE_BLURRED and _may_be_a_three(ink, best, matcher))
    ):
        rank = None
    else:  # both indices of a card share its typeface, so two poor matches are no better than one
        confidence = min(confidence, NAMED + POOR_MATCH_CAP * max(best.score, 0))
    if not rank:
        return Verdict()
    sharpness = np.interp(blur, (SHARP, SOFTEST), (1, 0))
    return Verdict(
        rank, SUITS[suit_scores(indices).argmax()], round(NAMED + (confidence - NAMED) * float(sharpness), 3)
    )


def _is_strange(index: Sighting) -> bool:
    return index.score < STRANGE and index.pip_score > CRISP_PIP


def _is_blot(index: Sighting) -> bool:
    """Large pips that have run together make a fair 2 or 4, but a dark one, and in no card's corner."""
    return index.weight > BLOT and index.corner < NO_CORNER and index.score < PLAIN_GLYPH


def _stands_sharpening(ink: Ink, index: Sighting, rank: str, matcher: RankMatcher) -> bool:
    named, confidence = name_rank(sharpened_ranks(ink.flat, index, matcher))
    return named == rank and confidence > SHARPENED


def _may_be_a_three(ink: Ink, index: Sighting, matcher: RankMatcher) -> bool:
    """A narrow 3 blurs into a good J, and only a trace of it comes back with sharpening."""
    return bool(sharpened_ranks(ink.flat, index, matcher)[RANKS.index("3")] > TRACE)


def _is_stump(index: Sighting, glyph_height: float) -> bool:
    """A 9 that has lost its tail makes a fair Q, but one too short for its deck and for its own pip."""
    short = index.height < min(STUMP * glyph_height, STUMP_OVER_PIP * index.pip_height)
    return short and index.score < FAMILIAR


def too_soft(score: float, blur: float) -> bool:
    """A soft 3 makes a fair J, in every corner of its card. The softer a glyph, the better it must match."""
    return bool(score < np.interp(blur, (SHARP, SOFTEST), SCORES_NEEDED))


def suit_scores(indices: list[Sighting]) -> Array:
    return np.add.reduce([_with_colour(index.suits, index.redness) for index in indices])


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
    pips = count_pips(ink.grey, corners)
    if pips and (pips[0] > 1 or agreed.any()):  # one dot on bare paper need not be an ace
        rank, confidence = _with_pips(agreed, pips[0])
        suit = SUITS[_with_colour(pips[1], _face_redness(ink, corners)).argmax()]
    elif _glyph_blur(ink, where) > BLURRED:
        return Verdict()
    else:
        (rank, confidence), suit = name_rank(agreed * (agreed > WITHOUT_PIPS)), None
    return Verdict(rank, suit, confidence) if rank else Verdict()


def _glyph_blur(ink: Ink, where: Array) -> float:
    """Of the sharpest glyph in these boxes, in glyph heights."""
    sizes = 2 * np.linalg.norm(where[:, :, :2], axis=1)
    return STROKE_BLUR * float((GLYPH.blur(sample(ink.flat, where, GLYPH.points), sizes) / sizes[:, 1]).min())


def _pooled(ranks: Array) -> Array:
    """Clear indices count for more than faint ones, and several for more than one."""
    weights = np.maximum(ranks.max(axis=1), 0.05)
    return weights @ ranks / np.linalg.norm(weights)


def _with_colour(suits: Array, ink_redness: float) -> Array:
    return suits + np.where(_IS_RED, 3, -3) * (ink_redness - RED)


def _with_pips(ranks: Array, count: int) -> tuple[str | None, float]:
    """The number of pips confirms a rank, names one that the indices could not, or vetoes another."""
    if name_rank(ranks)[0] not in (None, RANKS[count - 1]):
        return None, 0.0
    rank, confidence = name_rank(ranks + PIP_VOTE * (np.arange(len(RANKS)) == count - 1))
    return rank if rank == RANKS[count - 1] else None, confidence


def _face_redness(ink: Ink, corners: Array) -> float:
    colours = on_quad(ink.bgr, corners, _FACE) + 1.0
    order = np.argsort(colours[:, 1])
    return float(redness(colours[order[:5]].mean(axis=0), colours[order[-100]]))
