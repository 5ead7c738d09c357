"""Cards and the logo, as lines of text."""

from collections.abc import Sequence
from itertools import zip_longest

from rich.text import Text

from service.blackjack.deck import Card
from service.game.look import Look

LARGE, SMALL, INLINE = 5, 3, 1  # a card's height in lines

LOGO = r"""
 _   _                         _
| | | |_ __   ___ __ _ _ __ __| |
| | | | '_ \ / __/ _` | '__/ _` |
| |_| | |_) | (_| (_| | | | (_| |
 \___/| .__/ \___\__,_|_|  \__,_|
      |_|     B L A C K J A C K
""".strip("\n")

_SYMBOLS = {"S": "♠", "H": "♥", "D": "♦", "C": "♣"}
_ASCII_LINES = str.maketrans("╭╮╰╯─│░", "++++-|#")
_BACK = "bright_white on blue"
_CORNER = 4  # the columns of a covered card that still show


def draw_cards(cards: Sequence[Card | None], height: int, width: int, look: Look) -> list[Text]:
    """A row of cards, None for one face down. They overlap, and then shrink, to fit the width."""
    if height == INLINE or not cards:
        return _inline(cards, width, look)
    faces = [_face(card, height, look) for card in cards]
    whole = len(faces[0][0])
    if (whole + 1) * len(cards) - 1 <= width:
        return [Text(" ").join(row) for row in zip(*faces, strict=True)]
    if _CORNER * (len(cards) - 1) + whole > width:
        return _inline(cards, width, look)
    return [
        Text().join([*(part[:_CORNER] for part in row[:-1]), row[-1]]) for row in zip(*faces, strict=True)
    ]


def side_by_side(blocks: Sequence[Sequence[Text]], column: int) -> list[Text]:
    """Each block starts `column` characters after the one before."""
    return [
        Text().join(part + " " * (column - part.cell_len) for part in row[:-1]) + row[-1]
        for row in zip_longest(*blocks, fillvalue=Text())
    ]


def card_name(card: Card, look: Look) -> str:
    return card.rank + (_SYMBOLS[card.suit] if look.unicode else card.suit.lower())


def _style(card: Card | None) -> str:
    if card is None:
        return _BACK
    return "red3 on bright_white" if card.suit in "HD" else "grey0 on bright_white"


def _face(card: Card | None, height: int, look: Look) -> list[Text]:
    inside = 5 if height == LARGE else 3
    if card is None:
        middle = ["░" * inside] * (height - 2)
    else:
        name = card_name(card, look)
        pip = name[-1] if look.unicode else ""
        middle = [name.ljust(inside), pip.center(inside), name.rjust(inside)][: height - 2]
    rows = [f"╭{'─' * inside}╮", *(f"│{row}│" for row in middle), f"╰{'─' * inside}╯"]
    return [
        Text.assemble((row if look.unicode else row.translate(_ASCII_LINES), _style(card))) for row in rows
    ]


def _inline(cards: Sequence[Card | None], width: int, look: Look) -> list[Text]:
    rows: list[list[Text]] = [[]]
    for card in cards:
        name = Text.assemble((card_name(card, look) if card else "??", _style(card)))
        if sum(len(other) + 1 for other in rows[-1]) + len(name) > width:
            rows.append([])
        rows[-1].append(name)
    return [Text(" ").join(row) for row in rows]
