"""Where the bare table has only fallen into a shadow, or come out of one."""

from typing import Any

import cv2
import numpy as np
from numpy.typing import NDArray

from device.vision.track.masks import Mask, above, contrast, grown, joined_to, larger_than, opened
from device.vision.track.tones import brightness, change_in_light, noise_in, within

SAME_COLOUR = np.array((0.05, 0.2, 0.05))
OTHER_LIGHT = 0.15  # of a shadow's depth: the light that is left in it may have another colour
SHALLOWEST, DEEPEST = 0.15, 0.8
PATTERN = 0.02
ALL_SHADE = 0.85  # of a thing
LEAST, WIDE = 0.01, 0.04  # of the picture: less than a card, and more

_SAMPLES = np.s_[::4, ::4]
_HAND_OF_CARDS = np.ones((31, 31), np.uint8)


class Shade:
    """`change` is from the bare table, less what the whole picture shares. `grey` has card paper's tint."""

    def __init__(
        self, now: NDArray, change: NDArray, dimming: NDArray, trembling: NDArray, grey: Mask, border: Mask
    ) -> None:
        self._change, self._dimming, self._trembling, self._grey = change, dimming, trembling, grey
        self._allowed = SAME_COLOUR + noise_in(change)
        self.relit = self.shadows = np.zeros_like(grey)
        self.depth = np.zeros_like(change)  # what the shadows do to the tones, also of cards in them
        if self._found(_SAMPLES, brightness(change[_SAMPLES])).mean() < 255 * LEAST:
            return
        lighter = cv2.medianBlur(brightness(change), 5)  # ink is too fine to count
        found = self._found(np.s_[:], lighter)
        # A sleeve hides the table's pattern, which then shows in the change and not in the picture.
        hidden = above(cv2.blur(contrast(brightness(change)) - contrast(brightness(now)), (5, 5)), PATTERN)
        showing: Mask = found & ~hidden
        body = opened(cv2.medianBlur(showing, 3))
        wide = larger_than(body, WIDE * body.size) | joined_to(border, body)
        self.relit = found & grown(wide | opened(body & ~grey), 2)  # a small grey patch may be a back
        self.shadows = self.relit & above(0, lighter)
        darker = np.where(self.shadows, lighter, np.float32(0))
        self.depth[..., 1] = cv2.morphologyEx(darker, cv2.MORPH_OPEN, _HAND_OF_CARDS)

    def explains(self, thing: Mask) -> bool:
        """Even one that is too small, or too flat, to be taken for the table."""
        at = tuple(axis[None, ::3] for axis in np.nonzero(thing))
        return self._same_colour(at, brightness(self._change[at])).mean() > 255 * ALL_SHADE

    def _found(self, at: Any, lighter: NDArray) -> Mask:
        """A lighter patch of a grey table may be a card's face."""
        deep = above(-SHALLOWEST, lighter) | (above(lighter, SHALLOWEST) & ~self._grey[at])
        return deep & self._same_colour(at, lighter)

    def _same_colour(self, at: Any, lighter: NDArray) -> Mask:
        expected = change_in_light(self._dimming[at], lighter.clip(-DEEPEST, DEEPEST))
        more = self._trembling[at] + OTHER_LIGHT * np.abs(expected[..., 1:2])
        return within(self._change[at] - expected, self._allowed, more)
