"""Untidy rounds through the pipeline.

Usage: python -m tests.benchmarks.free_play FIRST_SEED ROUNDS [KIND]
The kinds are shadows, brisk, and the poor lights: bands, sunlight, hunting, glare and gloom.
Odd seeds move their hands more often. A round counts as its worst step.
"""

import sys
from collections import Counter

import cv2

from tests.tracking.free_play import CALM, RESTLESS, AilingPlay, BriskPlay, FreePlay


def play_of(seed, kind=None):
    if kind in (None, "shadows"):
        return FreePlay(seed, RESTLESS if seed % 2 else CALM, shadows=bool(kind))
    return BriskPlay(seed) if kind == "brisk" else AilingPlay(seed, kind)


def worst_step(seed, kinds):
    play, worst = play_of(seed, *kinds), "right"
    for step in play.steps():
        if (verdict := play.verdict()) == "misled":
            print(f"  seed {seed} ({play.setting}), after {step}: {play.film.line}", flush=True)
            return verdict
        worst = worst if verdict == "right" else verdict
    return worst


if __name__ == "__main__":
    cv2.setNumThreads(1)
    first, rounds = map(int, sys.argv[1:3])
    print(dict(Counter(worst_step(seed, sys.argv[3:]) for seed in range(first, first + rounds))))
