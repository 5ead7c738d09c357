"""What a stored round paid. Results are in first bets."""

from collections import Counter
from dataclasses import replace

from service.blackjack.hands import is_charlie, payout, total
from service.blackjack.rules import Rules
from service.store.records import ROUND_RULES, Record


def rules_of(record: Record, house: Rules) -> Rules:
    """The first release stored no rules. Its rounds take the house's, less those that it did not have."""
    stored = record.get("rules", {"charlie": 0, "dealer_wins_ties": False, "hit_split_aces": False})
    return replace(house, **{key: stored[key] for key in ROUND_RULES if key in stored})


def net_of(hand: Record, rules: Rules) -> float:
    doubled = hand["doubled"] and hand["outcome"] not in ("blackjack", "surrender")
    return payout(rules, hand["outcome"]) * (2 if doubled else 1)


def is_settled(hand: Record) -> bool:
    return hand["outcome"] not in (None, "void")


def name_at(record: Record, seat: int | None) -> str | None:
    return dict(enumerate(record.get("names", ()), start=1)).get(seat or 0) or None


def stake_at(record: Record, seat: int) -> float | None:
    return dict(enumerate(record.get("stakes", ()), start=1)).get(seat) or None


def hands_by_seat(hands: list[Record]) -> Counter[int]:
    return Counter(hand["seat"] for hand in hands)


def points_of(cards: list[str | None]) -> int | None:
    """None while a card is unread."""
    ranks = [rank for rank in cards if rank]
    return total(ranks)[0] if len(ranks) == len(cards) > 0 else None


def described(record: Record, house: Rules, seat: int | None = None) -> Record:
    """As the API and the exports give a round. With a `seat`, only the hands that it played or dealt."""
    rules, dealer_seat = rules_of(record, house), record.get("dealer_seat")
    dealer_total = points_of(record["dealer"])
    hands = [hand for hand in record["hands"] if seat in (None, dealer_seat, hand["seat"])]
    return {
        **{key: record[key] for key in ("id", "ended", "source", "void", "dealer", "running_count")},
        "counted": record.get("counted", True),
        "revision": record.get("revision", 0),
        "names": record.get("names", []),
        "dealer_seat": dealer_seat,
        "dealer_name": name_at(record, dealer_seat),
        "dealer_total": dealer_total,
        "dealer_bust": (dealer_total or 0) > 21,
        "hands": [_described_hand(hand, record, rules) for hand in hands],
        "decisions": [
            made | {"name": name_at(record, made["seat"])}
            for made in record["decisions"]
            if seat in (None, made["seat"])
        ],
    }


def _described_hand(hand: Record, record: Record, rules: Rules) -> Record:
    points = points_of(hand["cards"])
    charlie = points is not None and is_charlie(rules, hand["cards"])
    return hand | {
        # The cards cannot show a surrender, so it stands like a result that a person gave.
        "told": hand.get("told", "surrender" if hand["outcome"] == "surrender" else None),
        "name": name_at(record, hand["seat"]),
        "total": points,
        "bust": (points or 0) > 21 and not charlie,
        "charlie": charlie,
        "net": net_of(hand, rules),
        "stake": stake_at(record, hand["seat"]),
    }
