import re
from dataclasses import asdict
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from device.errors import BadInput
from service.settings.file import load_settings, save_settings
from service.settings.schema import Settings

PLAIN = "version = 1\n[rules]\ndecks = 6\nsurrender = true\n[leds]\nsplit = 25\n"
KEYS = [(section, key) for section, values in asdict(Settings()).items() for key in values]


def load(home, content):
    (home / "settings.toml").write_bytes(content if isinstance(content, bytes) else content.encode())
    return load_settings(home)


def test_an_empty_folder_means_defaults(home):
    assert load_settings(home / "absent") == load(home, "") == Settings()


@pytest.mark.parametrize(
    "saved",
    [
        PLAIN.encode("utf-8-sig"),
        PLAIN.encode("utf-16"),
        PLAIN.encode("utf-16-le"),
        PLAIN.encode("utf-16-be"),
        PLAIN.replace("\n", "\r\n"),
        PLAIN.replace("\n", "\r"),
        PLAIN.replace(" ", "\xa0").replace("6", "6\u200b"),
        PLAIN.replace("6", "“6”").replace("true", "‘yes’"),
        PLAIN.replace("6", '"6”').replace("true", "„yes“  # it's “late”"),
        PLAIN.replace("6", "“6”").replace(" ", "\xa0").encode("cp1252"),
        PLAIN.upper(),
        PLAIN.title(),
        PLAIN.replace("6", '"6"').replace("true", '"Yes"'),
        PLAIN.replace("6", "6.0"),
        PLAIN.replace("version = 1\n", ""),
        ("# mesa del salón\n" + PLAIN).encode("cp1252"),
    ],
)
def test_as_people_save_it(home, saved):
    settings = load(home, saved)
    assert (settings.rules.decks, settings.rules.surrender, settings.leds.split) == (6, True, 25)


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("[rules]\n\ndecks = 9\n", "line 3: rules.decks must be a whole number from 1 to 8, not 9"),
        ("[rules]\ndekcs = 6\n", "line 2: unknown rules setting 'dekcs'; did you mean decks?"),
        ("\n[rule]\ndecks = 6\n", "line 2: unknown section 'rule'; did you mean rules?"),
        ("decks = 6\n", "line 1: decks belongs under a [rules] line"),
        ("[rules]\nshuffle = shoe\n", "line 2: invalid value in 'shuffle = shoe'; text needs"),
        ("[rules]\ndecks = 1\ndecks = 2\n", "line 3: a repeat of an earlier section or key in 'decks = 2'"),
        ("[leds]\nstand = 17\n", "line 2: leds.stand and leds.hit both use pin 17"),
        ("[leds]\nhit = 27\n", "line 2: leds.hit and leds.stand both use pin 27"),
        ("[rules]\nblackjack_pays = nan\n", "line 2: rules.blackjack_pays must be a number"),
        ("[rules]\ndecks = 1\nDecks = 2\n", "rules.decks is set twice"),
        ("[rules]\ndouble = 9-11\n", "'double = 9-11'; text needs"),
        ('[rules]\nblackjack_pays = "6:0"\n', "must be a number from 1 to 2"),
        ("[rules]\ndecks ＝ 6\n", "it holds the character U+FF1D FULLWIDTH EQUALS SIGN"),
        ("[rules]\nshuffle = “shoe\n", "U+201C LEFT DOUBLE QUOTATION MARK"),
        ("version = 2\n", "line 1: version 2 was written by a newer Upcard"),
        ("#" * 70_000, "larger than 64 kB"),
    ],
    ids=lambda value: value[:24],
)
def test_an_error_names_the_line_and_key_and_the_file_is_never_overwritten(home, content, message):
    with pytest.raises(BadInput, match=re.escape(message)):
        load(home, content)
    with pytest.raises(BadInput):
        save_settings(home, {"rules": {"decks": 2}})
    assert (home / "settings.toml").read_text() == content


def test_curly_quotes_in_a_name_or_a_comment_are_kept(home):
    line = 'deck = "Ann’s “best”"  # the “blue”\xa0one'
    assert load(home, f"[table]\n{line}\n").table.deck == "Ann’s “best”"
    save_settings(home, {"rules": {"decks": 2}})
    assert line in (home / "settings.toml").read_text()


def test_a_payout_may_be_written_as_odds(home):
    assert load(home, '[rules]\nblackjack_pays = "6:5"').rules.blackjack_pays == 1.2


def test_saving_keeps_comments_and_spelling(home):
    load(home, "# Friday nights\r\n[Rules]\r\nDecks = 6  # the blue shoe\r\n")
    zone = [[0, 0], [1, 0], [1, 0.5]]
    save_settings(home, {"rules": {"decks": 2}, "leds": {"hit": None}, "table": {"region": zone}})
    text, settings = (home / "settings.toml").read_text(), load_settings(home)
    assert "# Friday nights" in text and "Decks = 2  # the blue shoe" in text and "version = 1" in text
    assert (settings.leds.hit, settings.table.region) == (None, ((0, 0), (1, 0), (1, 0.5)))


_values = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.text(max_size=8), st.lists, max_leaves=8
)


@given(st.sampled_from(KEYS), _values)
def test_any_value_is_refused_or_survives_the_file(tmp_path_factory, key, value):
    home, changes = tmp_path_factory.mktemp("settings"), {key[0]: {key[1]: value}}
    try:
        wanted = Settings().changed(changes)
    except BadInput as error:
        assert key[1] in str(error) and "\n" not in str(error)
        return
    save_settings(home, changes)
    assert load_settings(home) == wanted


def test_the_manual_lists_every_setting():
    manual = (Path(__file__).parents[2] / "docs/settings.md").read_text()
    sections = {part.split("]")[0]: part for part in manual.split("## [")[1:]}
    assert [key for key in KEYS if f"`{key[1]}`" not in sections[key[0]]] == []
