"""Simulated rounds through the real pipeline: `python -m tests.benchmarks.long_run [TABLE...]`.

The rounds are shared among the tables. A round is perfect when, at every pause in it, the cards, hands,
seats, splits, doubles, outcomes, count and advice are all right, and no advice was given on a hand never
dealt. A seed and a table always deal the same game, so a fault can be seen again by itself.
"""

import argparse
from collections import Counter
from contextlib import ExitStack
from pathlib import Path

import cv2

from service.table.notation import one_line
from tests.demo.tables import TABLES

FPS = 15
CODECS = {".mp4": "mp4v", ".avi": "MJPG"}


def main():
    args = arguments()
    cv2.setNumThreads(1)
    names, verdicts = args.tables or list(TABLES), []
    for name in names:
        table = TABLES[name].changed(rounds=-(-args.rounds // len(names)))
        with ExitStack() as cleanup:
            watch = Watch(args.video and recorder(args.video, table.size, cleanup), args.trace)
            verdicts.append(table.follow(100 * args.seed + list(TABLES).index(name), fps=FPS, watch=watch))
        report(name, verdicts[-1:])
        if not args.quiet:
            list_faults(verdicts[-1], f"seed {args.seed} table {name}")
    if len(verdicts) > 1:
        report("all", verdicts)


def arguments():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("tables", nargs="*", metavar="TABLE", help=f"by default all of: {', '.join(TABLES)}")
    parser.add_argument("--rounds", type=int, default=500)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--video", type=Path, metavar="FILE", help="write one table's run as .mp4 or .avi")
    parser.add_argument("--trace", action="store_true", help="print the table whenever it changes")
    parser.add_argument("-q", "--quiet", action="store_true", help="do not list the faults")
    args = parser.parse_args()
    if unknown := [name for name in args.tables if name not in TABLES]:
        parser.error(f"there is no table {unknown[0]}; choose from {', '.join(TABLES)}")
    if args.rounds < 1:
        parser.error("--rounds must be 1 or more")
    if args.video and (len(args.tables) != 1 or args.video.suffix not in CODECS):
        parser.error("--video takes the run of one table, and a name that ends in .mp4 or .avi")
    return args


def recorder(path, size, cleanup):
    video = cv2.VideoWriter(str(path), cv2.VideoWriter_fourcc(*CODECS[path.suffix]), FPS, size)
    if not video.isOpened():
        raise SystemExit(f"cannot write {path}")
    cleanup.callback(video.release)
    return video


class Watch:
    def __init__(self, video, trace):
        self._video, self._trace, self._line = video, trace, None

    def __call__(self, frame, state):
        if self._video:
            self._video.write(frame.image())
        line = self._trace and f"{state['status']}, seen {state['shoe']['cards_seen']}: {one_line(state)}"
        if line and line != self._line:
            print(f"  frame {frame.number} {line}")
        self._line = line


def report(name, verdicts):
    rounds = sum(len(verdict.truth.rounds) for verdict in verdicts)
    perfect = sum(verdict.perfect_rounds for verdict in verdicts)
    points = sum(len(verdict.truth.checkpoints) for verdict in verdicts)
    misses = Counter(miss.kind for verdict in verdicts for miss in verdict.misses)
    silent = sum(miss.silent for verdict in verdicts for miss in verdict.misses)
    drifts = [abs(drift) for verdict in verdicts for drift in verdict.drifts]
    print(
        f"{name}: {perfect}/{rounds} rounds perfect ({100 * perfect / rounds:.1f}%), "
        f"{sum(verdict.rounds_closed for verdict in verdicts)} closed; "
        f"{points - misses.total()}/{points} pauses right, "
        f"{silent} wrong with nothing unsure{f' {dict(misses)}' if misses else ''}; "
        f"count drift over {len(drifts)} shoes: mean {sum(drifts) / len(drifts):.2f}, worst {max(drifts)}; "
        f"advice on hands never dealt {sum(len(verdict.phantoms) for verdict in verdicts)} times",
        flush=True,
    )


def list_faults(verdict, where):
    for miss in sorted(verdict.misses + verdict.phantoms, key=lambda miss: miss.frame):
        happenings = verdict.truth.rounds[miss.round].happenings if miss.round >= 0 else []
        print(
            f"  {where} round {miss.round} frame {miss.frame} [{', '.join(dict.fromkeys(happenings))}] "
            f"{'SILENT ' * miss.silent}{miss.kind}, {miss.detail}",
            flush=True,
        )


if __name__ == "__main__":
    main()
