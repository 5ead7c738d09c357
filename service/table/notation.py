"""A table on one line, for people, logs and tests: `9 # | 1: A 7 = hit | 2: K ? = unread`."""

from service.table.state import CardState, TableState


def one_line(state: TableState) -> str:
    dealer = _ranks(state["dealer"]["cards"]) + ["#"] * state["dealer"]["face_down"]
    parts = [" ".join(dealer) or "-"]
    for hand in state["hands"]:
        note = hand["outcome"] or (hand["advice"] and hand["advice"]["action"]) or hand["withheld"]
        words = [f"{hand['seat']}:", *_ranks(hand["cards"])]
        parts.append(" ".join(words + ["x2"] * hand["doubled"] + (["=", note] if note else [])))
    return " | ".join(parts)


def _ranks(cards: list[CardState]) -> list[str]:
    return [card["rank"] or "?" for card in cards]
