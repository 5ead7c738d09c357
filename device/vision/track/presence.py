"""What has become of a known card that a reading did not find. No pixels here."""

from enum import Enum
from typing import NamedTuple

LEAST_OPEN = 0.08  # of a card: less may be only the error in another card's outline
MOSTLY_BARE = 0.5
SOME_PAPER, MOSTLY_PAPER = 0.1, 0.65
UNDER_CARDS = 0.1
REPLACED = 0.6


class Presence(Enum):
    SEEN = "seen"
    BURIED = "buried"
    HIDDEN = "hidden"
    UNREADABLE = "unreadable"
    VANISHED = "vanished"  # later cards lie on its place, but not where its indices were
    GONE = "gone"


class Signs(NamedTuple):
    under_cards: float  # the share of its place that later cards lie on
    open: float  # the share that no other card has, where a card would stand out from the table
    bare: float  # the share of that which shows the table
    paper: float  # and the share that shows card paper
    under_cover: bool  # something that is no card reaches over it
    lost_indices: bool = False  # where nothing lies that could hide them

    @property
    def shows_a_card(self) -> bool:
        """Paper lies there that no other card explains."""
        return self.open > LEAST_OPEN and self.paper > MOSTLY_PAPER


def presence(signs: Signs, index_shows: bool, anchored: bool, turned_up: bool = False) -> Presence:
    """Memory needs a reason: with nothing positively on top of it, a card that is not seen is gone.

    It is `anchored` if a card that it lay against is still there. If its face has `turned_up` elsewhere,
    only its own paper can show that there are two.
    """
    if index_shows:
        return Presence.SEEN
    in_part_open, anchored = signs.open > LEAST_OPEN, anchored and not turned_up
    if in_part_open and signs.bare > MOSTLY_BARE:
        return Presence.GONE
    if signs.under_cover:
        return Presence.HIDDEN if anchored or signs.under_cards < REPLACED else Presence.GONE
    paper_shows = signs.paper > (MOSTLY_PAPER if turned_up else SOME_PAPER)
    if signs.under_cards > UNDER_CARDS and (paper_shows if in_part_open else anchored):
        return Presence.VANISHED if signs.lost_indices else Presence.BURIED
    return Presence.UNREADABLE if signs.shows_a_card else Presence.GONE
