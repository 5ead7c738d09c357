"""Whatever the pictures and the readings are, the watcher goes on and its ids stay distinct."""

from random import Random

import cv2
import numpy as np
import pytest

from device.camera.frames import ArrayFrame
from device.vision.reading import CardScale, FaceUpCard, Index, Reading
from device.vision.watcher import Watcher

SLIVER = ((0.5, 0.5), (0.505, 0.5), (0.505, 0.9))
CORNER = ((0.6, 0.55), (1.0, 0.5), (1.0, 1.0), (0.5, 1.0))


class WildReader:
    """Repeats its last answer more often than not, so that nonsense gets agreed on."""

    def __init__(self, random):
        self._random, self._reading = random, Reading()

    def read(self, bgr, scale=None):
        random = self._random
        if random.random() < 0.3:
            cards = tuple(self._card(bgr) for _ in range(random.randrange(6)))
            backs = tuple(self._card(bgr).corners for _ in range(random.randrange(2)))
            width = random.uniform(10, 120)
            self._reading = Reading(cards, backs, CardScale(width / 6, width, width * 1.4), 200.0)
        return self._reading

    def rank_at(self, bgr, index):
        return self._random.choice(["A", "2", None])

    def _card(self, bgr):
        random = self._random
        middle = random.uniform(-20, bgr.shape[1]), random.uniform(-20, bgr.shape[0])
        width = random.choice([0, 2, 40, 60, 60, 300])
        corners = tuple(
            map(tuple, cv2.boxPoints((middle, (width, width * 1.4), random.uniform(0, 90))).tolist())
        )
        indices = tuple(Index(corner, (0, -1), 9) for corner in corners[: random.randrange(3)])
        return FaceUpCard(
            random.choice(["A", "2", None]), random.choice(["S", "H", None]), 1.0, corners, indices
        )


@pytest.mark.parametrize("seed", range(8))
def test_nonsense_never_raises(seed):
    random = Random(seed)
    watcher = Watcher(WildReader(random), (483, 271), region=[(), (), CORNER, SLIVER][seed % 4])
    picture = np.full((271, 483, 3), 90, np.uint8)
    for number in range(300):
        if random.random() < 0.1:
            x, y, side = random.randrange(480), random.randrange(270), random.choice([10, 60, 60, 600])
            colour = random.choice([(90, 90, 90), (0, 0, 0), (255, 255, 255), (40, 120, 220)])
            picture = cv2.rectangle(picture.copy(), (x - side, y - side), (x + side, y + side), colour, -1)
        ids = [card.id for card in watcher.step(ArrayFrame(number, number / 15, picture)).cards]
        assert len(set(ids)) == len(ids)
        assert all(ids)
    assert watcher.ready
