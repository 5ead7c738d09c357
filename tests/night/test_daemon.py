"""An evening as its host has it: the real daemon, asked through its routes and its commands."""

import csv
import io
import json
import shutil
from datetime import UTC, datetime
from pathlib import Path

import pytest

from device.errors import StorageError, Unavailable
from service.blackjack.solver import advise
from service.store.database import Database
from tests.daemon.histories import overwrite
from tests.formats.evening import LEFT, MIDDLE, RIGHT, Device, dealer, player
from tests.night.rounds import decision, lost, nets, store, won

RELEASED = Path(__file__).parents[1] / "formats/v1/between-rounds"
SHOE = {"rules": {"decks": 1, "shuffle": "shoe"}}


@pytest.fixture
def device(home):
    device = Device(home)
    yield device
    device.stop()


def play(device, dealers="9H 8C", left="KS QD", right="10C 6D"):
    serial, hands = device.state["history"], [*player(left, LEFT), *player(right, RIGHT)]
    device.lay(*dealer(f"{dealers.split()[0]} back"), *hands)
    device.lay(*dealer(dealers), *hands)
    device.lay()
    device.until(lambda: device.state["history"] != serial)


def standings(device):
    return nets(device.call("GET /api/totals"))


def count(device):
    return device.state["shoe"]["cards_seen"], device.state["shoe"]["running_count"]


def just_now():
    return {"start": datetime.now(UTC)}


def test_a_correction_reaches_the_totals_and_the_count_and_can_be_undone(device):
    device.start().call("PATCH /api/settings", SHOE)
    play(device)
    play(device, "7H KC", "9S 9D", "5C 4D")
    assert (standings(device), count(device)) == ({1: 2, 2: -2}, (12, -1))

    hands = [{"seat": 1, "cards": ["K", "Q"]}, {"seat": 2, "cards": ["10", "6", "5"]}]
    device.call("PATCH /api/history/1", {"hands": hands, "revision": 0})
    assert (standings(device), count(device)) == ({1: 2, 2: 0}, (13, 0))
    assert device.call("GET /api/history/2")["running_count"] == 0
    assert (
        device.request("PATCH /api/history/1", {"void": True, "revision": 0}).json["reason"]
        == "round-changed"
    )

    device.call("PATCH /api/history/1", {"void": True})
    assert (standings(device), count(device)) == ({1: 1, 2: -1}, (13, 0))
    device.call("PATCH /api/history/1", {"counted": False})
    assert count(device) == (6, 1)

    for _ in range(3):
        assert device.state["undo"]["action"] == "round"
        device.call("POST /api/undo")
    assert (standings(device), count(device)) == ({1: 2, 2: -2}, (12, -1))


def test_a_corrected_hand_is_judged_on_the_shoe_and_the_rules_that_it_was_dealt_with(device):
    device.start().call("PATCH /api/settings", SHOE)
    play(device)
    play(device, "7H KC", "9S 9D", "5C 4D")
    rules = device.daemon.settings.rules
    device.call("PATCH /api/settings", {"rules": {"decks": 8, "double": "10-11"}})
    hands = [{"seat": 1, "cards": ["9", "9"]}, {"seat": 2, "cards": ["5", "3"]}]
    made = device.call("PATCH /api/history/2", {"hands": hands})["decisions"][-1]
    best = advise(rules, ["5", "3"], "7", ["9", "8", "K", "Q", "10", "6", "9", "9"])
    assert (made["cards"], made["move"], made["ev"]) == (["5", "3"], "stand", pytest.approx(best.ev))
    (second,) = device.call("GET /api/totals?seat=2")["players"]
    assert second["moves"] == 2


def test_a_correction_that_cannot_be_stored_or_counted_changes_nothing(device, monkeypatch):
    device.start().call("PATCH /api/settings", SHOE)
    play(device)
    before = device.call("GET /api/history"), count(device)
    for owner, name, error in ((Database, "replace", StorageError), (device.daemon, "command", Unavailable)):

        def fail(*_, error=error):
            raise error("not now")

        with monkeypatch.context() as patch:
            patch.setattr(owner, name, fail)
            assert device.request("PATCH /api/history/1", {"dealer": ["9", "K"]}).status_code == 503
        assert (device.call("GET /api/history"), count(device)) == before


def test_a_name_covers_tonight_but_not_last_week_nor_whoever_sat_there_before(device):
    store(device.home, won(hours=-168, **just_now()), won(**just_now()))
    device.start().call("PATCH /api/players/1", {"name": "Anna", "stake": 5})
    device.call("PATCH /api/players/1", {"name": "Ana"})
    device.call("PATCH /api/players/1", {"name": "Bob", "stake": 2, "whole_night": False})
    play(device)
    assert device.call("PATCH /api/players/1", {"name": "Bo"})["names"] == ["Bo"]
    tonight = device.call("GET /api/totals")
    assert {each["name"]: each["chips"] for each in tonight["players"]} == {"Ana": 5, "Bo": 2, None: None}
    assert nets(device.call(f"GET /api/totals?before={tonight['earlier']}")) == {1: 1}


def test_naming_the_seats_before_the_first_round_leaves_the_last_night_alone(device):
    store(device.home, won(hours=-5, names=["Ana"], **just_now()))
    device.start().call("PATCH /api/settings", {"night": {"names": ["Ana"]}})
    device.call("PATCH /api/players/1", {"name": "Bo"})
    assert standings(device) == {"Ana": 1}


def test_a_player_of_a_night_that_is_over_is_renamed_in_that_night_alone(device):
    nights = [won(hours=-48, **just_now()), won(hours=-24.2, names=["Bo"], **just_now())]
    nights += [won(hours=hours, **just_now()) for hours in (-24.1, -24, 0)]
    store(device.home, *nights)
    tonight = device.start().call("GET /api/totals")
    before = f"GET /api/totals?before={tonight['earlier']}"
    night = device.call(before)
    assert (tonight["over"], night["over"], night["players"][0]["last_round"]) == (False, True, 4)

    device.call("PATCH /api/history/4/players/1", {"name": "Ana", "stake": 5})
    players = device.call(before)["players"]
    assert [(each["name"], each["stake"], each["chips"]) for each in players] == [
        ("Ana", 5, 10),
        ("Bo", None, None),
    ]
    assert nets(device.call("GET /api/totals?since=7d")) == {1: 2, "Ana": 2, "Bo": 1}
    assert not device.daemon.settings.night.names


def test_a_tap_begins_a_night_that_outlasts_a_restart_and_can_be_taken_back(device):
    store(device.home, lost(**just_now()))
    for _ in range(2):
        assert device.start().call("POST /api/night")["players"] == []
        device.stop()
    play(device.start())
    assert standings(device) == {1: 1, 2: -1}
    assert nets(device.call("DELETE /api/night")) == {1: 0, 2: -1}
    assert device.request("DELETE /api/night").status_code == 400
    device.call("POST /api/night")
    for expected in ({1: 0, 2: -1}, {1: 1, 2: -1}):  # the tap, then the joining
        device.call("POST /api/undo")
        assert standings(device) == expected


def test_names_nights_and_corrections_survive_a_backup_and_a_salvage(device, upcard, tmp_path):
    store(device.home, won(**just_now()))
    device.start().call("POST /api/night")
    device.call("PATCH /api/players/2", {"name": "Inés 🂡", "stake": 0.25})
    play(device)
    device.call("PATCH /api/history/2", {"dealer": ["9", "7", "K"]})
    expected = device.call("GET /api/totals")
    assert nets(expected) == {1: 1, "Inés 🂡": 1}
    device.stop()

    elsewhere = {"UPCARD_HOME": str(tmp_path / "new")}
    upcard("backup", tmp_path / "all.zip")
    upcard("restore", tmp_path / "all.zip", env=elsewhere)
    assert json.loads(upcard("history", "--totals", "--json", env=elsewhere).stdout) == expected
    overwrite(device.home / "history.db", 0, bytes(100))
    assert json.loads(upcard("history", "--totals", "--json").stdout) == expected
    assert device.start().call("GET /api/totals") == expected


class TestTheReleasedVersionsRounds:
    @pytest.fixture(autouse=True)
    def unpacked(self, home):
        shutil.copytree(RELEASED, home, dirs_exist_ok=True)

    def test_they_count_at_the_payout_in_its_settings(self, upcard):
        players = json.loads(upcard("history", "--totals", "--json").stdout)["players"]
        assert [(each["seat"], each["name"], each["net"]) for each in players] == [
            (3, None, 1.2),
            (2, None, 1),
            (1, None, -2),
        ]

    def test_a_correction_puts_the_count_in_doubt_until_the_next_shuffle(self, device):
        device.start().call("POST /api/shoe/confirm")
        device.call("PATCH /api/history/1", {"dealer": ["9", "A"]})
        assert (standings(device)[2], count(device), device.state["shoe"]["confirmed"]) == (
            -1,
            (20, 7),
            False,
        )
        device.call("POST /api/shoe/shuffle")
        device.call("PATCH /api/history/1", {"dealer": ["9", "8"]})
        assert device.state["shoe"]["confirmed"]


class TestFilters:
    @pytest.fixture(autouse=True)
    def stored(self, home):
        both = won(hours=24, decisions=[decision(1, "K Q", "9", "stand", stand=0.7)], names=["Ana"])
        both["hands"] += lost(2)["hands"]
        store(home, won(), both, lost(1, hours=25, dealer_seat=2), won(3, hours=26, source="demo"))

    @pytest.mark.parametrize(
        ("filters", "expected"),
        [
            ({"since": "2026-03-07T20:00Z"}, [(2, [1, 2]), (3, [1]), (4, [3])]),
            ({"seat": "2"}, [(2, [2]), (3, [1])]),
            ({"seat": "1", "before": "3", "limit": "1"}, [(2, [1])]),
            ({"since": "2999-01-01"}, []),
        ],
    )
    def test_the_command_and_the_api_agree(self, device, upcard, filters, expected):
        query = "&".join(map("=".join, filters.items()))
        served = device.start().call(f"GET /api/history?{query}")["rounds"][::-1]
        assert [(each["id"], [hand["seat"] for hand in each["hands"]]) for each in served] == expected
        flags = [f"--{name}={value}" for name, value in filters.items()]
        assert json.loads(upcard("history", "--json", *flags).stdout) == served

    @pytest.mark.parametrize("bad", ["since=soon", "seat=8", "seat=", "before=0"])
    def test_a_bad_one_is_named(self, device, upcard, bad):
        name, run = bad.partition("=")[0], upcard("history", f"--{bad}")
        assert (run.returncode, run.stderr.count("\n")) == (1, 1) and f"--{name} must" in run.stderr
        device.start()
        for route in ("history", "history.csv", "totals"):
            assert device.request(f"GET /api/{route}?{bad}").json["error"].startswith(f"{name} must")

    def test_the_totals_keep_the_demo_apart(self, upcard):
        assert upcard("history", "--totals").stdout.startswith("1 round (demo), ")
        assert upcard("history", "--totals", "--table", "camera").stdout.splitlines()[1:] == [
            "Bets  Hands  Best moves  Mistakes cost  Player",
            "  +1      1        100%           0.00  Ana, seat 1",
            "   0      1           -           0.00  seat 2",
            "  -1      1           -           0.00  seat 1",
            "   0                                    the dealer",
            "For the night before, give --before 2.",
        ]


def test_pages_cover_every_round_once(device):
    store(device.home, *[won(), won(source="demo")] * 230)
    ids, query = [], ""
    device.start()
    while query is not None:
        page = device.call(f"GET /api/history?this_table=1&limit=115{query}")
        ids.append([each["id"] for each in page["rounds"]])
        query = page["earlier"] and f"&before={page['earlier']}"
    assert ids == [list(range(459, 230, -2)), list(range(229, 0, -2))]
    assert len(device.request("GET /api/history.csv").text.splitlines()) == 461


@pytest.mark.parametrize(
    ("name", "cell"),
    [
        *((name, name) for name in ("Inés", 'Al "Ace", Jr', "Player 2", "May", "<b>x</b>")),
        *((name, f"'{name}") for name in ("=1+1", "@Bo", "-x", "＝1", "007", "3/4", "TRUE", "May 5", "'Tis")),
        ("a;=1+1", "a;'=1+1"),
    ],
)
def test_a_name_stays_text_in_a_spreadsheet(device, name, cell):
    store(device.home, lost(names=[name, name], dealer_seat=2))
    content = device.start().request("GET /api/history.csv").data
    assert content.startswith(b"\xef\xbb\xbfround,")
    (row,) = csv.DictReader(io.StringIO(content.decode("utf-8-sig")))
    assert (row["name"], row["dealer_name"], row["net"], row["total"]) == (cell, cell, "-1.0", "18")


def test_bad_changes_are_named_and_change_nothing(device):
    store(device.home, won())
    before = device.start().call("GET /api/history")
    for route, body, words in [
        ("PATCH /api/history/2", {"void": True}, "no round 2"),
        (f"PATCH /api/history/{10**30}", {"void": True}, f"no round {10**30}"),
        ("PATCH /api/history/1", {}, "the body needs"),
        ("PATCH /api/history/1", {"counted": False}, "only a void round"),
        ("PATCH /api/history/1", {"dealer": []}, "dealer must not be empty"),
        ("PATCH /api/history/1", {"dealer": ["K"] * 22}, "at most 21"),
        ("PATCH /api/history/1", {"hands": [{"seat": 1}]}, "needs the field cards"),
        ("PATCH /api/history/1", {"hands": [{"seat": 1, "cards": ["Z"]}]}, "cards must be one of"),
        ("PATCH /api/history/1", {"hands": ["K"]}, "must hold objects"),
        ("PATCH /api/history/2/players/1", {"name": "Ana"}, "no round 2"),
        ("PATCH /api/players/8", {"name": "Ana"}, "seats are 1 to 7"),
        ("PATCH /api/players/1", {"name": "a\nb"}, "one line of text"),
        ("PATCH /api/players/1", {"stake": -1}, "stake must be"),
        ("POST /api/advise", {"player": ["A"], "dealer": 9}, "player must be 2 to 21 cards"),
        ("POST /api/advise", {"player": "A Z", "dealer": 9}, "'Z' is not a card"),
        ("POST /api/advise", {"player": "A 7"}, "give it as dealer"),
        ("POST /api/advise", {"player": "A A A A", "dealer": "A"}, "impossible cards"),
    ]:
        response = device.request(route, body)
        assert response.status_code in (400, 404) and words in response.json["error"], (route, body)
    assert device.call("GET /api/history") == before


class TestAsking:
    def ask(self, device, cards, **more):
        return device.call("POST /api/advise", {"player": cards, **more})

    def test_the_shoe_is_the_tables_and_no_card_leaves_it_twice(self, device):
        device.start().call("PATCH /api/settings", SHOE)
        play(device)
        gone, rules = ["9", "8", "K", "Q", "10", "6"], device.daemon.settings.rules
        device.lay(*dealer("JH back"), *player("4S 3D", MIDDLE))
        before = count(device)
        for cards, more, upcard, others in [
            ("10 6", {}, "10", ["4", "3"]),
            ("10 6", {"dealer": "K", "seen": [5]}, "10", ["4", "3", "5"]),
            ("10 6", {"dealer": 7}, "7", ["4", "3", "J"]),
            ("3 4", {}, "10", []),
            ("2 5 4 3", {}, "10", []),
            ("4 3 5", {}, "10", []),
            ("4 2", {}, "10", ["4", "3"]),
        ]:
            expected = advise(rules, cards.split(), upcard, gone + others)
            answer = self.ask(device, cards, **more)
            assert (answer["action"], answer["ev"]) == (expected.action, pytest.approx(expected.ev)), cards
        assert self.ask(device, "4 3")["ev"] == device.state["hands"][0]["advice"]["ev"]
        assert count(device) == before

    def test_a_finished_hand_has_no_move_and_a_split_one_fewer(self, device):
        device.start().call("PATCH /api/settings", {"rules": {"charlie": 5, "surrender": True}})
        for cards, mark in (("K Q 5", "bust"), ("A K", "natural"), ("2 2 3 3 4", "charlie")):
            answer = self.ask(device, cards, dealer="A")
            assert (answer["action"], answer[mark]) == (None, True)
        assert self.ask(device, "K 6", dealer="A")["insurance"]["take"] is False
        assert [self.ask(device, "K 6", dealer="K", hands=n)["action"] for n in (1, 2)] == [
            "surrender",
            "hit",
        ]

    def test_practice_mode_keeps_the_move_hidden(self, device):
        device.start().call("PATCH /api/settings", {"table": {"practice": True}})
        assert (
            device.request("POST /api/advise", {"player": "A 7", "dealer": 9}).json["reason"] == "practising"
        )
