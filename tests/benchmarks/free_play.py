"""Untidy rounds through the pipeline: `python -m tests.benchmarks.free_play FIRST_SEED ROUNDS [shadows]`.

Odd seeds move their hands more often. A round counts as its worst step.
"""

import sys
from collections import Counter

import cv2

from tests.tracking.free_play import CALM, RESTLESS, FreePlay


def worst_step(seed, shadows):
    play, worst = FreePlay(seed, RESTLESS if seed % 2 else CALM, shadows), "right"
    for step in play.steps():
        if (verdict := play.verdict()) == "misled":
            print(f"  seed {seed} ({play.setting}), after {step}: {play.film.line}", flush=True)
            return verdict
        worst = worst if verdict == "right" else verdict
    return worst


if __name__ == "__main__":
    cv2.setNumThreads(1)
    first, rounds = map(int, sys.argv[1:3])
    print(dict(Counter(worst_step(seed, "shadows" in sys.argv) for seed in range(first, first + rounds))))
