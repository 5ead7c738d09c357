"""One undo for everything that a person tells the table. It never takes back what the camera saw."""

from collections.abc import Callable
from typing import NamedTuple

from device.errors import BadInput
from service.settings.schema import Settings
from service.table.model import Card, Hand, Round
from service.table.state import UndoState

_DEEPEST = 20
# What a correction can set.
_OF_A_CARD = ("told", "pinned", "removed", "removed_from")
_OF_A_HAND = ("told_doubled", "surrendered", "stood_on")
_ZONES = {
    "camera": ("rotate",),
    "table": ("region", "dealer_line", "dealer_zone", "seats", "discard", "find_dealer"),
}


class Undoable(NamedTuple):
    action: str
    holds: Callable[[], bool]  # False once there is no going back, as when its round has closed
    undo: Callable[[], None] = lambda: None
    put_back: Callable[[], None] = lambda: None  # what is kept off the table; it may wait for the disk


class UndoStack:
    def __init__(self) -> None:
        self._steps: dict[int, Undoable] = {}
        self._last_id = 0

    def note(self, step: Undoable) -> None:
        self._last_id += 1
        self._steps = dict([*self._open(), (self._last_id, step)][-_DEEPEST:])

    @property
    def latest(self) -> UndoState | None:
        steps = self._open()
        return {"id": steps[-1][0], "action": steps[-1][1].action} if steps else None

    def undo(self, expected: int | None) -> Undoable:
        """`expected` is the id that the person was shown, so that two phones cannot undo two things."""
        if not (latest := self.latest):
            raise BadInput("there is nothing to undo").because("nothing-to-undo")
        if expected not in (None, latest["id"]):
            raise BadInput("that is no longer the latest change").because("not-latest")
        step = self._steps.pop(latest["id"])
        step.undo()
        return step

    def _open(self) -> list[tuple[int, Undoable]]:
        return [(id_, step) for id_, step in self._steps.items() if step.holds()]


def zones_back(old: Settings, new: Settings) -> dict[str, dict[str, object]]:
    """The change of settings that puts the zones and the rotation back. It is empty if they are the same."""
    back: dict[str, dict[str, object]] = {}
    for section, keys in _ZONES.items():
        for key in keys:
            if (value := getattr(getattr(old, section), key)) != getattr(getattr(new, section), key):
                back.setdefault(section, {})[key] = value
    return back


class Snapshot:
    """What a person can change in a round, as it is now."""

    def __init__(self, round_: Round) -> None:
        self.places = {
            card: (holder, at) for holder in round_.holders for at, card in enumerate(holder.cards)
        }
        self.splits = list(round_.splits)
        self.values: dict[tuple[object, str], object] = {
            (thing, name): getattr(thing, name)
            for things, names in (
                (round_.known_cards(), _OF_A_CARD),
                (round_.holders, _OF_A_HAND),
                ([round_], ("void",)),
            )
            for thing in things
            for name in names
        }

    def holder_of(self, card: Card) -> Hand | None:
        return self.places[card][0] if card in self.places else None


def reversal(round_: Round, before: Snapshot) -> Callable[[], None] | None:
    """Call it straight after a correction. What it gives puts back what differs now, and nothing else."""
    after = Snapshot(round_)
    values = {key: value for key, value in before.values.items() if getattr(*key) != value}
    moved = [
        card for card in before.places | after.places if before.holder_of(card) is not after.holder_of(card)
    ]
    splits = [pair for pair in after.splits if pair not in before.splits]

    def undo() -> None:
        # The camera may have found since that one of them never was a card.
        real = [card for card in moved if card in round_.known_cards() or (card.removed and not card.track)]
        for (thing, name), value in values.items():
            setattr(thing, name, value)
        round_.splits = [pair for pair in round_.splits if pair not in splits]
        for card in real:
            if card in before.places:
                _put_back(round_, card, *before.places[card])
            else:
                _withdraw(round_, card)

    return undo if values or moved else None


def _put_back(round_: Round, card: Card, holder: Hand, place: int) -> None:
    round_.take_out(card)
    if holder not in round_.holders:
        holder.cards = []
        round_.hands.append(holder)
    holder.cards.insert(place, card)


def _withdraw(round_: Round, card: Card) -> None:
    """A card that was added goes, unless the camera has found it since."""
    if card.corners and not card.removed:
        card.told, card.pinned = None, False
        return
    round_.take_out(card)
    round_.spent += [card] if card.track else []
