"""Flicker, sunlight, glare and gloom must neither hide a card nor make two of one."""

import numpy as np
import pytest

from tests.tracking.film import Film, arm
from tests.tracking.free_play import AilingPlay
from tests.tracking.table import PLAYER, UPCARD, cards, dealt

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


def test_noise_that_passes_for_an_index_once_does_not_keep_a_swept_card():
    film, answers = dealt(UPCARD, surface="white"), iter(["9"])
    film.lens.rank_at = lambda bgr, index: next(answers, None)
    film.show([], 1.5)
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
