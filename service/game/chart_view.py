"""The strategy chart as coloured text: two columns where there is room, else one."""

from collections.abc import Mapping
from typing import Any

from rich.text import Text

from service.blackjack.chart import LETTERS
from service.game.art import side_by_side
from service.game.look import Words

_COLUMN = 39
_LABEL = 7
_MOVES = {letter: move for move, letter in LETTERS.items()}
_STYLES = {
    "H": "grey0 on bright_white",
    "S": "grey0 on bright_yellow",
    "D": "grey0 on bright_green",
    "P": "grey0 on bright_cyan",
    "R": "grey0 on bright_magenta",
}


def draw_chart(words: Words, chart: Mapping[str, Any], width: int) -> list[Text]:
    hard, soft, pairs = (_table(words, chart, name) for name in ("hard", "soft", "pairs"))
    used = {code[0] for name in ("hard", "soft", "pairs") for row in chart[name].values() for code in row}
    items = [Text.assemble((f" {c} ", _STYLES[c]), " ", words.move(_MOVES[c])) for c in _MOVES if c in used]
    legend = [*side_by_side([items[0::2], items[1::2]], _COLUMN // 2), Text(words("chart.fallback"))]
    if width >= 2 * _COLUMN:
        return side_by_side([hard + legend, soft + pairs], _COLUMN + 1)
    return [*hard, Text(), *soft, Text(), *pairs, Text(), *legend]


def _table(words: Words, chart: Mapping[str, Any], name: str) -> list[Text]:
    upcards = "".join(f"{upcard:^3}" for upcard in chart["dealer"])
    lines = [Text.assemble((f"{words(f'chart.{name}'):<{_LABEL}}{upcards}", "bold"))]
    for row, codes in chart[name].items():
        label = f"{row},{row}" if name == "pairs" else row
        cells = [(f" {code:<2}", _STYLES[code[0]]) for code in codes]
        lines.append(Text.assemble(f"{label:>{_LABEL - 1}} ", *cells))
    return lines
