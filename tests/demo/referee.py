"""Runs a demo game through the real pipeline, and compares what it said with what was dealt."""

from bisect import bisect_right
from collections import Counter
from contextlib import suppress
from dataclasses import dataclass, field

from device.camera.base import EndOfVideo
from device.vision.reader import Reader
from service.blackjack.solver import advise
from service.demo.camera import DemoCamera
from service.demo.truth import Truth
from service.pipeline import Pipeline
from service.settings.schema import Settings
from service.table.commands import Shuffle


@dataclass(frozen=True)
class Miss:
    round: int
    frame: int
    kind: str
    detail: str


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


def follow(rules, plan, *, seats, seed, size=(1280, 720), fps=15):
    """The pipeline gets the pixels, and a press of the shuffle button when the dealer shuffles."""
    pipeline = Pipeline(Settings(rules=rules), Reader())
    options = {"seed": seed, "size": size, "fps": fps, "seats": seats, "plan": plan}
    camera = DemoCamera(rules, live=False, on_shuffle=lambda: pipeline.table.command(Shuffle()), **options)
    verdict, frames, states = Verdict(camera.truth), [], []
    with suppress(EndOfVideo):
        while True:
            frame = camera.read()
            state = pipeline.step(frame)
            verdict.rounds_closed += len(pipeline.table.take_closed_rounds())
            if not states or state is not states[-1]:
                frames.append(frame.number)
                states.append(state)
    at_checkpoints = [states[bisect_right(frames, point.frame) - 1] for point in camera.truth.checkpoints]
    _judge_checkpoints(verdict, rules, at_checkpoints)
    verdict.phantoms = list(_phantoms(camera.truth, frames, states))
    return verdict


def _ranks(cards):
    return sorted(card["rank"] or "?" for card in cards)


def _judge_checkpoints(verdict, rules, states):
    """A miscount spoils the round in which it happens; after that it is drift."""
    carried = error = (0, 0)
    number = -1
    for point, state in zip(verdict.truth.checkpoints, states, strict=True):
        if point.what == "shuffled":
            verdict.drifts.append(error[1])
            carried = (0, 0)
        elif point.round != number:
            carried = error if rules.shuffle == "shoe" else (0, 0)
        number, shoe = point.round, state["shoe"]
        error = shoe["cards_seen"] - len(point.seen), shoe["running_count"] - point.running_count
        comparisons = [
            *_table(state, point),
            ("count error", error, carried),
            *_advice(state, point, rules, exact=error == (0, 0)),
        ]
        for kind, got, want in comparisons:
            if got != want:
                verdict.misses.append(
                    Miss(point.round, point.frame, kind, f"{point.what}: {got}, not {want}")
                )
                break
    if verdict.truth.checkpoints[-1].what != "shuffled":
        verdict.drifts.append(error[1])


def _table(state, point):
    dealer, hands = state["dealer"], state["hands"]
    shown = Counter(rank for owner in (dealer, *hands) for rank in _ranks(owner["cards"]))
    dealt = Counter(point.dealer + sum((hand.cards for hand in point.hands), ()))
    yield "cards", sorted((shown - dealt).elements()), sorted((dealt - shown).elements())
    yield "dealer", _ranks(dealer["cards"]), sorted(point.dealer)
    yield "upcard", [card["rank"] for card in dealer["cards"][:1]], list(point.dealer[:1])
    yield "face down", dealer["face_down"], point.face_down
    yield "hands", [_ranks(hand["cards"]) for hand in hands], [sorted(hand.cards) for hand in point.hands]
    yield "split", [hand["split"] for hand in hands], [hand.seat_hands > 1 for hand in point.hands]
    yield "doubled", [hand["doubled"] for hand in hands], [hand.doubled for hand in point.hands]
    if point.what == "outcomes":
        yield "outcomes", [hand["outcome"] for hand in hands], [hand.outcome for hand in point.hands]
    yield "status", state["status"], "ok"


def _advice(state, point, rules, exact):
    for hand, true in zip(state["hands"], point.hands, strict=False):
        if true.to_move:
            action = hand["advice"] and hand["advice"]["action"]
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
