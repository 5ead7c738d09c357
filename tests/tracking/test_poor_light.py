"""Flicker, sunlight, glare and gloom must neither hide a card nor make two of one."""

import numpy as np
import pytest

from device.vision.reading import Index
from device.vision.track.backdrop import Backdrop, Comparison
from device.vision.track.gate import Gate
from device.vision.track.masks import Thumbnail
from device.vision.track.scanner import Scanner
from device.vision.track.things import Things
from tests.tracking.film import Film, arm
from tests.tracking.free_play import AilingPlay
from tests.tracking.table import ON_TABLE, PLAYER, UPCARD, cards, dealt

IS_FOLLOWED = {
    "a hit on a white table opens the gate under rolling bands": ("bands", 1094),
    "a card that is read in two pieces at one look is one card": ("bands", 1056),
    "cards on a pale cloth are kept by their indices when the sun comes out": ("sunlight", 1033),
    "a hit on the shaded part of a white table is found by its ink": ("sunlight", 1097),
    "a card is found where the table is burnt out too": ("glare", 1029),
    "half of a card does not set the deck's size": ("gloom", 1086),
    "bare white table does not vouch for a second card at a known index": ("gloom", 1088),
    "pale checks in glare beside a new card are no card": ("glare", 5011),
    "two like cards that a chip lands on are not joined askew into one": ("glare", 5079),
    "a tidied card's pip does not pass for the index that lay there": ("gloom", 5028),
}


@pytest.mark.parametrize("rule", IS_FOLLOWED)
def test_a_round_is_right_at_every_step(rule):
    ailment, seed = IS_FOLLOWED[rule]
    play = AilingPlay(seed, ailment)
    verdicts = {play.verdict(): play.film.line for _ in play.steps()}
    assert list(verdicts) == ["right"], verdicts


def test_noise_that_passes_for_an_index_twice_does_not_keep_a_swept_card():
    film, answers = dealt(UPCARD, surface="white"), iter("99")
    film.lens.rank_at = lambda bgr, index: next(answers, None)
    film.show([], 2)
    assert next(answers, "asked") == "asked"
    assert film.names == ""


def test_a_card_beside_a_hand_is_known_by_the_paper_last_seen_there_when_the_others_are_burnt_out():
    film, upcard = Film(), cards("KC", (800, 130))
    light = np.linspace(1.8, 0.9, 960, dtype=np.float32)[:, None] * (0.72, 0.9, 1)
    film.retouch = lambda image, _: np.uint8((image * light).clip(max=255))
    for things in ([], upcard, [], PLAYER):
        film.show(things, 2)
    film.show([*PLAYER, *upcard, arm((865, 120))], 1.5)
    assert film.names == "3D KC KS"


def test_a_card_that_two_boxes_of_one_look_show_is_one_card(monkeypatch):
    boxes_round = Scanner.boxes_round
    monkeypatch.setattr(Scanner, "boxes_round", lambda scanner, places: 2 * boxes_round(scanner, places))
    assert dealt().names == ON_TABLE


def test_an_arm_that_lies_along_the_rows_is_not_taken_for_a_band_of_light():
    table = np.full((90, 160), 120, np.uint8)
    gate, with_arm = Gate(table, np.full_like(table, 255)), table.copy()
    with_arm[40:50, :120] = 60
    gate.look(with_arm, 0.2)
    assert gate.moving[45, 60] and not gate.moving[45, 150]


def on_pale_table(contrast, ink_at=None):
    """With checks of that contrast, and the place of a card on it."""
    rows, columns = np.mgrid[:90, :160]
    table = np.uint8(230 - contrast * ((rows // 6 + columns // 6) % 2))[..., None].repeat(3, axis=2)
    thumbnail, now = Thumbnail((160, 90)), table.copy()
    if ink_at:
        now[ink_at[1], ink_at[0]] = 130
    place = thumbnail.mask([((60, 30), (80, 30), (80, 58), (60, 58))])
    return Comparison(now, thumbnail, now, Backdrop(table, thumbnail.mask(), 0.0)), place


@pytest.mark.parametrize(
    ("contrast", "ink_at", "is_bare"), [(30, None, True), (8, None, False), (30, (63, 33), False)]
)
def test_a_place_is_surely_bare_only_with_a_pattern_and_no_ink(contrast, ink_at, is_bare):
    compared, place = on_pale_table(contrast, ink_at)
    assert compared.is_surely_bare(place) == is_bare


def test_where_a_place_looks_bare_only_an_index_that_stands_out_is_checked():
    inked, blank = Index((63, 33), (0, -1), 4), Index((77, 55), (0, 1), 4)
    compared, place = on_pale_table(0, inked.centre)
    assert Things(compared, place, 560).may_show([inked, blank], place) == [inked]
