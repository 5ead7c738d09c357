"""Cards for the films."""

from dataclasses import replace

from service.demo import scene
from tests.tracking.film import WIDTH, Film

SEAT, DEALER = (300, 410), (620, 120)


def cards(names, at, step=(0.34, -0.2), **options):
    return scene.hand(names, at, step, **{"width": WIDTH, **options})


def shifted(things, by_x, by_y):
    return [replace(thing, centre=(thing.centre[0] + by_x, thing.centre[1] + by_y)) for thing in things]


UPCARD = cards("9H", DEALER)
PLAYER = cards("KS 3D", SEAT)
TABLE = UPCARD + PLAYER
ON_TABLE = "3D 9H KS"


def dealt(things=TABLE, **options):
    """A film that began with an empty table and now shows `things`."""
    film = Film(**options)
    film.show([], 0.5)
    film.show(things)
    return film
