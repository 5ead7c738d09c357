"""A card that is not named is still accounted for."""

import cv2
import numpy as np
import pytest

from device.cards import RANKS
from device.vision.read.index.ranks import name_rank
from device.vision.reader import Reader
from service.demo.art.cards import Deck
from service.demo.scene import hand, render
from service.demo.things import DrawnCard
from tests.reader import faces
from tests.reader.scenes import WIDTH, dealt, misplacement, names, read, scale_of


def without_indices(picture, card, corners=(0, 2)):
    """Rubs out the indices of an upright card."""
    for corner in corners:
        inward = np.sign(np.subtract(card.centre, card.corners[corner]))
        near, far = (np.int32(card.corners[corner] + inward * reach) for reach in ((4, 5), (20, 46)))
        paper = picture[round(card.corners[corner][1] + 4 * inward[1]), far[0] + int(4 * inward[0])]
        cv2.rectangle(picture, near.tolist(), far.tolist(), paper.tolist(), cv2.FILLED)
    return picture


@pytest.mark.parametrize("surface", ["felt", "red-felt", "wood", "cloth", "white"])
@pytest.mark.parametrize("offset", [1.15, 0.55], ids=["beside", "tucked-under"])
def test_the_hole_card_is_a_back_and_no_card(surface, offset):
    back = DrawnCard("back", (150 + offset * WIDTH, 158), 3)
    reading = read(render([back, DrawnCard("7H", (150, 150), -2)], (440, 310), surface))
    assert names(reading) == ["7H"]
    (outline,) = reading.backs
    assert misplacement(outline, back.corners) < 0.15 * WIDTH


@pytest.mark.parametrize("colour", [(40, 30, 160), (150, 70, 20), (50, 110, 30), (40, 40, 40)], ids=str)
@pytest.mark.parametrize("scale", [None, scale_of()], ids=["cold", "known-scale"])
def test_backs_are_counted_with_no_face_in_view(colour, scale):
    backs = hand("back back back", (120, 130), (1.3, 0.1), angle=5, deck=Deck(back=colour))
    reading = read(render(backs, (560, 320)), scale)
    assert (len(reading.backs), reading.cards) == (3, ())


def test_a_back_with_no_border():
    def lattice(_name, _deck):
        art = faces.without_indices("AS", Deck())
        rows, columns = np.indices(art.shape[:2])
        art[:] = np.where(((rows + columns) // 14 % 3 == 0)[..., None], (130, 120, 215), (50, 40, 180))
        return art

    cards = [DrawnCard("7H", (130, 150)), *faces.printed([DrawnCard("back", (290, 155), 4)], lattice)]
    reading = read(render(cards, (440, 310)))
    assert (names(reading), len(reading.backs)) == (["7H"], 1)


def test_a_pale_back_on_a_checked_cloth():
    cards = [DrawnCard("7H", (130, 150)), *faces.printed([DrawnCard("back", (290, 155), 4)], faces.pale_back)]
    reading = read(render(cards, (440, 310), "cloth"))
    assert (names(reading), len(reading.backs)) == (["7H"], 1)


def test_a_double_lying_face_down_across_a_hand():
    double = faces.printed([DrawnCard("back", (290, 110), 85)], faces.pale_back)
    reading = read(render(hand("3D 8S", (130, 240), (0.4, -0.3)) + double, (440, 360)))
    assert (names(reading), len(reading.backs)) == (["3D", "8S"], 1)


def test_a_pale_back_with_white_medallions():
    def with_medallions(name, deck):
        art = faces.pale_back(name, deck)
        for y in (0.3, 0.7):
            cv2.circle(art, (art.shape[1] // 2, int(y * art.shape[0])), 54, faces.PAPER, cv2.FILLED)
        return art

    double = faces.printed([DrawnCard("back", (290, 110), 85)], with_medallions)
    reading = read(render(hand("3D 8S", (130, 240), (0.4, -0.3)) + double, (440, 360)))
    assert (names(reading), len(reading.backs)) == (["3D", "8S"], 1)


def test_a_printed_box_is_not_a_back():
    picture = render([DrawnCard("7H", (120, 150))], (440, 300))
    cv2.rectangle(picture, (253, 69), (367, 231), (235, 235, 235), 5)
    reading = read(picture)
    assert (names(reading), reading.backs) == (["7H"], ())


def test_a_court_card_without_indices_is_unread_and_not_a_back():
    king = DrawnCard("KS", (300, 150))
    reading = read(without_indices(render([DrawnCard("7H", (120, 150)), king], (440, 300)), king))
    assert (names(reading), reading.backs) == (["7H", "?"], ())
    assert misplacement(reading.cards[-1].corners, king.corners) < 0.1 * WIDTH


def test_a_covered_card_without_its_index_is_unread():
    cards = hand("9C 4D", (130, 150), (0.45, 0))
    assert names(read(without_indices(render(cards, (340, 300)), cards[0], [0]))) == ["4D", "?"]


def test_a_strange_glyph_in_the_middle_of_a_hand_is_unread():
    cards = hand("9C AD 5S", (130, 150), (0.3, 0))
    cards[1] = DrawnCard("AD", cards[1].centre, deck=Deck(letters="1VDR"))
    assert names(read(render(cards, (340, 300)))) == ["5S", "9C", "?"]


@pytest.mark.parametrize("name", ["2C", "3H", "4S", "5D", "6C", "8S", "9D", "10H"])
def test_a_number_card_without_indices_is_read_by_its_pips(name):
    card = DrawnCard(name, (300, 150))
    picture = without_indices(render([DrawnCard("KH", (120, 150)), card], (440, 300)), card)
    assert names(read(picture)) == sorted(["KH", name])


def test_two_plain_glyphs_name_a_card_with_no_pips_at_all():
    def glyphs_alone(name, deck):
        art = faces.ordinary(name, deck)
        art[15 * faces.PER_MM : -15 * faces.PER_MM] = faces.PAPER
        return art

    cards = [DrawnCard("7H", (120, 150)), *faces.printed([DrawnCard("KS", (300, 150))], glyphs_alone)]
    assert names(read(render(cards, (440, 300)))) == ["7H", "K"]


def test_one_pip_alone_does_not_make_an_ace():
    card = DrawnCard("AD", (300, 150))
    picture = without_indices(render([DrawnCard("KH", (120, 150)), card], (440, 300)), card)
    assert names(read(picture)) == ["?", "KH"]


def test_confidence_follows_the_lead_over_the_next_rank():
    def verdict(six, eight):
        return name_rank(np.array([{"6": six, "8": eight}.get(rank, 0.0) for rank in RANKS]))

    clear, fair, close = verdict(1.0, 0.0), verdict(0.7, 0.25), verdict(0.6, 0.5)
    assert [clear[0], fair[0], close[0]] == ["6", "6", None]
    assert 1 > clear[1] > fair[1] > close[1]


def test_a_taught_glyph_is_read_where_it_was_unknown():
    french = Deck(letters="1VDR")
    lesson = render(hand("AH 5S", (110, 150), (1.3, 0), angle=5, deck=french), (380, 320))
    aces = [glyph.bitmap for glyph in Reader().glyphs(lesson) if glyph.suit == "H"]
    picture = render(hand("AD 5S", (130, 150), (0.3, 0), deck=french), (340, 300))
    assert names(read(picture)) == ["5S", "?"]
    assert names(Reader({"A": aces}).read(picture)) == ["5S", "AD"]


def test_an_unknown_typeface_is_never_named_wrongly_on_a_card_in_full_view():
    for rank in RANKS:
        cards = [
            DrawnCard("KH", (120, 150)),
            DrawnCard(rank + "S", (300, 150), 3, deck=Deck(typeface="carved")),
        ]
        assert names(read(render(cards, (440, 300)))) in (dealt(cards), ["?", "KH"])


def test_a_dark_back_on_a_hand_and_beside_a_whiter_line():
    def lattice(_name, _deck):
        art = faces.without_indices("AS", Deck())
        rows, columns = np.indices(art.shape[:2])[:, 12:-12, 12:-12]
        lines = ((rows + 2 * columns) % 56 < 8) | ((rows - 2 * columns) % 56 < 8)
        art[12:-12, 12:-12] = np.where(lines[..., None], (190, 150, 150), (80, 20, 20))
        return art

    (back,) = faces.printed([DrawnCard("back", (215, 115), 90)], lattice)
    picture = cv2.convertScaleAbs(render([DrawnCard("5H", (130, 160)), back], (440, 310)), alpha=0.78)
    for y in (80, 150):
        cv2.line(picture, (round(max(x for x, _ in back.corners)) + 2, y), (440, y), (255, 255, 255), 5)
    (outline,) = read(picture, scale_of()).backs
    assert misplacement(outline, back.corners) < 0.15 * WIDTH
