from dataclasses import replace

import cv2
import numpy as np
import pytest

from device.geometry import bounds
from service.demo.art.cards import STYLES, Deck, card_picture
from service.demo.art.tables import SURFACES, table_top
from service.demo.optics import WARM, AutoExposure, Look
from service.demo.scene import Stage, hand, render
from service.demo.things import Arm, Chip, DrawnCard, Smeared

SIZE = (480, 360)


@pytest.mark.parametrize("style", STYLES)
@pytest.mark.parametrize("number", range(2, 11))
def test_a_number_card_shows_its_pips_and_indices(style, number):
    ink = (card_picture(f"{number}D", Deck(style, "sans"), 8)[..., 1] < 128).astype(np.uint8)
    marks_per_index = len(str(number)) + 1
    assert cv2.connectedComponents(ink)[0] - 1 == number + marks_per_index * (
        4 if style == "four-index" else 2
    )


@pytest.mark.parametrize(
    "look", [Look(), Look(tilt=25), Look(shift=(12, -7)), Look(tilt=50, roll=3, shift=(5, 5))]
)
def test_a_card_appears_where_its_corners_say(look):
    card = DrawnCard("2S", (200, 170), 90, 100)
    x, y, width, height = cv2.boundingRect((render([card], SIZE, look=look)[..., 0] > 160).astype(np.uint8))
    assert (x, y, x + width, y + height) == pytest.approx(bounds(look.seen_at(card.corners, SIZE)), abs=3)


def test_redrawing_what_changed_gives_the_same_picture_as_drawing_everything():
    first, second = hand("KH 7S", (150, 200))
    chip, stage = Chip(5, (400, 300)), Stage(table_top("wood", SIZE, 0))
    films = [
        [chip, first],
        [chip, first, second, Arm((200, 100), 160)],
        [chip, first, second, Arm((200, -900))],
        [chip, second, first],
        [chip, replace(second, centre=(470, 10), angle=33)],
        [],
    ]
    shown = [stage.show(things) for things in films]
    for things, picture in zip(films, shown, strict=True):
        assert np.array_equal(picture, render(things, SIZE, "wood"))


def paper(picture):
    return (picture[..., 0] > 160).astype(np.uint8)


def test_a_tilted_stage_and_a_tilted_picture_agree():
    cards, look = hand("KH 7S", (180, 200), width=90), Look(tilt=45)
    warped = look.photograph(render(cards, SIZE))
    assert cv2.boundingRect(paper(render(cards, SIZE, look=look))) == pytest.approx(
        cv2.boundingRect(paper(warped)), abs=2
    )


@pytest.mark.parametrize("surface", SURFACES)
def test_a_tilted_table_fills_the_picture(surface):
    far_corner = table_top(surface, SIZE, 0, tilt=50)[:20, :20].astype(int)
    assert np.abs(np.diff(far_corner, axis=0)).any() and np.abs(np.diff(far_corner, axis=1)).any()
    assert far_corner.max(axis=2).min() > 40


def test_an_arm_that_reaches_behind_a_tilted_camera_stays_in_its_part_of_the_picture():
    bare, reached = (render(things, SIZE, look=Look(tilt=50)) for things in ([], [Arm((240, 330), 0, 60)]))
    changed = (bare != reached).any(axis=2)
    assert changed[-1, 240] and not changed[:180].any()


def test_a_drift_keeps_its_speed_and_its_bounds():
    card, look = DrawnCard("2S", (200, 170), 0, 100), Look(drift=2)
    table = render([card], SIZE)
    lefts = [cv2.boundingRect(paper(look.photograph(table, frame)))[0] for frame in (0, 45)]
    assert lefts[1] - lefts[0] == pytest.approx(6, abs=1)
    path = np.array([look.seen_at((card.centre,), SIZE, seconds)[0] for seconds in range(600)])
    assert np.hypot(*np.diff(path, axis=0).T) == pytest.approx(2, abs=0.01)
    assert np.ptp(path, axis=0).max() < 40


def test_light_wanders_slowly_and_differently_in_each_patch_and_colour():
    grey, look = np.full((90, 160, 3), 100, np.uint8), Look(wander=0.1)
    film = np.array([look.photograph(grey, frame)[10::35, 10::70] for frame in range(300)], int)
    assert film.min() >= 89 and film.max() <= 111 and np.median(np.ptp(film, axis=0)) >= 10
    assert np.abs(np.diff(film, axis=0)).max() <= 3
    assert np.ptp(film, axis=(1, 2)).min() >= 3 and np.ptp(film, axis=3).max() >= 5


def test_automatic_exposure_follows_a_change_late_and_in_part():
    camera, table = AutoExposure(), np.full((64, 64, 3), 100, np.uint8)
    assert camera.adjust(Look(), table, 0) == Look()
    dim_and_warm = Look(brightness=0.7, tint=WARM)
    soon, later = (camera.adjust(dim_and_warm, table, at).photograph(table)[0, 0] for at in (0.1, 3))
    assert 70 < soon[2] < later[2] < 100
    assert WARM[0] + 0.04 < later[0] / later[2] < 1


def test_what_moves_is_smeared_behind_it_only():
    card, stage = DrawnCard("AS", (240, 180), 0, 100), Stage(np.zeros((360, 480, 3), np.uint8))
    row = stage.show([Smeared(card, (40, 0))])[140, :, 1]
    assert row[145] == row[295] == 0 and 60 < row[170] < 180 and row[235] > 230


def test_a_textured_arm_is_uneven_and_throws_its_shadow_to_one_side():
    white = np.full((360, 480, 3), 255, np.uint8)
    plain, textured = (Stage(white).show([Arm((240, 60), 0, 100, textured=on)]) for on in (False, True))
    assert textured[220:300, 230:250, 1].std() > 2 * plain[220:300, 230:250, 1].std()
    assert textured[260, 315, 1] < 150 < 240 < textured[260, 165, 1]
