"""Fidgety evenings of five rounds, as scenes: `python -m tests.benchmarks.evenings FIRST_SEED EVENINGS`."""

import sys
from collections import Counter

from tests.table.evening import Evening

if __name__ == "__main__":
    first, count = map(int, sys.argv[1:])
    verdicts = Counter()
    for seed in range(first, first + count):
        evening = Evening(seed)
        verdicts[verdict := evening.play(5)] += 1
        if verdict != "right":
            print(f"{seed} {verdict} ({evening.setting}): {'; '.join(evening.log[-12:])}", flush=True)
    print(dict(verdicts))
