"""Simulated rounds through the real pipeline: `python -m tests.benchmarks.long_run [--rounds 500] [-v]`.

The rounds are shared among the tables below. A round is perfect when, at every pause in it, the cards, hands,
splits, doubles, outcomes, count and advice are all right, and no advice was given on a hand never dealt.
"""

import argparse
from collections import Counter
from dataclasses import replace

import cv2

from service.blackjack.rules import Rules
from service.demo.art.cards import BLUE_BACK, Deck
from service.demo.optics import WARM, Look
from service.demo.plan import ROUGH
from tests.demo.referee import follow

SHOE = Rules(decks=6, shuffle="shoe")
HD, FULL_HD = (1280, 720), (1920, 1080)
TABLES = [  # rules, seats, size, and what differs from the rough plan
    (replace(SHOE, decks=2), 1, HD, {}),
    (SHOE, 3, HD, {}),
    (
        replace(SHOE, peek=False),
        2,
        HD,
        {"surface": "wood", "deck": Deck("four-index", "sans", back=BLUE_BACK)},
    ),
    (
        replace(SHOE, hit_soft_17=True, surrender=True, resplit_aces=True),
        4,
        HD,
        {"surface": "blue-felt", "deck": Deck("jumbo", "serif"), "look": Look(tint=WARM, noise=2)},
    ),
    (replace(SHOE, decks=8), 7, FULL_HD, {"surface": "red-felt", "deck": Deck("jumbo", "slab")}),
]


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rounds", type=int, default=500)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--table", type=int, choices=range(len(TABLES)), help="only this table's share")
    parser.add_argument("-v", "--verbose", action="store_true", help="list the first miss of each round")
    args = parser.parse_args()
    cv2.setNumThreads(1)
    verdicts = []
    for number, (rules, seats, size, changes) in enumerate(TABLES):
        if args.table in (None, number):
            plan = replace(ROUGH, rounds=-(-args.rounds // len(TABLES)), **changes)
            verdicts.append(follow(rules, plan, seats=seats, seed=100 * args.seed + number, size=size))
            report(f"table {number}, {seats} seats at {size[1]}p", verdicts[-1:])
            if args.verbose:
                list_misses(verdicts[-1])
    report("all", verdicts)


def report(name, verdicts):
    rounds = sum(len(verdict.truth.rounds) for verdict in verdicts)
    perfect = sum(verdict.perfect_rounds for verdict in verdicts)
    points = sum(len(verdict.truth.checkpoints) for verdict in verdicts)
    misses = Counter(miss.kind for verdict in verdicts for miss in verdict.misses)
    drifts = [abs(drift) for verdict in verdicts for drift in verdict.drifts]
    print(
        f"{name}: {perfect}/{rounds} rounds perfect ({100 * perfect / rounds:.1f}%), "
        f"{sum(verdict.rounds_closed for verdict in verdicts)} closed; "
        f"{points - misses.total()}/{points} pauses right {dict(misses) or ''}; "
        f"count drift over {len(drifts)} shoes: mean {sum(drifts) / len(drifts):.2f}, worst {max(drifts)}; "
        f"advice on hands never dealt {sum(len(verdict.phantoms) for verdict in verdicts)} times",
        flush=True,
    )


def list_misses(verdict):
    for misses in (verdict.misses, verdict.phantoms):
        for miss in sorted({miss.round: miss for miss in reversed(misses)}.values(), key=lambda m: m.frame):
            during = ", ".join(verdict.truth.rounds[miss.round].happenings)
            print(
                f"  round {miss.round} frame {miss.frame} [{during}] {miss.kind} at {miss.detail}", flush=True
            )


if __name__ == "__main__":
    main()
