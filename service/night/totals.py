"""Who won: each player's totals over a night, or over every round since some moment."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field
from datetime import UTC, datetime
from itertools import accumulate

from service.blackjack.rules import Rules
from service.night.nights import Night, is_long_pause
from service.night.results import is_settled, name_at, net_of, rules_of, stake_at
from service.store.records import Record
from service.store.selection import LAST_ID, Rounds, Selection, ended_at

_MOST_POINTS = 200  # in a player's course
_NO_COST = 1e-9
_DIGITS = 6  # enough for any payout, and it hides the noise of adding floats


@dataclass
class _Account:
    # These four are of the player's latest round. A dealer who has no seat has none of them.
    seat: int | None = None
    name: str | None = None
    stake: float | None = None
    last_round: int | None = None
    gains: dict[int, float] = field(default_factory=lambda: defaultdict(float))  # by the round's id
    chips: float | None = None
    hands: int = 0
    dealt: int = 0
    costs: list[float] = field(default_factory=list)

    def book(self, round_id: int, bets: float, stake: float | None) -> None:
        self.gains[round_id] += bets
        if stake:
            self.chips = (self.chips or 0.0) + bets * stake

    def result(self) -> Record:
        chips = None if self.chips is None else _tidy(self.chips)
        return {"net": _tidy(sum(self.gains.values())), "chips": chips}


class _Books:
    """Takes rounds newest first. A name is one player at whichever seat; a seat with no name is one too."""

    def __init__(self, house: Rules, seat: int | None) -> None:
        self._house, self._seat = house, seat
        self.players: dict[str | int, _Account] = {}
        self.bank = _Account()
        self.ended: dict[int, str] = {}  # by the round's id
        self.unsettled = 0

    def enter(self, record: Record) -> None:
        if record["void"]:
            return
        round_id, rules, dealer_seat = record["id"], rules_of(record, self._house), record.get("dealer_seat")
        self.ended[round_id] = record["ended"]
        dealer = self._account(record, dealer_seat) if dealer_seat else self.bank
        dealer.dealt += 1
        for hand in record["hands"]:
            player, stake = self._account(record, hand["seat"]), stake_at(record, hand["seat"])
            if is_settled(hand):
                player.hands += 1
                player.book(round_id, net := net_of(hand, rules), stake)
                dealer.book(round_id, -net, stake)
            elif not hand.get("told") and self._seat in (None, dealer_seat, hand["seat"]):
                self.unsettled += 1
        for made in record["decisions"]:
            if made["cost"] is not None:
                self._account(record, made["seat"]).costs.append(made["cost"])

    def _account(self, record: Record, seat: int) -> _Account:
        if self._seat not in (None, seat):
            return _Account()  # a throwaway, since another seat was asked for
        name = name_at(record, seat)
        latest = _Account(seat, name, stake_at(record, seat), record["id"])
        return self.players.setdefault(name.casefold() if name else seat, latest)


def totals(rounds: Rounds, selection: Selection, house: Rules) -> Record:
    """Of the latest night in the selection, unless it has a `since`."""
    night = Night(rounds, selection.table, selection.before)
    records = rounds.scan(selection) if selection.since else filter(selection.takes, night)
    sums = add_up(records, house, selection.seat)
    paused = bool(sums["ended"]) and is_long_pause(ended_at(sums), datetime.now(UTC))
    return {
        "table": selection.table,
        **sums,
        "over": paused or selection.before < LAST_ID,
        "earlier": night.previous["id"] + 1 if night.previous else None,
        "begun_by_tap": night.begun_by_tap,
    }


def add_up(newest_first: Iterable[Record], house: Rules, seat: int | None = None) -> Record:
    books = _Books(house, seat)
    for record in newest_first:
        books.enter(record)
    ids = sorted(books.ended)
    steps = min(len(ids), _MOST_POINTS)
    marks = [step * len(ids) // max(1, steps) for step in range(steps + 1)]
    players = [_standing(account, ids, marks) for account in books.players.values()]
    measure = "chips" if all(player["chips"] is not None for player in players) else "net"
    return {
        "began": books.ended[ids[0]] if ids else None,
        "ended": books.ended[ids[-1]] if ids else None,
        "rounds": len(ids),
        "unsettled": books.unsettled,
        "players": sorted(players, key=lambda player: (-player[measure], player["seat"])),
        "house": books.bank.result() if books.bank.dealt and seat is None else None,
        "course_rounds": marks,
    }


def _standing(account: _Account, ids: list[int], marks: list[int]) -> Record:
    running = list(accumulate((account.gains.get(round_id, 0.0) for round_id in ids), initial=0.0))
    moves, best = len(account.costs), sum(cost < _NO_COST for cost in account.costs)
    return {
        "seat": account.seat,
        "name": account.name,
        "stake": account.stake,
        "last_round": account.last_round,
        **account.result(),
        "hands": account.hands,
        "dealt": account.dealt,
        "moves": moves,
        "best_moves": best,
        "best_share": best / moves if moves else None,
        "mistakes_cost": _tidy(sum(account.costs)),
        "course": [_tidy(running[mark]) for mark in marks],
    }


def _tidy(number: float) -> float:
    return round(number, _DIGITS) + 0.0  # adding zero turns -0.0 into 0.0
