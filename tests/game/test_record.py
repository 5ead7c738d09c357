from concurrent.futures import ThreadPoolExecutor

import pytest

from service.game.record import FILE_NAME, STARTING_BANKROLL, Record, Saved
from tests.game.scripted import play


def test_games_at_once_lose_no_change(home):
    def win(amount):
        record = Record(home)
        for _ in range(15):
            record.add(amount)
        return record.fault

    with ThreadPoolExecutor(2) as pool:
        assert list(pool.map(win, [1, 100])) == [None, None]
    assert Record(home).saved.bankroll == STARTING_BANKROLL + 15 * 101
    assert [path.name for path in home.iterdir() if path.suffix != ".lock"] == [FILE_NAME]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ('{"version": 3, "purse": 5}', "newer Upcard"),
        ("", "is damaged;"),
        ("[1]", "is damaged;"),
        ('{"bankroll": 5}', "is damaged;"),
        ('{"version": 1}', "is damaged;"),
        ('{"version": 1, "bankroll": NaN}', "is damaged;"),
        ('{"version": 1, "bankroll": 5, "owed": [1]}', "is damaged;"),
        ('{"version": 2, "bankroll": 5, "best_ms": {"countdown": "x"}}', "is damaged;"),
    ],
)
def test_a_newer_or_damaged_file_is_kept_and_the_game_goes_on(home, content, cause):
    (home / FILE_NAME).write_text(content)
    game = play(home, ["", "s"], "K 9 K 9")
    assert " ".join(game.terminal.shown.split()).count(cause) == 1
    assert game.record.saved.bankroll == STARTING_BANKROLL + 1000
    assert (home / FILE_NAME).read_text() == content


KEPT = {"bankroll": 98750, "asked": {"soft": 3}, "right": {"soft": 1}, "owed": {"soft 18 9": 4}}


@pytest.mark.parametrize(
    ("frozen", "best_ms"),
    [
        ('{"version": 1, "bankroll": 98750, "asked": {"soft": 3}, "right": {"soft": 1}, '
         '"owed": {"soft 18 9": 4}}', {}),
        ('{"version": 2, "bankroll": 98750, "asked": {"soft": 3}, "right": {"soft": 1}, '
         '"owed": {"soft 18 9": 4}, "best_ms": {"countdown": 31200}}', {"countdown": 31200}),
    ],
)  # fmt: skip
def test_each_version_of_the_file_opens_whole_and_stays_whole(home, frozen, best_ms):
    (home / FILE_NAME).write_text(frozen)
    record = Record(home)
    assert (record.fault, (home / FILE_NAME).read_text()) == (None, frozen)
    record.add(0)
    assert Record(home).saved == Saved(**KEPT, best_ms=best_ms)


def test_the_game_goes_on_when_its_folder_cannot_be_made(home):
    (home / "link").symlink_to(home / "unmounted" / "disk")
    game = play(home / "link", ["", "s", "", "s"], "K 9 K 9 " * 2)
    assert game.terminal.shown.count("not being saved") == 1
    assert game.record.saved.bankroll == STARTING_BANKROLL + 2000
