"""The drawn tables that the sample folders were made from, and a daemon that is seen only from outside."""

from service.demo.scene import hand, render
from service.web.app import create_app
from service.web.context import Web
from tests.daemon.conftest import Rig

WIDTH = 100
LEFT, MIDDLE, RIGHT = (150, 570), (600, 570), (1020, 570)
SPLIT_LEFT, SPLIT_RIGHT = (470, 570), (730, 570)


def dealer(names):
    return hand(names, (520, 130), (1.15, 0), width=WIDTH)


def player(names, place):
    return hand(names, place, width=WIDTH)


def buried_king():
    five, king = player("5D KS", LEFT)
    return [five, king, *player("2C", (king.centre[0] + 3, king.centre[1] - 3))]


def mid_round(upcards="6H back", last_hand="4C 3H"):
    """The K of 5 K 2 is buried, the eights are split, and a stray nine lies apart."""
    eights = [*player("8S 10D", SPLIT_LEFT), *player("8H 3C", SPLIT_RIGHT)]
    stray = player("9C", (1130, 170))
    return [*dealer(upcards), *buried_king(), *eights, *player(last_hand, RIGHT), *stray]


class Device(Rig):
    """The real daemon with no flags, asked through its routes."""

    def start(self):
        super().start(flags={})
        self.app = create_app(Web.over(self.daemon))
        return self

    def lay(self, *cards):
        self.picture = render(cards)
        self.run(2)

    def request(self, route, body=None, **options):
        method, path = route.split()
        return self.ask(lambda: self.app.test_client().open(path, method=method, json=body, **options))

    def call(self, route, body=None):
        response = self.request(route, body)
        assert response.status_code == 200, response.json
        return response.json

    def card(self, rank, suit):
        owners = [self.state["dealer"], *self.state["hands"]]
        (found,) = (c for owner in owners for c in owner["cards"] if (c["rank"], c["suit"]) == (rank, suit))
        return found
