import json
from functools import cache

import cv2
import pytest

from device.cards import RANKS
from device.errors import BadInput, NotFound, StorageError
from device.geometry import centre
from device.vision.reader import Reader
from device.vision.teach import learn_deck
from service import decks
from service.demo.art.cards import Deck
from service.demo.optics import WARM, Look
from service.demo.scene import hand, render
from service.demo.things import DrawnCard
from service.settings.file import load_settings
from tests.pictures.suits import laid_out

CARVED = Deck(typeface="carved")
WITHOUT_SEVEN = [rank for rank in RANKS if rank != "7"]


@cache
def ordinary_suit():
    return laid_out(Deck())


def ranks_read(reader, deck):
    """Another suit, size, table and light than the lesson's, with the cards turned every way."""
    cards = [
        DrawnCard(rank + "H", (110 + 190 * (at % 7), 110 + 200 * (at // 7)), 47 * at, 100, deck)
        for at, rank in enumerate(RANKS)
    ]
    found = reader.read(render(cards, (1360, 420), "wood", Look(tint=WARM, noise=2))).cards
    found = sorted(found, key=lambda card: (centre(card.corners)[1] > 210, centre(card.corners)[0]))
    return tuple(card.rank for card in found)


def test_a_typeface_that_the_templates_lack_is_read_once_taught(home):
    assert len(set(ranks_read(Reader(), CARVED)) & set(RANKS)) < 10
    assert decks.teach_deck(home, "Runes", laid_out(CARVED)) == {
        "name": "Runes",
        "learnt": list(RANKS),
        "missed": [],
    }
    assert ranks_read(decks.reader_for(home, "Runes"), CARVED) == RANKS


@pytest.mark.parametrize("deck", [Deck("jumbo", "sans", "ABDK"), Deck("four-index", "serif", "1VDR")])
def test_german_and_french_letters(deck):
    assert ranks_read(Reader(learn_deck(laid_out(deck))), deck) == RANKS


@pytest.mark.parametrize("deck", [Deck(), CARVED])
@pytest.mark.parametrize("ranks", [WITHOUT_SEVEN, [rank if rank != "7" else "back" for rank in RANKS]])
def test_a_missing_card_is_named_and_shifts_nothing(home, deck, ranks):
    assert decks.teach_deck(home, "Short", laid_out(deck, ranks))["missed"] == ["7"]
    found = ranks_read(decks.reader_for(home, "Short"), deck)
    assert [rank for rank, true in zip(found, RANKS, strict=True) if true != "7"] == WITHOUT_SEVEN


@pytest.mark.parametrize("deck, layout", [(CARVED, {}), (Deck(), {"per_row": 13, "step": 0.4})])
@pytest.mark.parametrize(
    "ranks, fault",
    [
        ("A 2 3 4 5 6 6 8 9 10 J Q K", "the 6 is there twice"),
        ("2 3 4 5 6 7 8 9 10 J Q K A", "the ace lies after the .*, but must come first"),
        ("A 2 3 4 9 6 7 8 5 10 J Q K", "the 9 lies before the 6"),
    ],
)
def test_a_suit_out_of_order_is_refused_with_the_reason(deck, layout, ranks, fault):
    with pytest.raises(BadInput, match=fault):
        learn_deck(laid_out(deck, ranks.split(), **layout))


@pytest.mark.parametrize(("courts", "places"), [("Q K K", "Q and the K"), ("J J K", "J and the Q")])
def test_a_court_card_laid_twice_is_refused(courts, places):
    with pytest.raises(BadInput, match=f"places of the {places} look the same"):
        learn_deck(laid_out(Deck(), [*RANKS[:10], *courts.split()]))


@pytest.mark.parametrize("ranks", ["2 3 4 5", "A 2 3 4 5 6"])
def test_a_short_run_is_no_suit_and_replaces_nothing(home, ranks):
    decks.teach_deck(home, "Red", laid_out(Deck(), RANKS[:7]))
    with pytest.raises(BadInput, match=f"13 cards, but {len(ranks.split())} showed"):
        decks.teach_deck(home, "Red", laid_out(Deck(), ranks.split()))
    assert decks.list_decks(home)[0]["ranks"] == list(RANKS[:7])


def test_thirteen_cards_of_a_game_are_no_lesson(home):
    cards = hand("QC 4D 4C 3C 9C KC JD", (100, 120), (1.2, 0)) + hand(
        "8C 7S 5D 9S QD 10C", (100, 330), (1.2, 0)
    )
    with pytest.raises(BadInput, match="clubs, diamonds and spades, not one suit"):
        decks.teach_deck(home, "Poker", render(cards, (1080, 450)))
    assert decks.list_decks(home) == []


@pytest.mark.parametrize("wrong", [{"3": "10", "10": "3"}, {"3": "K", "K": "3"}, {"A": "10"}], ids=str)
def test_a_wrong_lesson_does_not_overrule_plain_cards(wrong):
    taught = {rank: lesson()[wrong.get(rank, rank)] for rank in RANKS}
    assert ranks_read(Reader(taught), Deck()) == RANKS


def test_a_lesson_may_give_a_court_letter_another_meaning():
    dutch = Deck(letters="ABVR")
    assert ranks_read(Reader(), dutch)[-3:] == ("J", "J", "K")
    assert ranks_read(Reader(learn_deck(laid_out(dutch))), dutch) == RANKS


def test_a_mirrored_picture_is_not_learnt_back_to_front():
    assert (
        ranks_read(Reader(learn_deck(cv2.flip(laid_out(Deck(letters="1VDR")), 1))), Deck(letters="1VDR"))
        == RANKS
    )


def test_an_unknown_deck_seen_from_the_far_side_is_not_learnt_backwards():
    assert ranks_read(Reader(learn_deck(cv2.flip(laid_out(CARVED), -1))), CARVED) == RANKS


def test_a_card_with_its_indices_rubbed_out_is_not_learnt():
    picture = ordinary_suit().copy()
    for glyph in Reader().glyphs(picture):
        if glyph.rank == "Q":
            cv2.circle(
                picture, tuple(map(round, glyph.index.centre)), 12, picture[45, 108].tolist(), cv2.FILLED
            )
    assert set(RANKS) - set(learn_deck(picture)) == {"Q"}


def test_one_overlapped_row():
    assert tuple(learn_deck(laid_out(Deck(), per_row=13, step=0.4))) == RANKS


def test_an_empty_table_stores_nothing(home):
    with pytest.raises(BadInput, match="no card index"):
        decks.teach_deck(home, "Nothing", render([], (640, 360)))
    assert decks.list_decks(home) == []


@pytest.fixture
def quick_lesson(monkeypatch):
    """Storage tests need not read the picture each time."""
    learnt = lesson()
    monkeypatch.setattr("device.vision.teach.learn_deck", lambda picture: dict(learnt))


@cache
def lesson():
    return learn_deck(ordinary_suit())


@pytest.mark.parametrize(
    "name", ["../../x", "/etc/x", "a%2Fb", ".hidden", "Baraja de Inés", '<b>"x"', "🂡" * 40]
)
def test_a_name_is_text_and_never_a_path(home, tmp_path, quick_lesson, name):
    decks.teach_deck(home, name, None)
    assert [path.parent for path in tmp_path.rglob("*") if path.is_file()] == [decks.decks_folder(home)]
    assert decks.list_decks(home) == [{"name": name, "ranks": list(RANKS)}]
    decks.choose_deck(home, name)
    assert load_settings(home).table.deck == name
    decks.delete_deck(home, name)
    assert (decks.list_decks(home), load_settings(home).table.deck) == ([], "")


@pytest.mark.parametrize("name", ["", "  ", "..", "a\nb", "a\0", "x" * 41])
def test_unusable_names_are_refused(home, name):
    with pytest.raises(BadInput, match="name"):
        decks.teach_deck(home, name, None)


@pytest.mark.parametrize("action", [decks.reader_for, decks.choose_deck, decks.delete_deck])
def test_an_unknown_deck(home, action):
    with pytest.raises(NotFound, match="'Blue'"):
        action(home, "Blue")


@pytest.mark.parametrize(
    "content, cause",
    [
        ('{"version": 2}', "newer Upcard"),
        ('{"version": 1, "gly', "damaged"),
        ("[]", "damaged"),
        ('{"version": 1, "glyphs": {"Z": []}}', "damaged"),
        ('{"version": 1, "glyphs": {"A": ["AAAA"]}}', "damaged"),
        ('{"version": 1, "glyphs": {"A": [""]}}', "damaged"),
    ],
)
def test_a_newer_or_damaged_deck_is_refused_and_kept(home, quick_lesson, content, cause):
    path = decks.decks_folder(home) / "Old.json"
    path.parent.mkdir()
    path.write_text(content)
    with pytest.raises(StorageError, match=cause):
        decks.reader_for(home, "Old")
    with pytest.raises(StorageError, match=cause):
        decks.teach_deck(home, "Old", None)
    assert cause in decks.list_decks(home)[0]["error"]
    assert path.read_text() == content


def test_teaching_again_replaces_the_deck(home):
    decks.teach_deck(home, "Red", ordinary_suit())
    assert decks.teach_deck(home, "Red", laid_out(Deck(), WITHOUT_SEVEN))["missed"] == ["7"]
    assert decks.list_decks(home)[0]["ranks"] == WITHOUT_SEVEN


def test_the_number_of_decks_is_bounded(home, quick_lesson, monkeypatch):
    monkeypatch.setattr(decks, "MAX_DECKS", 1)
    decks.teach_deck(home, "One", None)
    decks.teach_deck(home, "One", None)
    with pytest.raises(BadInput, match="delete one first"):
        decks.teach_deck(home, "Two", None)


def test_the_commands_from_teaching_to_deleting(upcard, tmp_path):
    picture = tmp_path / "suit.png"
    cv2.imwrite(str(picture), laid_out(CARVED, WITHOUT_SEVEN))

    def named(*options):
        return {
            card["rank"] for card in json.loads(upcard("read", "--json", *options, picture).stdout)["cards"]
        }

    assert "Could not take: 7." in upcard("teach", "Runes", picture).stdout
    assert upcard("teach", "--list").stdout == "Runes (chosen): lacks 7\n"
    assert named() == set(WITHOUT_SEVEN) != named("--deck", "")
    assert upcard("teach", "--delete", "Runes").returncode == 0
    for wrong in (["--choose", "Runes"], ["Runes"], ["--list", "Runes", picture]):
        result = upcard("teach", *wrong)
        assert result.returncode != 0 and len(result.stderr.splitlines()) == 1


def test_a_mistyped_deck_gets_a_suggestion(home, monkeypatch):
    monkeypatch.setattr("device.vision.teach.learn_deck", lambda picture: {})
    decks.teach_deck(home, "Blue deck", None)
    for typed in ("blue deck", "BLUE DECK", "Blue dekc"):
        with pytest.raises(NotFound, match="did you mean 'Blue deck'"):
            decks.choose_deck(home, typed)
    with pytest.raises(NotFound, match="--list"):
        decks.choose_deck(home, "Runes")
