"""Rounds and totals, as the API describes them, in lines for people and as CSV."""

import csv
import re
import unicodedata
from collections.abc import Iterable, Iterator
from datetime import datetime
from typing import TextIO

from service.store.records import Record

_HAND_COLUMNS = (
    *("round", "ended", "source", "running_count", "dealer", "seat", "cards", "doubled", "outcome"),
    *("name", "total", "net", "stake", "dealer_seat", "dealer_name", "dealer_total"),
)
_DECISION_COLUMNS = ("round", "ended", "source", "seat", "cards", "upcard", "best", "move", "cost", "name")
_PLAYER_COLUMNS = ("seat", "name", "net", "chips", "hands", "dealt", "moves", "best_moves", "mistakes_cost")
_NAME_COLUMNS = ("name", "dealer_name")
_FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r")
# Where the comma is the decimal mark, a spreadsheet begins a new cell at each semicolon.
_FORMULA_INSIDE = re.compile(r';(?=[\s"]*[=+\-@])')
_MONTHS = "jan|ene|feb|mar|apr|abr|may|jun|jul|aug|ago|sep|oct|nov|dec|dic"
_READS_AS_A_VALUE = re.compile(
    rf"[\d.,($€£#'].*|true|false|verdadero|falso|(?:{_MONTHS})[a-z]*[ ./-]*\d[\d ,./-]*", re.IGNORECASE
)


def lines(record: Record) -> Iterator[str]:
    dealer = (
        f"dealer ({_who(record['dealer_seat'], record['dealer_name'])})"
        if record["dealer_seat"]
        else "dealer"
    )
    notes = source_note(record["source"]) + " (corrected)" * bool(record["revision"])
    yield f"Round {record['id']}  {_local(record['ended'])}{notes}  {dealer} {_cards(record['dealer'])}"
    for hand in record["hands"]:
        marks = "".join(f", {mark}" for mark in ("doubled", "bust", "charlie") if hand[mark])
        yield f"  {_who(hand['seat'], hand['name'])}: {_cards(hand['cards'])}{marks}: {hand['outcome']}"
    for made in record["decisions"]:
        if made["cost"]:
            yield (
                f"  {_who(made['seat'], made['name'])} chose {made['move']} on {_cards(made['cards'])}; "
                f"{made['best']} was better by {made['cost']:.3f} bets"
            )


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def source_note(source: str) -> str:
    return f" ({source})" if source in ("demo", "file") else ""


def summary(records: list[Record]) -> str:
    costs = [made["cost"] for record in records for made in record["decisions"] if made["cost"] is not None]
    rounds = counted(len(records), "round")
    if not costs:
        return rounds
    return (
        f"{rounds}; {costs.count(0)} of {len(costs)} moves were the best; mistakes cost {sum(costs):.3f} bets"
    )


def totals_lines(totals: Record) -> Iterator[str]:
    """Names come last, so that wide letters and emoji cannot push the figures out of line."""
    when = f"{_local(totals['began'])} to {_local(totals['ended'])}"
    yield f"{counted(totals['rounds'], 'round')}{source_note(totals['table'])}, {when}"
    rows: list[tuple[str, ...]] = [("Bets", "Chips", "Hands", "Best moves", "Mistakes cost", "Player")]
    for player in totals["players"]:
        share = "-" if player["best_share"] is None else f"{player['best_share']:.0%}"
        play = (str(player["hands"]), share, f"{player['mistakes_cost']:.2f}")
        rows.append((*_winnings(player), *play, _who(player["seat"], player["name"])))
    if totals["house"]:
        rows.append((*_winnings(totals["house"]), "", "", "", "the dealer"))
    if all(row[1] == "-" for row in rows[1:]):
        rows = [(row[0], *row[2:]) for row in rows]
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    for *figures, who in rows:
        yield "  ".join([*map(str.rjust, figures, widths), who])
    if totals["unsettled"]:
        yield f"Left out: {counted(totals['unsettled'], 'hand')} that the cards did not settle."


def write_csv(records: Iterable[Record], out: TextIO, decisions: bool) -> None:
    """One row for each hand, or for each decision."""
    columns, key = (_DECISION_COLUMNS, "decisions") if decisions else (_HAND_COLUMNS, "hands")
    _write(
        columns, (record | item | {"round": record["id"]} for record in records for item in record[key]), out
    )


def write_totals_csv(totals: Record, out: TextIO) -> None:
    _write(_PLAYER_COLUMNS, totals["players"], out)


def _write(columns: tuple[str, ...], rows: Iterable[Record], out: TextIO) -> None:
    writer = csv.writer(out)
    writer.writerow(columns)
    for row in rows:
        writer.writerow(_cell(row[column], column in _NAME_COLUMNS) for column in columns)


def _local(ended: str) -> str:
    return datetime.fromisoformat(ended).astimezone().strftime("%Y-%m-%d %H:%M")


def _who(seat: int, name: str | None) -> str:
    return f"{name}, seat {seat}" if name else f"seat {seat}"


def _winnings(account: Record) -> tuple[str, str]:
    return _signed(account["net"]), "-" if account["chips"] is None else _signed(account["chips"])


def _signed(amount: float) -> str:
    return f"{amount:+.2f}".rstrip("0").rstrip(".") if amount else "0"


def _cards(ranks: list[str | None]) -> str:
    return " ".join(rank or "?" for rank in ranks)


def _cell(value: object, is_name: bool) -> object:
    if isinstance(value, list):
        # Not spaces, commas or dashes: spreadsheets turn "10 6" and "10-6" into dates, "10,6" into a number.
        value = "|".join(rank or "?" for rank in value)
    if isinstance(value, bool):
        return str(value).lower()
    if not isinstance(value, str):
        return value
    plain = unicodedata.normalize("NFKC", value)  # some spreadsheets take a full-width = for a formula too
    needs_mark = plain.startswith(_FORMULA_STARTS) or (is_name and _READS_AS_A_VALUE.fullmatch(plain))
    return "'" * bool(needs_mark) + _FORMULA_INSIDE.sub(";'", value)
