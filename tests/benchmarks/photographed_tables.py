"""Whether the tracker follows real cards on the real tables of labelled photographs.

    python -m tests.benchmarks.photographed_tables FOLDER dealt|aimed [SEED]

FOLDER is as for reading_photos.py. The cards of each photograph are painted out to give its bare table.
dealt: a drawn arm lays the piles back one by one, and takes them away again, in wandering light.
aimed: once the cards lie there, the picture is cut to a neighbouring photograph of the same size.
After 1.5 s of stillness the scene must list the ranks that were laid, or that a new tracker would list.
"""

import random
import sys
from collections import Counter
from pathlib import Path
from typing import NamedTuple

import cv2
import numpy as np

from device.geometry import centre
from device.vision.plane.photo import read_photo
from device.vision.reader import Reader
from device.vision.track.masks import parts
from service.demo.art.arms import SKINS, SLEEVES
from service.demo.optics import Look
from service.demo.things import Arm
from tests.benchmarks.reading_photos import photos
from tests.tracking.film import Film

MOST_COVERED = 0.45  # of a picture; with more, there is too little table to paint from
MOST_CARDS = 20
STILL = 1.5  # seconds


class Pile(NamedTuple):
    place: np.ndarray
    ranks: Counter
    middle: tuple


class Photo(NamedTuple):
    number: int
    picture: np.ndarray
    bare: np.ndarray
    piles: list
    card_width: float


class TableFilm(Film):
    def __init__(self, table):
        super().__init__(size=table.shape[1::-1], fps=10)
        self.lay(table)

    @property
    def ranks(self):
        return Counter(card.rank for card in self.scene.face_up.values())

    def verdict(self, ranks):
        if self.ranks == ranks:
            return "right"
        is_hidden = any(card.hidden_since is not None for card in self.scene.cards)
        return "unsure" if None in self.ranks or is_hidden or self.scene.blurred else "wrong"


def tables(folder):
    """Those that are read exactly right as photographs."""
    reader = Reader()
    for number, (picture, truth) in enumerate(photos(folder)):
        cards = read_photo(reader, picture).cards if 0 < truth.total() < MOST_CARDS else ()
        if cards and Counter(card.rank for card in cards) == truth:
            width = float(np.linalg.norm(np.subtract(*cards[0].corners[:2])))
            places = np.zeros(picture.shape[:2], np.uint8)
            for card in cards:
                cv2.fillPoly(places, [np.int32(card.corners)], 255)
                cv2.polylines(places, [np.int32(card.corners)], True, 255, round(0.22 * width) + 6)
            if places.mean() < 255 * MOST_COVERED:
                piles = [pile_at(place, cards) for place in parts(places)]
                yield Photo(number, picture, painted_out(picture, places), piles, width)


def pile_at(place, cards):
    own = [card for card in cards if any(place[int(y), int(x)] for x, y in within(card.corners, place))]
    return Pile(place, Counter(card.rank for card in own), centre(own[0].corners) if own else (0, 0))


def within(points, picture):
    return [(x, y) for x, y in points if 0 <= x < picture.shape[1] and 0 <= y < picture.shape[0]]


def painted_out(picture, places):
    small, hole = (
        cv2.resize(one, None, fx=1 / 6, fy=1 / 6, interpolation=cv2.INTER_AREA) for one in (picture, places)
    )
    paint = cv2.inpaint(small, np.uint8(hole > 0), 3, cv2.INPAINT_TELEA)
    return blended(picture, cv2.resize(paint, picture.shape[1::-1]), places)


def blended(under, over, places):
    weight = cv2.blur(places, (7, 7)).astype(np.float32) / 255
    return cv2.blendLinear(over, under, weight, 1 - weight)


def dealt(photo, seed):
    """Yields the film after each step, with the ranks that lie there."""
    draw, film = random.Random(1000 * seed + photo.number), TableFilm(photo.bare)
    film.look = Look(noise=draw.choice([0, 3]), wander=draw.choice([0, 0.08]), drift=draw.choice([0, 0, 1.5]))
    film.show([], 1)
    count, laid = len(photo.piles), set()
    for moved in draw.sample(range(count), count) + draw.sample(range(count), count):
        laid ^= {moved}
        pile, lying = photo.piles[moved], [photo.piles[one] for one in laid]
        table = blended(photo.bare, photo.picture, sum((one.place for one in lying), pile.place * 0))
        style = {"skin": draw.choice(SKINS), "sleeve": draw.choice(SLEEVES), "textured": draw.random() < 0.5}
        (x, y), away, angle = pile.middle, *draw.choice([(-1, 180), (1, 0)])
        far = away * (film.size[1] + 2 * photo.card_width)

        def arm(out, x=x, y=y, far=far, angle=angle, style=style):
            return [Arm((x, y + out * far), angle, photo.card_width, **style)]

        film.play(lambda t: arm(1 - t), 0.6)
        film.lay(table)
        film.show(arm(0), draw.choice([0.1, 0.1, 0.6]))
        film.play(arm, 0.6)
        film.show([], STILL)
        yield film, sum((one.ranks for one in lying), Counter())


def aimed(photo, other):
    film, fresh = TableFilm(photo.bare), TableFilm(other.picture)
    for table in (photo.bare, photo.picture, other.picture):
        film.lay(table)
        film.show([], STILL)
    fresh.show([], STILL)
    yield film, fresh.ranks


def main(folder, kind, seed=0):
    cv2.setNumThreads(1)
    tally, earlier = Counter(), []
    for photo in tables(Path(folder)):
        if kind == "dealt":
            plays = [dealt(photo, int(seed))]
        else:
            alike = [one for one in earlier if one.picture.shape == photo.picture.shape]
            plays = [aimed(*pair) for one in alike for pair in ((one, photo), (photo, one))]
            earlier = [*earlier[-1:], photo]
        for play in plays:
            for step, (film, ranks) in enumerate(play):
                tally[verdict := film.verdict(ranks)] += 1
                if verdict != "right":
                    lacking, extra = dict(ranks - film.ranks), dict(film.ranks - ranks)
                    print(f"  photo {photo.number}, step {step}: {verdict}, lacks {lacking}, adds {extra}")
    if not tally:
        sys.exit(f"No labelled photos of a table under {folder}")
    print(dict(tally))


if __name__ == "__main__":
    is_usable = sys.argv[2:3] in (["dealt"], ["aimed"]) and len(sys.argv) < 5
    main(*sys.argv[1:]) if is_usable else sys.exit(__doc__)
