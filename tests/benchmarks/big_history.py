"""How long a full history takes to add up and to export: `python -m tests.benchmarks.big_history`."""

import io
import tempfile
import time
from datetime import timedelta
from pathlib import Path

from service.store.database import MOST_ROUNDS
from service.store.selection import Selection
from tests.night.rounds import EVENING, decision, hand, played, store
from tests.web.tables import FakeBackend

A_NIGHT = 200
SEATS = range(1, 5)


def main():
    hands = [hand(seat, "K 2 7", "win") for seat in SEATS]
    moves = [decision(seat, "K 2", "9", "hit", stand=-0.54, hit=-0.34, double=-0.74) for seat in SEATS] * 2
    hours = [168 * (number // A_NIGHT) + number % A_NIGHT / 60 for number in range(MOST_ROUNDS)]
    with tempfile.TemporaryDirectory() as folder:
        store(Path(folder), *(played("9 8", *hands, decisions=moves, hours=hour) for hour in hours))
        ledger, last_week = FakeBackend(Path(folder)).ledger, EVENING + timedelta(hours=hours[-A_NIGHT])
        for name, work in {
            f"The totals of a night of {A_NIGHT} rounds": lambda: ledger.totals(Selection()),
            "The same, asked for by date": lambda: ledger.totals(Selection(since=last_week)),
            f"The totals of all {MOST_ROUNDS:,} rounds": lambda: ledger.totals(Selection(since=EVENING)),
            "The CSV of them all": lambda: ledger.write_csv(Selection(), io.StringIO(), False),
        }.items():
            began = time.process_time()
            work()
            print(f"{name}: {time.process_time() - began:.2f} s of CPU")


if __name__ == "__main__":
    main()
