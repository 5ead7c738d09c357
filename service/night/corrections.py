"""A person's correction to a finished round. The outcomes and the moves are worked out again from it."""

from collections.abc import Iterable
from itertools import chain, pairwise, takewhile

from device.errors import BadInput
from service.blackjack.counting import running_count
from service.blackjack.hands import outcome
from service.blackjack.rules import Rules
from service.night.moves import judged
from service.night.results import described, hands_by_seat, rules_of
from service.store.records import Record
from service.table.legality import Cards, drew_too_many

_CORRECTABLE = ("void", "counted", "dealer", "dealer_seat", "hands", "decisions")
_OF_A_HAND = ("seat", "cards", "doubled", "told")


def corrected(record: Record, changes: Record, house: Rules, earlier: Iterable[Record] = ()) -> Record:
    """`changes` has any of `void`, `counted`, `dealer`, `dealer_seat` and `hands`, each already checked.

    `earlier` is the table's rounds before this one, newest first.
    """
    was, rules = described(record, house), rules_of(record, house)
    now = was | changes
    if not now["void"] and not changes.get("counted", True):
        raise BadInput("only a void round's cards can be left out of the count")
    hands = [{key: hand[key] for key in _OF_A_HAND} for hand in now["hands"]]
    for hand in hands:
        hand["outcome"] = "void" if now["void"] else hand["told"] or _by_the_cards(hand, now, rules)
    # Kept, so that a correction that is itself corrected loses none of the advice.
    seen = record.get("as_seen") or {key: record[key] for key in ("dealer", "hands", "decisions")}
    parts = {
        "void": now["void"],
        "counted": now["counted"] or not now["void"],
        "dealer": now["dealer"],
        "dealer_seat": now["dealer_seat"],
        "hands": hands,
    }
    parts["decisions"] = list(judged(parts, seen, rules, _dealt_before(record, earlier)))
    return _revised(record | {"as_seen": seen}, parts)


def taken_back(record: Record, earlier: Record) -> Record:
    """The round as it was before a correction, but with any name that it has been given since."""
    whole = {"counted": True, "dealer_seat": None} | earlier
    return _revised(record, {key: whole[key] for key in _CORRECTABLE})


def counted_cards(record: Record) -> Cards:
    cards = record["dealer"] + [rank for hand in record["hands"] for rank in hand["cards"]]
    return cards if record.get("counted", True) else []


def recounted(old: Record, new: Record, later: Iterable[Record]) -> list[Record]:
    """The corrected round, and those of the same shoe after it if their running counts change with it."""
    change = _hi_lo(counted_cards(new)) - _hi_lo(counted_cards(old))
    same_shoe = takewhile(lambda record: not record.get("new_shoe", True), later if change else ())
    return [
        record
        if record["running_count"] is None
        else record | {"running_count": record["running_count"] + change}
        for record in (new, *same_shoe)
    ]


def _dealt_before(record: Record, earlier: Iterable[Record]) -> Cards:
    """The cards of the same shoe's earlier rounds."""
    cards: Cards = []
    for later, before in pairwise(chain([record], earlier)):
        if later.get("new_shoe", True):
            break
        cards += counted_cards(before)
    return cards


def _revised(record: Record, parts: Record) -> Record:
    return record | parts | {"revision": record.get("revision", 0) + 1}


def _hi_lo(cards: Cards) -> int:
    return running_count(filter(None, cards))


def _by_the_cards(hand: Record, round_: Record, rules: Rules) -> str:
    """As on the table, a hand that the cards do not settle is void."""
    dealer = [] if None in round_["dealer"] else round_["dealer"]
    if None in hand["cards"] or drew_too_many(round_["dealer"], [each["cards"] for each in round_["hands"]]):
        return "void"
    return outcome(rules, hand["cards"], dealer, hands_by_seat(round_["hands"])[hand["seat"]]) or "void"
