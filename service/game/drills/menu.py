"""The list of drills, with the player's record at each."""

from collections.abc import Callable
from functools import partial

from rich.text import Text

from service.game.drills import counting, index_plays, strategy
from service.game.drills.sitting import Sitting
from service.game.guide import choose
from service.game.terminal import DRILLS
from service.game.view import banner

_RUN: dict[str, Callable[[Sitting], None]] = {
    **{kind: partial(strategy.run, kind=kind) for kind in (*strategy.ROWS, strategy.MIXED)},
    "count": counting.running_count_drill,
    "true-count": counting.true_count_drill,
    "countdown": counting.countdown,
    "indices": index_plays.run,
}


def run_drill(sitting: Sitting, kind: str | None) -> None:
    """Returns when the player goes back to the table."""
    kind = kind or choose(sitting.terminal, sitting.rules, partial(_scores, sitting), [], [*DRILLS, "back"])
    if kind != "back":
        _RUN[kind](sitting)


def _scores(sitting: Sitting, width: int, _height: int) -> list[Text]:
    words, saved = sitting.words, sitting.record.saved
    lines = banner(words, words("drill.title"), "", width)
    for kind in DRILLS:
        asked, right = saved.asked.get(kind, 0), saved.right.get(kind, 0)
        score = f"{right}/{asked} ({right / asked:.0%})" if asked else words("drill.untried")
        if kind in saved.best_ms:
            score = f"{right}/{asked}, {words('drill.best', seconds=saved.best_ms[kind] / 1000)}"
        lines.append(Text(f"{words(f'choice.{kind}'):<16}{score}"))
    return [*lines, Text()]
