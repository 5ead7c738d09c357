"""Runs a demo game through the real pipeline, and compares what it said with what was dealt."""

import math
from bisect import bisect_right
from collections import Counter
from contextlib import suppress
from dataclasses import dataclass, field, replace
from itertools import combinations

from device.camera.base import EndOfVideo
from device.geometry import centre
from device.vision.reader import Reader
from service.blackjack.solver import advise
from service.demo.camera import DemoCamera
from service.demo.truth import Truth
from service.pipeline import Pipeline
from service.settings.schema import Settings
from service.table.commands import Shuffle

DOUBTS = {"unread", "unclear", "blocked", "dark"}
PLAINLY_APART = 0.1  # of the picture's width; hands nearer than this may be listed either way round


@dataclass(frozen=True)
class Miss:
    round: int
    frame: int
    kind: str
    detail: str
    silent: bool = True  # nothing in the state admitted doubt


@dataclass
class Verdict:
    truth: Truth
    misses: list[Miss] = field(default_factory=list)  # at most one for each checkpoint
    phantoms: list[Miss] = field(default_factory=list)  # advice on a hand that was never dealt
    drifts: list[int] = field(default_factory=list)  # the running count's error as each shoe ends
    rounds_closed: int = 0

    @property
    def perfect_rounds(self):
        spoilt = {miss.round for miss in self.misses + self.phantoms}
        return sum(number not in spoilt for number in range(len(self.truth.rounds)))


def follow(rules, plan, *, seats, seed, size=(1280, 720), fps=15, watch=None):
    """The pipeline gets the pixels, and a press of the shuffle button when the dealer shuffles.

    `watch` is called with each frame and the state after it.
    """
    changes = {"table": {"find_dealer": True}} if plan.round_table else {}
    pipeline = Pipeline(Settings(rules=rules).changed(changes), Reader())
    options = {"seed": seed, "size": size, "fps": fps, "seats": seats, "plan": plan}
    camera = DemoCamera(rules, live=False, on_shuffle=lambda: pipeline.table.command(Shuffle()), **options)
    closed, frames, states = 0, [], []
    with suppress(EndOfVideo):
        while True:
            frame = camera.read()
            state = pipeline.step(frame)
            closed += len(pipeline.table.take_closed_rounds())
            if watch:
                watch(frame, state)
            if not states or state is not states[-1]:
                frames.append(frame.number)
                states.append(state)
    return replace(judge(camera.truth, rules, frames, states), rounds_closed=closed)


def judge(truth, rules, frames, states):
    """Each state holds from its frame until the next one's."""
    verdict = Verdict(truth, phantoms=list(_phantoms(truth, frames, states)))
    at_checkpoints = [states[bisect_right(frames, point.frame) - 1] for point in truth.checkpoints]
    _judge_checkpoints(verdict, rules, at_checkpoints)
    return verdict


def _ranks(cards):
    return sorted(card["rank"] or "?" for card in cards)


def _judge_checkpoints(verdict, rules, states):
    """A miscount spoils the round in which it happens; after that it is drift."""
    carried = error = (0, 0)
    number, seats = -1, {}
    for point, state in zip(verdict.truth.checkpoints, states, strict=True):
        if point.what == "shuffled":
            verdict.drifts.append(error[1])
            carried = (0, 0)
        elif point.round != number:
            carried = error if rules.shuffle == "shoe" else (0, 0)
        number, shoe = point.round, state["shoe"]
        error = shoe["cards_seen"] - len(point.seen), shoe["running_count"] - point.running_count
        pairs = _paired(state, point)
        comparisons = [
            *_table(state, point, pairs),
            *_seats(pairs, seats),
            ("count error", error, carried),
            *_advice(pairs, point, rules, exact=error == (0, 0)),
        ]
        for kind, got, want in comparisons:
            if got != want:
                detail = f"{point.what}: {got}, not {want}"
                verdict.misses.append(Miss(point.round, point.frame, kind, detail, not _admits_doubt(state)))
                break
    if verdict.truth.checkpoints[-1].what != "shuffled":
        verdict.drifts.append(error[1])


def _admits_doubt(state):
    owners = [state["dealer"], *state["hands"]]
    unread = any(card["rank"] is None for owner in owners for card in owner["cards"])
    withheld = {hand["withheld"] for hand in state["hands"]}
    return unread or state["status"] != "ok" or state["led"] == "unsure" or bool(withheld & DOUBTS)


def _paired(state, point):
    """Each listed hand with the nearest true one of the same cards, lying or cleared, or with None."""
    candidates = [
        (_distance(hand, true), at, true)
        for at, hand in enumerate(state["hands"])
        for true in point.hands + point.cleared
        if _ranks(hand["cards"]) == sorted(true.cards)
    ]
    found = {}
    for _, at, true in sorted(candidates, key=lambda candidate: candidate[:2]):
        if true not in found.values():
            found.setdefault(at, true)
    return [(hand, found.get(at)) for at, hand in enumerate(state["hands"])]


def _distance(hand, true):
    corners = [corner for card in hand["cards"] for corner in card["corners"] or ()]
    return math.dist(centre(corners), true.at) if corners else math.inf


def _table(state, point, pairs):
    """A hand that was cleared may be listed or not, and a tucked hole card seen or not."""
    dealer = state["dealer"]
    listed = [hand for hand, true in pairs if true not in point.cleared]
    shown = Counter(rank for owner in (dealer, *listed) for rank in _ranks(owner["cards"]))
    dealt = Counter(point.dealer + sum((hand.cards for hand in point.hands), ()))
    yield "cards", sorted((shown - dealt).elements()), sorted((dealt - shown).elements())
    yield "dealer", _ranks(dealer["cards"]), sorted(point.dealer)
    yield "upcard", [card["rank"] for card in dealer["cards"][:1]], list(point.dealer[:1])
    yield "face down", max(dealer["face_down"], point.tucked), point.face_down
    yield (
        "hands",
        sorted(_ranks(hand["cards"]) for hand in listed),
        sorted(sorted(h.cards) for h in point.hands),
    )
    lying = [true for _, true in pairs if true in point.hands]
    swapped = [(a.cards, b.cards) for a, b in combinations(lying, 2) if a.at[0] - b.at[0] > PLAINLY_APART]
    yield "out of order", swapped, []
    for hand, true in pairs:
        if true in point.hands:
            yield "split", (true.cards, hand["split"]), (true.cards, true.seat_hands > 1)
            if true.doubled is not None:
                yield "doubled", (true.cards, hand["doubled"]), (true.cards, true.doubled)
        if true and point.what == "outcomes":
            yield "outcome", (true.cards, hand["outcome"]), (true.cards, true.outcome)
    yield "status", state["status"], "ok"


def _seats(pairs, seats):
    """Each place keeps a number of its own. `seats` holds those last seen, so that a change counts once."""
    now = [(true.seat, hand["seat"]) for hand, true in pairs if true]
    for place, number in now:
        holders = {other for other, held in seats.items() if held == number} | {place}
        yield "seat", (number, sorted(holders)), (seats.get(place, number), [place])
        for other in holders - {place}:
            del seats[other]
        seats[place] = number


def _advice(pairs, point, rules, exact):
    for hand, true in pairs:
        action = hand["advice"] and hand["advice"]["action"]
        if true and (true.doubled or true in point.cleared or len(point.dealer) > 1):
            yield "advice on a closed hand", action, None
        if true and true.to_move:
            yield "advice given", bool(action), True
            if exact:
                others = Counter(point.seen) - Counter(true.cards + point.dealer)
                best = advise(rules, true.cards, point.dealer[0], list(others.elements()), true.seat_hands)
                yield "advice", action, best.action


def _phantoms(truth, frames, states):
    starts = [dealt.first_frame for dealt in truth.rounds]
    for frame, state in zip(frames, states, strict=True):
        number = bisect_right(starts, frame) - 1
        for hand in state["hands"]:
            cards, dealer = tuple(_ranks(hand["cards"])), _ranks(state["dealer"]["cards"])
            dealt = number >= 0 and cards in truth.rounds[number].hands_ever
            if hand["advice"] and not (dealt and dealer == [truth.rounds[number].upcard]):
                yield Miss(
                    number, frame, "phantom", f"{hand['advice']['action']} on {cards} against {dealer}"
                )
