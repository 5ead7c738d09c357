"""Someone leans over the table, and their shadow falls on the cards."""

from itertools import islice

import numpy as np
import pytest

from device.vision.track.backdrop import Backdrop, Comparison
from device.vision.track.masks import Thumbnail
from service.demo.art.arms import SKINS
from service.demo.art.cards import Deck
from tests.tracking.film import SIZE, Film, arm, names, shadow
from tests.tracking.free_play import FreePlay
from tests.tracking.table import DEALER, PLAYER, SEAT, TABLE, UPCARD, cards, dealt

SURFACES = ("felt", "casino-felt", "wood", "checked", "cloth", "white")
SHARP, SOFT = 5, 40


def shaded(things, surface, over, **options):
    film = dealt(things, surface=surface)
    film.retouch = shadow(SIZE, over, **options)
    return film


@pytest.mark.parametrize("surface", SURFACES)
@pytest.mark.parametrize("softness", [SHARP, SOFT])
@pytest.mark.parametrize("upcard", ["AC", "QH"])
def test_an_upcard_that_is_dealt_into_it_is_read(surface, softness, upcard):
    film = shaded(PLAYER, surface, DEALER, softness=softness)
    film.reach(PLAYER, PLAYER + cards(upcard, DEALER), DEALER)
    assert (film.line, film.counted) == (f"{upcard[0]} | 1: K 3 = hit", 3)


@pytest.mark.parametrize("surface", SURFACES)
@pytest.mark.parametrize("blueness", [-0.2, 0.2])
def test_the_light_that_is_left_may_have_another_colour(surface, blueness):
    film = shaded(PLAYER, surface, DEALER, blueness=blueness)
    film.reach(PLAYER, TABLE, DEALER)
    assert (film.line, film.counted) == ("9 | 1: K 3 = hit", 3)


@pytest.mark.parametrize("surface", SURFACES)
@pytest.mark.parametrize("depth", [0.3, 0.55])
def test_a_hit_that_is_dealt_into_it_is_read(surface, depth):
    film = shaded(TABLE, surface, (430, 380), depth=depth, softness=SHARP)
    film.reach(TABLE, TABLE + cards("7C", (440, 390)), (440, 390))
    assert (film.line, film.counted) == ("9 | 1: K 3 7 = stand", 4)


@pytest.mark.parametrize("surface", ["felt", "casino-felt", "wood"])
def test_a_face_down_double_in_it_closes_the_hand(surface):
    table = UPCARD + cards("6S 5D", SEAT)
    film = shaded(table, surface, (380, 380))
    film.reach(table, table + cards("back", (430, 380), angle=90), (430, 380))
    assert film.line == "9 | 1: 6 5 x2"


@pytest.mark.parametrize("surface", SURFACES)
def test_a_buried_card_stays_in_its_hand(surface):
    table = TABLE + cards("7C", (PLAYER[-1].centre[0] - 36, PLAYER[-1].centre[1] - 22))
    film = dealt(surface=surface)
    film.reach(TABLE, table, SEAT)
    line = film.line
    film.retouch = shadow(SIZE, (440, 380), softness=SHARP)
    film.reach(table, table, SEAT, then=7)
    assert film.line == line == "9 | 1: K 3 7 = stand"


@pytest.mark.parametrize(
    ("surface", "point", "style"),
    [
        ("felt", (445, 130), {"sleeve": (40, 66, 16), "angle": 0}),
        ("wood", DEALER, {"skin": (58, 85, 125), "textured": True}),
        ("wood", DEALER, {"skin": SKINS[-1], "textured": True}),
    ],
)
def test_an_arm_of_the_tables_own_hue_takes_no_card_away(surface, point, style):
    table = TABLE + cards("7C", (440, 390))
    film = dealt(table, surface=surface)
    before = len(film.states)
    film.show([*table, arm(point, **style)], 6)
    film.show(table)
    assert {names(state) for state in film.states[before - 1 :]} == {"3D 7C 9H KS"}


@pytest.mark.parametrize("edge", [380, 430])
def test_a_second_lamp_that_lights_most_of_a_white_table_hides_no_card(edge):
    film = Film("white")
    lit, light = film.retouch, np.interp(np.arange(SIZE[0]), (edge - 30, edge + 30), (1, 0.55))[:, None]
    film.retouch = lambda image, number: (image * light).astype(np.uint8)
    film.show([], 0.5)
    film.show(TABLE)
    film.retouch = lit
    film.show(TABLE, 6)
    film.reach(TABLE, [], SEAT, then=6)
    film.reach([], cards("5C", DEALER) + cards("8H 4S", (330, 400)), DEALER, then=2)
    assert film.names == "4S 5C 8H"


def test_a_grey_back_on_a_white_table_is_no_shadow():
    film = shaded(TABLE, "white", SEAT)
    hole_card = cards("back", (DEALER[0] + 125, DEALER[1]), deck=Deck(back=(110, 110, 110)))
    film.reach(TABLE, TABLE + hole_card, hole_card[0].centre)
    assert film.state["dealer"]["face_down"] == 1


class TestBesideTheBackdrop:
    """Plain thumbnails, with a shadow over the left third."""

    THUMBNAIL = Thumbnail((160, 90))
    FELT, GREY, PAPER = (70, 130, 50), (150, 135, 120), (235, 235, 235)
    CARD = np.s_[30:48, 20:33]

    def picture(self, table, card=None, light=1.0, where=np.s_[:, :55]):
        picture = np.full((90, 160, 3), table, float)
        picture[self.CARD] = card or table
        picture[where] *= light
        return picture.astype(np.uint8)

    def backdrop(self, table):
        backdrop = Backdrop(self.picture(table), self.THUMBNAIL.mask(), 0.0)
        backdrop.learn_paper(self.compare(backdrop, table, self.PAPER), self.card)
        return backdrop

    def compare(self, backdrop, *args, **options):
        picture = self.picture(*args, **options)
        return Comparison(picture, self.THUMBNAIL, picture, backdrop)

    @property
    def card(self):
        mask = self.THUMBNAIL.mask()
        mask[self.CARD] = 255
        return mask

    def test_a_card_in_it_is_paper_and_does_not_darken_what_paper_is(self):
        backdrop = self.backdrop(self.FELT)
        paper, compared = backdrop.paper, self.compare(backdrop, self.FELT, self.PAPER, 0.45)
        backdrop.learn_paper(compared, self.card)
        assert (compared.paper == self.card).all()
        assert (backdrop.paper == paper).all()

    def test_a_card_in_it_that_is_as_bright_as_the_lit_table_does_not_tint_the_light(self):
        compared = self.compare(self.backdrop(self.GREY), self.GREY, (256, 240, 228), 0.56)
        assert np.abs(compared.light).max() < 0.01

    @pytest.mark.parametrize(
        ("where", "is_shadow"), [(np.s_[:, :55], True), (np.s_[:20, :20], True), (np.s_[30:50, 60:80], False)]
    )
    def test_it_is_wide_or_reaches_the_border_and_is_never_solid(self, where, is_shadow):
        compared = self.compare(self.backdrop(self.FELT), self.FELT, light=0.55, where=where)
        assert compared.shadows.mask.any() == is_shadow
        assert compared.foreign.any()
        assert not compared.is_solid(compared.foreign, self.THUMBNAIL.mask())

    def test_on_a_white_table_it_is_no_paper(self):
        assert not self.compare(self.backdrop(self.PAPER), self.PAPER, light=0.7).paper.any()

    def test_black_ink_in_it_is_no_part_of_it(self):
        picture = self.picture(self.PAPER, light=0.75)
        picture[40:42, 20:22] = 110
        compared = Comparison(picture, self.THUMBNAIL, picture, self.backdrop(self.PAPER))
        assert compared.shadows.mask[40, 18:23].tolist() == [255, 255, 0, 0, 255]

    @pytest.mark.parametrize("light", [0.55, 0.7, 0.82])
    def test_it_becomes_part_of_the_table_only_after_half_a_minute(self, light):
        backdrop, nowhere, learnt_at = self.backdrop(self.FELT), self.THUMBNAIL.mask(), []
        lit = backdrop.table.tones[45, 5, 1]
        for now in (60, 63, 69, 93):
            backdrop.learn_table(
                self.compare(backdrop, self.FELT, light=light), ~nowhere, nowhere, nowhere, now
            )
            learnt_at += [now] * bool(backdrop.table.tones[45, 5, 1] < lit - 0.1)
        assert learnt_at == [93]


@pytest.mark.parametrize("seed", [80016, 80133, 80194])
def test_a_pale_box_of_the_felt_in_it_is_no_card_under_its_neighbour(seed):
    play = FreePlay(seed, shadows=True)
    assert play.setting.startswith("casino-felt")
    assert [play.verdict() for _ in islice(play.steps(), 2)] == ["right", "right"]
