"""Where someone's shadow lies on the table, so that cards in it are looked for, and known for paper.

A sleeve of the cloth's own hue looks just the same, so a shadow never shows that a card has gone.
"""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import cv2
import numpy as np
from numpy.typing import NDArray

from device.vision.track.masks import Mask, above, area, grown, joined_to, larger_than, opened
from device.vision.track.tones import brightness, change_in_light, noise_in, within

# In tones.
SAME_COLOUR = np.array((0.05, 0.2, 0.05))
SHALLOWEST, DEEPEST = 0.15, 0.8
OTHER_LIGHT = 0.15  # the share of its depth by which a shadow may be tinted, by the light that is left
MOST = 0.85  # of a thing
LEAST, WIDE = 0.01, 0.04  # of the picture: less than a card, and more

_SAMPLES = np.s_[::4, ::4]
_HAND_OF_CARDS = np.ones((31, 31), np.uint8)  # about two cards each way, in a usual picture


@dataclass(frozen=True)
class Shadows:
    change: NDArray  # from the bare table, less what the whole picture shares
    dimming: NDArray
    trembling: NDArray
    border: Mask

    @cached_property
    def mask(self) -> Mask:
        samples = brightness(self.change)[_SAMPLES]
        if area(self._darkened(_SAMPLES, samples)) < LEAST * samples.size:
            return np.zeros_like(self.border)
        darkened = self._darkened(np.s_[:], self._brightened)
        body = opened(cv2.medianBlur(darkened, 3))
        # A small patch may be a back of the table's hue.
        return darkened & grown(larger_than(body, WIDE * body.size) | joined_to(self.border, body), 2)

    @cached_property
    def loss(self) -> NDArray:
        """What the shadows take from the brightness, also where cards lie in them."""
        if not area(self.mask):
            return np.zeros(self.mask.shape, np.float32)
        return cv2.morphologyEx(cv2.copyTo(-self._brightened, self.mask), cv2.MORPH_CLOSE, _HAND_OF_CARDS)

    @cached_property
    def reach(self) -> Mask:
        """The mask, and the cards in it."""
        return above(self.loss, SHALLOWEST)

    def is_only_light(self, thing: Mask) -> bool:
        """Stricter than the mask about its tint, which dark skin on wood can pass for."""
        at = tuple(axis[None, ::3] for axis in np.nonzero(thing > 0))
        return self._keeps_its_colour(at, brightness(self.change[at]), 0.0).mean() > 255 * MOST

    @cached_property
    def _brightened(self) -> NDArray:
        return cv2.medianBlur(brightness(self.change), 5)  # ink is too fine to count

    @cached_property
    def _noise(self) -> NDArray:
        return noise_in(self.change)

    def _darkened(self, at: Any, brightened: NDArray) -> Mask:
        darker = above(-SHALLOWEST, brightened)
        if area(darker) < LEAST * darker.size:
            return np.zeros_like(darker)
        return darker & self._keeps_its_colour(at, brightened, OTHER_LIGHT)

    def _keeps_its_colour(self, at: Any, brightened: NDArray, tinted_by: float) -> Mask:
        expected = change_in_light(self.dimming[at], brightened.clip(-DEEPEST, DEEPEST))
        more = self.trembling[at] + tinted_by * np.abs(expected[..., 1:2])
        return within(self.change[at] - expected, SAME_COLOUR + self._noise, more)
