"""Learning a deck's rank glyphs from a picture of one suit, laid out from ace to king."""

import math
from collections import Counter
from itertools import combinations

import cv2
import numpy as np

from device.camera.base import Image
from device.cards import RANKS
from device.errors import BadInput
from device.vision.laid_cards import LaidCard, laid_cards
from device.vision.read.ink import lightness
from device.vision.read.pips import count_pips
from device.vision.reader import Glyph, Reader
from device.vision.suit_order import HOW_TO_LAY, Witness, place_cards, reliable

_SUIT_NAMES = {"S": "spades", "H": "hearts", "D": "diamonds", "C": "clubs"}
_FEWEST_CARDS, _MOST_CARDS = 7, 20  # less than half a suit may be a hand, and would replace a whole deck
_MOST_SAMPLES = 4  # of each rank
_SAME_SHAPE = 0.965  # correlation of two bitmaps
_READ_BACK_ZOOM = 1.15


def learn_deck(picture: Image) -> dict[str, list[Image]]:
    """Bitmaps for each rank that was placed for certain and then read back right. Raises BadInput."""
    if Reader().read(picture).mirrored:
        picture = cv2.flip(picture, 1)
    cards = laid_cards(picture)
    if not cards:
        raise BadInput(f"no card index was found in the picture; {HOW_TO_LAY}").because("lesson-empty")
    if not _FEWEST_CARDS <= len(cards) <= _MOST_CARDS:
        problem = f"a suit has {len(RANKS)} cards, but {len(cards)} showed; {HOW_TO_LAY}"
        raise BadInput(problem).because("lesson-count", found=len(cards))
    _refuse_mixed_suits(cards)
    by_index = [RANKS.index(card.seems) if card.seems else None for card in cards]
    grey = lightness(picture)
    by_pips = [_place_by_pips(grey, card, cards) for card in cards]
    placed = place_cards([card.corners for card in cards], [by_index, by_pips], _firm(cards, by_pips))
    lesson = {RANKS[place]: cards[at] for place, at in sorted(placed.items()) if cards[at].glyphs}
    _refuse_twins(lesson)
    while lesson and (wrong := _read_back_wrong(picture, lesson)):
        lesson = {rank: card for rank, card in lesson.items() if rank not in wrong}
    if not lesson:
        raise BadInput(
            "no rank could be read back from the picture; take it nearer, sharper or in better light"
        ).because("lesson-unreadable")
    return _bitmaps(lesson)


def _refuse_mixed_suits(cards: list[LaidCard]) -> None:
    """One odd card may be a misread pip."""
    suits = Counter(card.glyphs[0].suit for card in cards if card.glyphs and card.glyphs[0].suit)
    if suits.total() - max(suits.values(), default=0) > 1:
        names = [_SUIT_NAMES[suit] for suit, _ in suits.most_common() if suit]
        problem = f"these are {', '.join(names[:-1])} and {names[-1]}, not one suit; {HOW_TO_LAY}"
        raise BadInput(problem).because("lesson-suits")


def _firm(cards: list[LaidCard], by_pips: Witness) -> Witness:
    """The place of each card whose index is beyond doubt, or else whose pips were counted."""
    if not reliable(by_pips):
        by_pips = [None] * len(cards)
    elif by_pips.count(0) > 1:  # a court card's picture may pass for one pip
        by_pips = [place or None for place in by_pips]
    return [
        RANKS.index(card.seems) if card.seems and card.firm else place
        for card, place in zip(cards, by_pips, strict=True)
    ]


def _bitmaps(lesson: dict[str, LaidCard]) -> dict[str, list[Image]]:
    return {rank: [glyph.bitmap for glyph in card.glyphs[:_MOST_SAMPLES]] for rank, card in lesson.items()}


def _place_by_pips(grey: Image, card: LaidCard, cards: list[LaidCard]) -> int | None:
    """Pips tell a number card in any typeface, if all of it is in view."""
    if not card.glyphs or not all(other is card or card.lies_apart(other) for other in cards):
        return None
    pips = count_pips(grey, np.array([complex(*corner) for corner in card.corners]))
    return pips.count - 1 if pips else None


def _refuse_twins(lesson: dict[str, LaidCard]) -> None:
    """One card was laid twice, so its neighbours may be out of place too."""
    shapes = [(rank, _shape(glyph)) for rank, card in lesson.items() for glyph in card.glyphs]
    for (rank, shape), (other, other_shape) in combinations(shapes, 2):
        if rank != other and cv2.matchTemplate(shape, other_shape, cv2.TM_CCOEFF_NORMED).item() > _SAME_SHAPE:
            problem = f"the cards in the places of the {rank} and the {other} look the same"
            raise BadInput(f"{problem}; in a sharp picture, {HOW_TO_LAY}").because("lesson-order")


def _shape(glyph: Glyph) -> Image:
    """Softened, so that a pixel's misalignment does not matter."""
    return cv2.GaussianBlur(cv2.resize(glyph.bitmap, (20, 28), interpolation=cv2.INTER_AREA), (0, 0), 1)


def _read_back_wrong(picture: Image, lesson: dict[str, LaidCard]) -> set[str]:
    """Read at another size, since a glyph would always match its very own pixels."""
    zoom = _READ_BACK_ZOOM if max(picture.shape) < 2000 else 1 / _READ_BACK_ZOOM
    found = Reader(_bitmaps(lesson)).read(cv2.resize(picture, None, fx=zoom, fy=zoom)).cards

    def read_at(glyph: Glyph) -> set[str | None]:
        x, y = glyph.index.centre
        return {
            card.rank
            for card in found
            for index in card.indices
            if math.dist(index.centre, (x * zoom, y * zoom)) < glyph.index.height / 2
        }

    return {rank for rank, card in lesson.items() if set().union(*map(read_at, card.glyphs)) != {rank}}
