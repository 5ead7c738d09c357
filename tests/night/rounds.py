"""Stored rounds, written out as the first release stored them unless a test adds more."""

from datetime import UTC, datetime, timedelta

from service.store.database import Database

EVENING = datetime(2026, 3, 6, 20, 0, tzinfo=UTC)


def ranks(cards):
    return [None if rank == "?" else rank for rank in cards.split()]


def hand(seat, cards, outcome=None, doubled=False):
    return {"seat": seat, "cards": ranks(cards), "doubled": doubled, "outcome": outcome}


def decision(seat, cards, upcard, move, **ev):
    cost = max(ev.values()) - ev[move] if move else None
    best = max(ev, key=ev.get)
    return {
        "seat": seat,
        "cards": ranks(cards),
        "upcard": upcard,
        "best": best,
        "ev": ev,
        "move": move,
        "cost": cost,
    }


def played(dealer, *hands, hours=0.0, start=EVENING, **more):
    ended = (start + timedelta(hours=hours)).isoformat(timespec="seconds")
    usual = {"source": "webcam", "void": False, "running_count": 0, "decisions": []}
    return {"ended": ended, "dealer": ranks(dealer), "hands": list(hands), **usual, **more}


def won(seat=1, **more):
    return played("9 8", hand(seat, "K Q", "win"), **more)


def lost(seat=1, **more):
    return played("9 K", hand(seat, "K 8", "lose"), **more)


def store(home, *records):
    database = Database(home)
    database.write(list(records), "other", {})
    return database


def nets(totals):
    return {player["name"] or player["seat"]: player["net"] for player in totals["players"]}
