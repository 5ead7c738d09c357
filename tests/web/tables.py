"""States written in a line, and a backend that only records what it is asked."""

import numpy as np

from device.errors import CameraError, NotFound
from service.blackjack.hands import total
from service.latest import Latest
from service.latest_picture import LatestPicture
from service.night.ledger import Ledger
from service.settings.schema import Settings
from service.store.database import Database
from service.store.recorder import Recorder
from service.store.tenure import Tenure

SIZE = (1280, 720)


def cards_at(names, x, y, width=0.09):
    """Cards such as "AS 10H ?", stepped up and to the right from (x, y)."""
    cards, height = [], width * 1.4 * SIZE[0] / SIZE[1]
    for place, name in enumerate(names.split()):
        left, top = x + place * width * 0.34, y - place * height * 0.19
        corners = ((left, top), (left + width, top), (left + width, top + height), (left, top + height))
        rank, suit = (None, None) if name == "?" else (name[:-1], name[-1])
        cards.append({"id": place + 1, "rank": rank, "suit": suit, "corners": corners, "corrected": False})
    return cards


def holding(cards):
    ranks = [card["rank"] for card in cards]
    points, soft = (None, False) if None in ranks else total(ranks)
    natural, bust = points == 21 and len(ranks) == 2, (points or 0) > 21
    return {"cards": cards, "total": points, "soft": soft, "natural": natural, "bust": bust}


def hand(names, x=0.45, move=None, width=0.09, **changes):
    advice = move and {"action": move, "ev": {move: 0.1}, "basic": move, "deviates": False}
    return {
        **holding(cards_at(names, x, 0.58, width)),
        **{"id": 1, "seat": 1, "active": True, "doubled": False, "split": False, "ahead": "player"},
        **{"stood": False, "charlie": False, "outcome": None, "advice": advice, "withheld": None},
        **changes,
    }


def state(*hands, dealer="9H", **changes):
    shoe = {"cards_seen": 3, "running_count": -1, "true_count": -1.06, "cards_left": 49, "unread": 0}
    return {
        **{
            "frame": 0,
            "status": "ok",
            "hint": None,
            "source": "file",
            "fps": 15.0,
            "size": SIZE,
            "led": "idle",
        },
        "dealer": {**holding(cards_at(dealer, 0.45, 0.12)), "face_down": 0, "backs": []},
        "hands": list(hands),
        "shoe": {**shoe, "confirmed": True, "impossible": None, "can_undo_shuffle": False},
        "lights": {"backend": "none", "pattern": []},
        **{"round": 1, "insurance": None, "seats": [], "practice": None, "undo": None, "faults": []},
        **changes,
    }


def felt(size=SIZE, shade=90):
    return np.full((size[1], size[0], 3), (40, shade, 30), np.uint8)


class FakeBackend:
    def __init__(self, home):
        self.home = home
        self.settings = Settings()
        self.states = Latest(state(hand("AS 7D", move="hit")))
        self.pictures = LatestPicture()
        self.view = felt()  # what the camera sees; it is published only when wanted
        self.is_strained = False
        self.asked = []
        self._recorder = Recorder(Database(home), "table", Tenure(home))
        self.ledger = Ledger(self._recorder, lambda: "webcam", self)
        self.wants = 0

    def want_pictures(self):
        self.wants += 1
        self.pictures.publish(self.view)

    def full_picture(self):
        if self.view is None:
            raise CameraError("there is no picture from the camera")
        return self.view

    def strained(self):
        return self.is_strained

    def healthy(self):
        return self.view is not None

    def card_scale(self):
        return None

    def command(self, command):
        if getattr(command, "card", 0) == 99:
            raise NotFound("there is no card 99")
        self.asked.append(command)
        return self.states.value

    def undo(self, step_id):
        self.asked.append(("undo", step_id))
        return self.states.value

    def change_settings(self, changes):
        self.settings = self.settings.changed(changes)
        return self.settings

    def reload_deck(self):
        self.asked.append("reload")

    def test_led(self, signal):
        self.asked.append(signal)

    def focus_state(self):
        return "scanning" if "focus" in self.asked else "held"

    def find_focus(self):
        self.asked.append("focus")

    def clip(self):
        return [b"a ", b"clip"]

    def endings(self):
        return []

    def check_may_store(self):
        pass

    def clear_history(self):
        return self._recorder.clear()

    def offer_undo(self, action, put_back):
        self.asked.append(action)

    def table_and_count(self):
        table = self.states.value
        return table, [
            card["rank"] for holder in (table["dealer"], *table["hands"]) for card in holder["cards"]
        ]
