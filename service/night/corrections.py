"""A person's correction to a finished round. The outcomes and the moves are worked out again from it."""

from collections.abc import Iterable, Iterator
from itertools import takewhile

from device.errors import BadInput
from service.blackjack.hands import HI_LO, VALUES, is_natural, outcome
from service.blackjack.rules import Rules
from service.night.results import described, hands_by_seat, rules_of
from service.store.records import Record
from service.table.legality import Cards, drew_too_many

_CORRECTABLE = ("void", "counted", "dealer", "dealer_seat", "hands", "decisions")
_OF_A_HAND = ("seat", "cards", "doubled", "told")


def corrected(record: Record, changes: Record, house: Rules) -> Record:
    """`changes` has any of `void`, `counted`, `dealer`, `dealer_seat` and `hands`, each already checked."""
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
        "decisions": [
            made | {"move": None, "cost": None} if now["void"] else made
            for made in _decisions(seen, now["dealer"], hands, rules)
        ],
    }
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


def _revised(record: Record, parts: Record) -> Record:
    return record | parts | {"revision": record.get("revision", 0) + 1}


def _hi_lo(cards: Cards) -> int:
    return sum(HI_LO[rank] for rank in cards if rank)


def _by_the_cards(hand: Record, round_: Record, rules: Rules) -> str:
    """As on the table, a hand that the cards do not settle is void."""
    dealer = [] if None in round_["dealer"] else round_["dealer"]
    if None in hand["cards"] or drew_too_many(round_["dealer"], [each["cards"] for each in round_["hands"]]):
        return "void"
    return outcome(rules, hand["cards"], dealer, hands_by_seat(round_["hands"])[hand["seat"]]) or "void"


def _decisions(seen: Record, dealer: Cards, hands: list[Record], rules: Rules) -> Iterator[Record]:
    """Advice that was given for other cards says nothing about the real ones, so it is dropped."""
    places = [(hand["seat"], hand["cards"][:2]) for hand in seen["hands"]]
    moved = [hand for hand in hands if (hand["seat"], hand["cards"][:2]) not in places]
    for made in seen["decisions"]:
        if not _same_values([made["upcard"]], dealer[:1]):
            continue
        own = [hand for hand in hands if hand["seat"] == made["seat"]]
        if moves := _moves(made, own, dealer, rules) or _moves(made, moved, dealer, rules):
            # Split hands can begin alike, and only the move that was seen then tells them apart.
            seat, move = next((pair for pair in moves if pair[1] == made["move"]), moves[0])
            cost = max(made["ev"].values()) - made["ev"][move] if move in made["ev"] else None
            yield made | {"seat": seat, "move": move, "cost": cost}


def _moves(made: Record, hands: list[Record], dealer: Cards, rules: Rules) -> list[tuple[int, str | None]]:
    """The seat and the move of each hand that may be the one that was advised."""
    held = made["cards"]
    if made["move"] == "split":
        halves = [hand for hand in hands if _same_values(held[:1], hand["cards"][:1])]
        if len(halves) > 1:
            return [(halves[0]["seat"], "split")]
    return [
        (hand["seat"], _move(made, hand, dealer, rules))
        for hand in hands
        if _same_values(held, hand["cards"][: len(held)]) and not (hand["doubled"] and len(held) > 2)
    ]


def _move(made: Record, hand: Record, dealer: Cards, rules: Rules) -> str | None:
    held = len(made["cards"])
    if held == 2 and hand["doubled"]:
        return "double"
    if len(hand["cards"]) > held:
        return "hit"
    if hand["told"] == "surrender":
        return "surrender"
    ended_by_peek = rules.peek and is_natural([rank for rank in dealer if rank])
    return "stand" if not ended_by_peek and (len(dealer) > 1 or made["move"] == "stand") else None


def _same_values(first: Cards, second: Cards) -> bool:
    return [VALUES.get(rank or "") for rank in first] == [VALUES.get(rank or "") for rank in second]
