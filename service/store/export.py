"""Stored rounds as lines for people and as CSV."""

import csv
from collections.abc import Iterable, Iterator
from datetime import datetime
from typing import TextIO

from service.store.records import Record

_HAND_COLUMNS = ("round", "ended", "source", "running_count", "dealer", "seat", "cards", "doubled", "outcome")
_DECISION_COLUMNS = ("round", "ended", "source", "seat", "cards", "upcard", "best", "move", "cost")
_FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r")


def lines(record: Record) -> Iterator[str]:
    ended = datetime.fromisoformat(record["ended"]).astimezone().strftime("%Y-%m-%d %H:%M")
    source = f" ({record['source']})" if record["source"] in ("demo", "file") else ""
    yield f"Round {record['id']}  {ended}{source}  dealer {_cards(record['dealer'])}"
    for hand in record["hands"]:
        doubled = ", doubled" if hand["doubled"] else ""
        yield f"  seat {hand['seat']}: {_cards(hand['cards'])}{doubled}: {hand['outcome']}"
    for decision in record["decisions"]:
        if decision["cost"]:
            yield (
                f"  seat {decision['seat']} chose {decision['move']} on {_cards(decision['cards'])}; "
                f"{decision['best']} was better by {decision['cost']:.3f} bets"
            )


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def summary(records: list[Record]) -> str:
    costs = [made["cost"] for record in records for made in record["decisions"] if made["cost"] is not None]
    rounds = counted(len(records), "round")
    if not costs:
        return rounds
    return (
        f"{rounds}; {costs.count(0)} of {len(costs)} moves were the best; mistakes cost {sum(costs):.3f} bets"
    )


def write_csv(records: Iterable[Record], out: TextIO, decisions: bool) -> None:
    """One row for each hand, or for each decision."""
    columns, key = (_DECISION_COLUMNS, "decisions") if decisions else (_HAND_COLUMNS, "hands")
    writer = csv.writer(out)
    writer.writerow(columns)
    for record in records:
        for item in record[key]:
            row = record | item | {"round": record["id"]}
            writer.writerow(_cell(row[column]) for column in columns)


def _cards(ranks: list[str | None]) -> str:
    return " ".join(rank or "?" for rank in ranks)


def _cell(value: object) -> object:
    if isinstance(value, list):
        # Not spaces, commas or dashes: spreadsheets turn "10 6" and "10-6" into dates, "10,6" into a number.
        value = "|".join(rank or "?" for rank in value)
    if isinstance(value, bool):
        return str(value).lower()
    return f"'{value}" if isinstance(value, str) and value.startswith(_FORMULA_STARTS) else value
