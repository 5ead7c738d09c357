"""Plays scenes to a Table with no pixels. Positions are in card widths on a 12.8 by 7.2 table."""

import itertools
import json
import math
from dataclasses import replace

from device.geometry import Transform
from device.vision.scene import Plane, Scene, TrackedCard
from service.settings.schema import Settings
from service.table.counsel.advisor import Advisor
from service.table.notation import one_line
from service.table.table import Table

PLANE = Plane(Transform.scaling(1 / 12.8, 1 / 7.2))
DEALER_Y, PLAYER_Y = 1.2, 5.5


def outline(x, y, angle=0):
    cos, sin = math.cos(math.radians(angle)), math.sin(math.radians(angle))
    corners = ((-0.5, -0.7), (0.5, -0.7), (0.5, 0.7), (-0.5, 0.7))
    return tuple((x + dx * cos - dy * sin, y + dx * sin + dy * cos) for dx, dy in corners)


class Felt:
    def __init__(self, advisor=None, **sections):
        rules = {"decks": 6, "shuffle": "shoe"} | sections.pop("rules", {})
        self.settings = Settings().changed({"rules": rules, **sections})
        self.table = Table(self.settings, advisor or Advisor())
        self.cards, self.now, self.tracks = {}, 0.0, itertools.count(1)
        self.dark, self.plane = False, PLANE
        self.lines = []
        self.show()

    @property
    def state(self):
        return self.table.state

    @property
    def line(self):
        return one_line(self.state)

    @property
    def seen(self):
        return self.state["shoe"]["cards_seen"]

    def show(self, after=0.7, retracted=()):
        self.now += after
        self.scene = Scene(self.plane, tuple(self.cards.values()), frozenset(retracted), self.dark)
        self.table.see(self.scene, self.now)
        self.lines.append(self.line)

    def wait(self, seconds):
        for _ in range(round(seconds * 10)):
            self.now += 0.1
            self.table.see(self.scene, self.now)
        self.lines.append(self.line)

    def put(self, name, x, y=PLAYER_Y, angle=0):
        """`KH`, `?` for an unread card or `#` for a back; further characters only tell equal cards apart."""
        face = name.rstrip("'")
        rank, suit = (None, None) if face in "?#" else (face[:-1], face[-1])
        self.cards[name] = TrackedCard(next(self.tracks), rank, suit, outline(x, y, angle), face == "#")

    def lay(self, *args, **options):
        self.put(*args, **options)
        self.show()

    def deal(self, upcard, *hands, places=None):
        """Round the table twice, as a dealer does."""
        places = places or {1: [6], 2: [3, 9], 3: [2, 6, 10]}[len(hands)]
        for hand, x in zip(hands, places, strict=True):
            self.lay(hand.split()[0], x)
        self.lay(upcard, 5.5, DEALER_Y)
        for hand, x in zip(hands, places, strict=True):
            self.lay(hand.split()[1], x + 0.3, PLAYER_Y - 0.1)
        self.lay("#", 6.7, DEALER_Y)

    def reveal(self, *names):
        self.cards.pop("#", None)
        for place, name in enumerate(names):
            self.lay(name, 6.7 + 0.4 * place, DEALER_Y)

    def change(self, name, **fields):
        self.cards[name] = replace(self.cards[name], **fields)

    def slide(self, name, x, y=PLAYER_Y, angle=0):
        """To the tracker, a card in another place is another card."""
        self.change(name, id=next(self.tracks), corners=outline(x, y, angle), hidden_since=None)

    def hide(self, *names):
        for name in names:
            self.change(name, hidden_since=self.now)

    def find_again(self):
        """A new tracker gives new ids, and knows nothing of what is buried."""
        self.cards = {
            name: replace(card, id=next(self.tracks))
            for name, card in reversed(self.cards.items())
            if not card.buried
        }

    def take(self, *names):
        for name in names or list(self.cards):
            del self.cards[name]
        self.show()

    def id_of(self, rank):
        holders = [self.state["dealer"], *self.state["hands"]]
        return next(card["id"] for holder in holders for card in holder["cards"] if card["rank"] == rank)

    def lose_camera(self):
        self.table.reconnect()
        self.table.lose_sight("no-camera")
        self.find_again()

    def restart(self):
        """A new process: the saved table, a new clock and new tracker ids."""
        saved = json.loads(json.dumps(self.table.save()))
        self.table = Table(self.settings, Advisor())
        self.table.restore(saved)
        self.now = 0.0
        self.find_again()


def laid(*cards, at_once=False, **sections):
    """Each card is a name, an x and perhaps a y."""
    felt = Felt(**sections)
    for card in cards:
        (felt.put if at_once else felt.lay)(*card)
    if at_once:
        felt.show()
    return felt
