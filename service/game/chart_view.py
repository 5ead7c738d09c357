"""The strategy chart and the indices as coloured text: two columns where there is room, else one."""

from collections.abc import Mapping, Sequence
from typing import Any

from rich.text import Text

from service.blackjack.chart import LETTERS, NOT_DEALT, ROWS
from service.blackjack.indices import INSURANCE, IndexPlay
from service.blackjack.rules import Rules
from service.game.art import side_by_side
from service.game.look import Words, signed

_COLUMN = 39
_LABEL = 7
_MOVES = {letter: move for move, letter in LETTERS.items()}
_STYLES = {
    "H": "grey0 on bright_white",
    "S": "grey0 on bright_yellow",
    "D": "grey0 on bright_green",
    "P": "grey0 on bright_cyan",
    "R": "grey0 on bright_magenta",
    NOT_DEALT: "dim",
}


def draw_chart(words: Words, chart: Mapping[str, Any], basic: Mapping[str, Any], width: int) -> list[Text]:
    """Cells whose move is not that of `basic` are starred."""
    hard, soft, pairs = (_table(words, chart, basic, name) for name in ROWS)
    used = {code[0] for name in ROWS for row in chart[name].values() for code in row}
    items = [Text.assemble((f" {c} ", _STYLES[c]), " ", words.move(_MOVES[c])) for c in _MOVES if c in used]
    legend = [*side_by_side([items[0::2], items[1::2]], _COLUMN // 2), Text(words("chart.fallback"))]
    if width >= 2 * _COLUMN:
        return side_by_side([hard + legend, soft + pairs], _COLUMN + 1)
    return [*hard, Text(), *soft, Text(), *pairs, Text(), *legend]


def remarks(words: Words, rules: Rules, chart: Mapping[str, Any]) -> list[Text]:
    """What goes under a chart, the edge last."""
    lines = []
    if rules.charlie:
        lines.append(words("chart.charlie", cards=rules.charlie))
    if any(NOT_DEALT in row for name in ROWS for row in chart[name].values()):
        lines.append(words("chart.not_dealt"))
    if shoe := chart.get("shoe"):
        lines.append(words("chart.shoe", count=signed(shoe["true_count"], 1)))
    edge = chart["house_edge_percent"]
    verdict = words("chart.edge" if edge >= 0 else "chart.player_edge", percent=f"{edge:.3f}")
    return [*map(Text, lines), Text(verdict, "bold")]


def draw_indices(words: Words, indices: Sequence[IndexPlay], width: int) -> list[Text]:
    lines = [_index(words, index) for index in indices]
    if width < 2 * _COLUMN:
        return lines
    half = (len(lines) + 1) // 2
    return side_by_side([lines[:half], lines[half:]], _COLUMN + 1)


def _index(words: Words, index: IndexPlay) -> Text:
    count = signed(index["at_or_above_true_count"])
    if index["hand"] == INSURANCE:
        return Text(f"{words.move(INSURANCE):<11}{count:>3} {words('chart.insure')}")
    play = (words.move(index["play"]), _STYLES[LETTERS[index["play"]]])
    spot = f"{index['hand'].replace('-', ','):>5} v {index['dealer']:<3}"
    return Text.assemble(f"{spot}{count:>3} ", play, f" ({words.move(index['below']).lower()})")


def _table(words: Words, chart: Mapping[str, Any], basic: Mapping[str, Any], name: str) -> list[Text]:
    upcards = "".join(f"{upcard:^3}" for upcard in chart["dealer"])
    lines = [Text.assemble((f"{words(f'chart.{name}'):<{_LABEL}}{upcards}", "bold"))]
    for row, codes in chart[name].items():
        label = f"{row},{row}" if name == "pairs" else row
        cells = [
            (f"{' ' if code[0] in (usual[0], NOT_DEALT) else '*'}{code:<2}", _STYLES[code[0]])
            for code, usual in zip(codes, basic[name][row], strict=True)
        ]
        lines.append(Text.assemble(f"{label:>{_LABEL - 1}} ", *cells))
    return lines
