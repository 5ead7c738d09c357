"""Which hands get advice, and why the others do not. Wrong advice is worse than none."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field

from device.errors import BadInput
from service.blackjack.solver import insurance
from service.settings.schema import Settings
from service.table.counsel.advisor import Advisor, Answers, NextRound, TableQuestion
from service.table.follow import neighbours
from service.table.follow.follower import Follower
from service.table.legality import hint_if_impossible
from service.table.lifecycle import is_decided, is_swept, may_go_on_unseen
from service.table.model import WITHIN_REACH, Hand, Round
from service.table.shoe import Shoe
from service.table.state import AdviceState, InsuranceState
from service.table.turns import active_hand, led_seat, may_have_decision

BLOCKED_AFTER = 10.0  # seconds


@dataclass
class Counsel:
    status: str = "ok"
    hint: str | None = None
    advice: dict[Hand, AdviceState] = field(default_factory=dict)
    withheld: dict[Hand, str] = field(default_factory=dict)
    insurance: InsuranceState | None = None
    edge: float | None = None
    answers: Answers = field(default_factory=dict)


def consult(
    follower: Follower,
    shoe: Shoe,
    advisor: Advisor,
    fault: str | None,
    now: float,
    also: Iterable[TableQuestion] = (),
) -> Counsel:
    """`fault` is what keeps frames from coming, if anything does. `also` waits for the open decisions."""
    round_, settings, scene = follower.round, follower.settings, follower.scene
    hint = hint_if_impossible(round_, settings.table)
    troubles = {
        "dark": scene and scene.dark,
        "focusing": scene and scene.blurred,
        "impossible-table": hint,
        "cluttered": scene and scene.cluttered,
        "impossible-shoe": shoe.impossible_rank(round_, settings.rules),
    }
    trouble = fault or next((name for name, found in troubles.items() if found), None)
    counsel, seen = Counsel(hint=hint), [rank for rank in shoe.seen(round_) if rank]
    first_seat, questions = led_seat(round_, settings), {}
    deciding = [hand for hand in round_.hands if hand.lying and may_have_decision(round_, hand, settings)]
    for hand in sorted(
        deciding, key=lambda h: (h.seat != first_seat, h is not active_hand(round_, h.seat, settings))
    ):
        if reason := trouble or _doubt_about(follower, hand, now):
            counsel.withheld[hand] = reason
        else:
            questions[hand] = _question(follower, hand, seen)
    counsel.withheld |= {
        hand: "unclear" for hand in round_.hands if _outcome_is_in_doubt(follower, hand, now)
    }
    answers = counsel.answers = advisor.ask([*questions.values(), *also])
    for hand, question in questions.items():
        answer = answers.get(question, "thinking")
        if isinstance(answer, str):
            counsel.withheld[hand], trouble = answer, trouble if answer == "thinking" else answer
        else:
            counsel.advice[hand] = answer
    is_blocked = any(_is_blocked(holder, now) for holder in round_.holders)
    counsel.status = trouble or ("blocked" if is_blocked or _nothing_can_be_placed(follower) else "ok")
    counsel.insurance = None if trouble else _insurance(follower, seen, now)
    known = not trouble and shoe.confirmed and _edge_is_due(round_, settings)
    counsel.edge = advisor.edge(NextRound(settings.rules, tuple(sorted(seen))) if known else None)
    return counsel


def _edge_is_due(round_: Round, settings: Settings) -> bool:
    """No more cards will be shown before the next bet, and the edge is worth knowing and may be shown."""
    rules = settings.rules
    between_rounds = not any(round_.seen()) or is_decided(round_, rules) or is_swept(round_)
    return between_rounds and rules.shuffle == "shoe" and not settings.table.practice


def _doubt_about(follower: Follower, hand: Hand, now: float) -> str | None:
    round_ = follower.round
    dealer = round_.dealer
    if hand.ranks is None or dealer.ranks is None or hand.backs:
        return "unread"
    if not dealer.lying:
        return "no-upcard"
    if follower.scene is None:
        return "thinking"
    if _is_blocked(hand, now) or _is_blocked(dealer, now):
        return "blocked"
    card_is_pending = any(
        holder.gap_to(tracked.corners) < WITHIN_REACH or not any(card.watched for card in holder.cards)
        for tracked in follower.arrivals.waiting
        for holder in (hand, dealer)
    )
    has_a_stray = hand.is_contested or neighbours.may_own_a_stray(round_, follower.seats, hand, now)
    is_unclear = card_is_pending or has_a_stray or not hand.is_whole or _dealer_is_in_doubt(follower)
    return "unclear" if is_unclear else None


def _dealer_is_in_doubt(follower: Follower) -> bool:
    """If a hand began over the dealer's line, the picture may be askew, and a lone card the real upcard."""
    return bool(neighbours.lone_hands(follower.round) and follower.seats.hands_over_the_line(follower.round))


def _outcome_is_in_doubt(follower: Follower, hand: Hand, now: float) -> bool:
    """One more card could change it, and a stray may be that card."""
    round_ = follower.round
    outcome = round_.outcome_of(hand, follower.settings.rules)
    if outcome in (None, "void", "surrender") or hand.is_bust or not hand.located:
        return False
    return (
        hand.is_contested
        or _dealer_is_in_doubt(follower)
        or (outcome != "blackjack" and neighbours.may_own_a_stray(round_, follower.seats, hand, now))
    )


def _is_blocked(holder: Hand, now: float) -> bool:
    return any(
        card.hidden_since is not None and now - card.hidden_since > BLOCKED_AFTER for card in holder.lying
    )


def _nothing_can_be_placed(follower: Follower) -> bool:
    """The table would look empty, although a card is in view."""
    in_view = any(one.hidden_since is None for one in follower.arrivals.waiting)
    return in_view and may_go_on_unseen(follower.round, follower.settings.rules)


def _question(follower: Follower, hand: Hand, seen: list[str]) -> TableQuestion:
    round_ = follower.round
    assert hand.ranks and round_.dealer.ranks
    upcard = round_.dealer.ranks[0]
    others = tuple(sorted((Counter(seen) - Counter([*hand.ranks, upcard])).elements()))
    return TableQuestion(
        follower.settings.rules, tuple(hand.ranks), upcard, others, len(round_.family_of(hand))
    )


def _insurance(follower: Follower, seen: list[str], now: float) -> InsuranceState | None:
    """On offer from a hand's second card until anyone plays."""
    round_ = follower.round
    played = any(
        len(hand.cards) > 2 or round_.is_split(hand) or hand.doubled_face_down for hand in round_.hands
    )
    if round_.dealer.ranks != ["A"] or round_.void or played:
        return None
    if not any(len(hand.lying) == 2 and not _doubt_about(follower, hand, now) for hand in round_.hands):
        return None
    try:
        bet = insurance(follower.settings.rules, seen)
    except BadInput:
        return None
    return {"take": bet.take, "ev": bet.ev}
