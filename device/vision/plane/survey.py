"""What the cards seen so far say about the table's plane and the deck's proportions."""

import math
import statistics
from collections import deque
from collections.abc import Sequence

import numpy as np

from device.camera.base import Image
from device.geometry import Transform, centre, edges
from device.vision.plane.borders import THIN_SHADOW, Borders, measure
from device.vision.plane.fit import USUAL_LENGTH, fit
from device.vision.plane.overhead import carried_card, distortion
from device.vision.reading import CardScale, FaceUpCard
from device.vision.scene import Plane

USUAL_CARD = 0.08  # a card's width as a share of the picture's, until one has been read
REMEMBERED = 12  # cards; older ones give way, so that a camera that was turned is followed
EAGER = 4  # after so many cards, only those that misfit and every few others are measured
THEN_EVERY = 10
MISFIT = 0.06
WORTH_CHANGING = 0.02  # distortion
OTHER_SIZE = 0.22  # the logarithm of a ratio
OUTLINE_WEIGHT = 0.3  # of an outline whose borders do not show


class Survey:
    """`motion` maps pixels of the first picture to those of the picture now."""

    def __init__(self, size: tuple[int, int]) -> None:
        self._size = size
        self._first_to_table = fit([], size, USUAL_CARD * max(size))
        self._cards: deque[tuple[FaceUpCard, Borders]] = deque(maxlen=REMEMBERED)  # in the first picture
        self._offered = 0
        self.deck: CardScale | None = None  # in card widths; None until a whole card has been seen
        self.scale: CardScale | None = None  # in pixels
        self._set_motion(Transform())

    def follow(self, motion: Transform) -> None:
        self._set_motion(motion @ self._motion)

    def fits(self, card: FaceUpCard, within: float = OTHER_SIZE) -> bool:
        """Whether a card has the size and shape that this plane and deck give one where it lies."""
        if self.deck is None:
            return True
        found, deck = _proportions([carried_card(card, self.to_table)], self.deck), self.deck
        if len(card.indices) == 1:  # one index gives the size of a glyph, roughly, but not that of a card
            return abs(math.log(found.glyph_height / deck.glyph_height)) < OTHER_SIZE
        ratios = (found.card_width / deck.card_width, found.card_height / deck.card_height)
        return all(abs(math.log(ratio)) < within for ratio in ratios)

    def forget(self) -> None:
        """It is another deck, or the camera stands somewhere else."""
        self._cards.clear()
        self._offered, self.deck = 0, None

    def learn(self, bgr: Image, cards: Sequence[FaceUpCard]) -> float:
        """Take in newly read cards. Returns the distortion by which the plane has changed."""
        measured = False
        usable = [card for card in cards if card.indices or self.deck]
        for card in sorted(usable, key=lambda card: len(card.indices)):  # whole ones last, so that they stay
            self._offered += 1
            if self._offered <= EAGER or self._offered % THEN_EVERY == 0 or not self._is_usual(card):
                back = self._motion.inverse
                self._cards.append((carried_card(card, back), _borders(bgr, card).through(back)))
                measured = True
        return self._refit() if measured else 0.0

    def _is_usual(self, card: FaceUpCard) -> bool:
        return self.deck is not None and self.fits(card, within=MISFIT)

    def _refit(self) -> float:
        cards, borders = zip(*self._cards, strict=True)
        whole = [card for card in cards if len(card.indices) != 1]
        in_pixels = _proportions(whole or cards, self.scale)
        fitted, before = fit(borders, self._size, in_pixels.card_width), self._first_to_table
        deck = _proportions([carried_card(card, fitted) for card in whole], self.deck) if whole else None
        if deck and not _is_card_shaped(deck):  # a false border has misled the fit
            return 0.0
        outlines = [before.polygon(card.corners) for card in cards]
        change = fitted @ before.inverse
        amount = distortion(change, outlines) + abs(math.log(change.zooms(centre(outlines[-1]))[1]))
        if amount > WORTH_CHANGING or not self.deck:
            self._first_to_table, self.scale = fitted, in_pixels
            self._set_motion(self._motion)
        if whole:
            self.deck = _proportions([carried_card(card, self._first_to_table) for card in whole], self.deck)
        return amount

    def _set_motion(self, motion: Transform) -> None:
        self._motion = motion
        self.to_table = self._first_to_table @ motion.inverse
        relative = Transform.scaling(1 / self._size[0], 1 / self._size[1])
        self.plane = Plane(relative @ self._first_to_table.inverse, relative @ motion @ relative.inverse)


def _is_card_shaped(deck: CardScale) -> bool:
    return max(abs(math.log(deck.card_width)), abs(math.log(deck.card_height / USUAL_LENGTH))) < OTHER_SIZE


def _borders(bgr: Image, card: FaceUpCard) -> Borders:
    outline = np.array(edges(card.corners)) @ (1, 1j)
    measured = measure(bgr, card) or measure(bgr, card, THIN_SHADOW)
    return measured or Borders(outline, np.full(4, OUTLINE_WEIGHT * (len(card.indices) != 1)))


def _proportions(cards: Sequence[FaceUpCard], known: CardScale | None) -> CardScale:
    heights = [index.height for card in cards for index in card.indices]
    return CardScale(
        known.glyph_height if known and not heights else statistics.median(heights),
        statistics.median(math.dist(*card.corners[:2]) for card in cards),
        statistics.median(math.dist(*card.corners[1:3]) for card in cards),
    )
