"""Whether a second of stillness mends an error of the reader's.

Usage: python -m tests.benchmarks.recovery FIRST_SEED ROUNDS
A round that is wrong with no glitch is left out.
"""

import sys
from collections import Counter

import cv2

from tests.tracking.glitches import KINDS, Glitch


def verdicts(seed):
    if Glitch(seed).play() != "right":
        return
    for kind in KINDS:
        glitch = Glitch(seed, kind)
        if (verdict := glitch.play()) != "right":
            print(f"  seed {seed} ({glitch.setting}), {kind}: {glitch.film.line}", flush=True)
        yield verdict


if __name__ == "__main__":
    cv2.setNumThreads(1)
    first, rounds = map(int, sys.argv[1:3])
    print(dict(Counter(verdict for seed in range(first, first + rounds) for verdict in verdicts(seed))))
