"""Data folders of each format open whole. Nothing here may know how they are stored."""

import json
import shutil
from pathlib import Path

import pytest

from service.demo.art.cards import Deck
from service.demo.scene import hand
from tests.formats.evening import LEFT, MIDDLE, RIGHT, Device, dealer, mid_round, player
from tests.night.rounds import nets

SAMPLES = Path(__file__).parent
ALL = ["between-rounds", "mid-round", "set-seats"]
MID_ROUND = "6 # | 3: 5 K 2 = stand | 1: 8 10 = stand | 1: 8 3 = double | 2: 4 7 A = stand"
ELSEWHERE = {"environ_base": {"REMOTE_ADDR": "192.0.2.7"}}


@pytest.fixture
def device(home):
    device = Device(home)
    yield device
    device.stop()


def unpacked(sample, home):
    """Gives what the daemon answered just before it stopped."""
    shutil.copytree(SAMPLES / sample, home, dirs_exist_ok=True)
    return json.loads((SAMPLES / f"{sample}.json").read_text(encoding="utf-8"))


@pytest.fixture(params=["v1", "v2"])  # v1 is release 0.1.0's
def unpack(request, home):
    return lambda name: unpacked(f"{request.param}/{name}", home)


def cut_to(old, new):
    """`new` without the fields that have been added since `old`."""
    if isinstance(old, dict) and isinstance(new, dict):
        return {key: cut_to(old[key], new[key]) for key in old if key in new}
    if isinstance(old, list) and isinstance(new, list) and len(old) == len(new):
        return [cut_to(*pair) for pair in zip(old, new, strict=True)]
    return new


def count(state):
    return state["shoe"]["cards_seen"], state["shoe"]["running_count"]


def marks(state):
    return [
        (
            [hand[key] for key in ("seat", "split", "doubled", "stood")],
            [c["corrected"] for c in hand["cards"]],
        )
        for hand in state["hands"]
    ]


def newest_round(device):
    device.until(lambda: len(device.daemon.ledger.rounds(9)) > 3)
    rounds = device.call("GET /api/history")["rounds"]
    assert [record["id"] for record in rounds] == [4, 3, 2, 1]
    return rounds[0]


@pytest.mark.parametrize("name", ALL)
def test_settings_history_decks_and_devices_are_as_they_were_and_stay_so(device, name, unpack):
    said = unpack(name)
    for _ in range(2):
        device.plugged = False
        device.start().until(lambda: device.faults)  # the routes can answer before the loop has turned
        for route in ("settings", "history", "decks", "devices"):
            assert cut_to(said[route], device.call(f"GET /api/{route}")) == said[route]
        assert count(device.state) == count(said["state"])
        assert set(device.faults) == {"camera"}
        device.stop()
    assert not list(device.home.glob("*damaged*"))


def test_the_commands_read_the_history_the_rules_and_the_game(upcard, unpack):
    rounds = unpack("between-rounds")["history"]["rounds"][::-1]
    assert cut_to(rounds, json.loads(upcard("history", "--json").stdout)) == rounds
    assert json.loads(upcard("advise", "10,6", "10", "--json").stdout)["action"] == "surrender"
    assert "Bankroll: 987.5" in upcard("play", stdin="q\n").stdout


def test_a_game_keeps_the_drill_record(upcard, home, unpack):
    unpack("between-rounds")
    before = json.loads((home / "game.json").read_text())
    assert "1000" in upcard("play", "--reset", stdin="q\n").stdout.replace(",", "")
    after = json.loads((home / "game.json").read_text())
    for key in ("asked", "right", "owed"):
        assert before[key] and cut_to(before[key], after[key]) == before[key]


def test_the_phone_and_the_token_are_still_paired(device, unpack):
    said = unpack("between-rounds")
    device.start()
    phone, token = (paired["id"] for paired in said["devices"]["devices"])

    def access(**headers):
        return device.app.test_client(use_cookies=False).get("/api/access", headers=headers, **ELSEWHERE)

    assert access(Cookie=said["cookie"]).json["device"] == phone
    assert access(Authorization=f"Bearer {said['token']}").json["device"] == token
    assert access().status_code == 401


def test_a_changed_setting_keeps_the_others_and_the_comment(device, unpack):
    settings = unpack("between-rounds")["settings"]
    device.start().call("PATCH /api/settings", {"rules": {"decks": 8}})
    device.stop()
    settings["rules"]["decks"] = 8
    assert cut_to(settings, device.start().call("GET /api/settings")) == settings
    assert "# The table in the back room." in (device.home / "settings.toml").read_text()


def test_the_taught_deck_is_read_and_the_discard_zone_ignored(device, unpack):
    unpack("between-rounds")
    runes = hand("KS 7D", MIDDLE, (1.1, 0), width=100, deck=Deck(typeface="carved"))
    device.start().lay(*dealer("5H back"), *runes, *player("9D", (140, 115)))
    assert device.line == "5 # | 1: K 7 = stand"


def test_the_shoe_and_the_found_seats_go_on_into_the_next_round(device, unpack):
    said = unpack("between-rounds")["state"]
    device.start().lay()
    assert (count(device.state), device.state["shoe"]["confirmed"]) == ((20, 7), False)
    for seat, old in zip(device.state["seats"], said["seats"], strict=True):
        assert seat["seat"] == old["seat"]
        middles = [[sum(axis) / len(axis) for axis in zip(*s["zone"], strict=True)] for s in (seat, old)]
        assert middles[0] == pytest.approx(middles[1], abs=0.05)
    hands = [*player("KS 9D", LEFT), *player("10C 7D", RIGHT)]
    device.lay(*dealer("8H back"), *hands)
    assert (device.line, count(device.state)) == ("8 # | 3: K 9 = stand | 2: 10 7 = stand", (25, 5))
    device.lay(*dealer("8H QD"), *hands)
    device.lay()
    assert [(hand["seat"], hand["outcome"]) for hand in newest_round(device)["hands"]] == [
        (3, "win"),
        (2, "lose"),
    ]


class TestStoppedInMidRound:
    """The 3 of hearts was corrected to a 7, an ace added to that hand, and the stray nine removed."""

    @pytest.fixture
    def said(self, unpack):
        return unpack("mid-round")["state"]

    def test_the_same_table_gives_the_same_hands_and_count_through_two_restarts(self, device, said):
        for _ in range(2):
            device.start()
            for _ in range(4):
                device.lay(*mid_round())
                assert (device.line, count(device.state)) == (MID_ROUND, count(said))
            assert (marks(device.state), device.state["round"]) == (marks(said), said["round"])
            assert (device.state["status"], device.faults) == ("ok", {})
            device.stop()

    def test_the_round_is_played_out_and_recorded_once(self, device, said):
        device.start().lay(*mid_round())
        device.lay(*mid_round("6H QD 2S"))
        device.lay()
        device.lay()
        record = newest_round(device)
        assert record["dealer"] == ["6", "Q", "2"]
        assert sorted((hand["seat"], hand["cards"], hand["outcome"]) for hand in record["hands"]) == [
            (1, ["8", "10"], "push"),
            (1, ["8", "3"], "lose"),
            (2, ["4", "7", "A"], "lose"),
            (3, ["5", "K", "2"], "lose"),
        ]
        moves = [(decision["cards"], decision["move"]) for decision in record["decisions"]]
        assert (["8", "8"], "split") in moves and (["5", "K"], "hit") in moves
        assert count(device.state) == (count(said)[0] + 2, count(said)[1])

    def test_a_table_swept_meanwhile_closes_the_round_and_keeps_its_count(self, device, said):
        device.start().lay()
        device.run(5)
        assert (device.line, count(device.state)) == ("-", count(said))
        assert len(newest_round(device)["hands"]) == 4


def test_set_seats_keep_their_numbers_and_a_told_double_stays(device, unpack):
    said = unpack("set-seats")["state"]
    device.start().lay(*dealer("5H"), *player("10S 3D", LEFT), *player("6C 5D", RIGHT))
    assert (device.line, count(device.state)) == ("5 | 2: 10 3 = stand | 1: 6 5 x2", count(said))
    assert device.call("GET /api/state")["seats"] == said["seats"]


class TestGameNight:
    """What version 2 added: names, nights, corrections, kitchen rules, best times, backups and clips."""

    @pytest.fixture(params=["folder", "backup"])
    def said(self, request, home, tmp_path, upcard):
        if request.param == "folder":
            return unpacked("v2/game-night", home)
        assert upcard("restore", SAMPLES / "v2/game-night.zip").returncode == 0
        return unpacked("v2/game-night", tmp_path / "unused")

    def test_the_settings_the_rounds_and_both_nights_are_as_they_were(self, device, said):
        device.start().call("PATCH /api/settings", {"rules": {"blackjack_pays": 1}})
        said["settings"]["rules"]["blackjack_pays"] = 1  # which changes no stored round
        for route in ("settings", "history"):
            assert cut_to(said[route], device.call(f"GET /api/{route}")) == said[route]
        tonight = device.call("GET /api/totals")
        nights = [tonight, device.call(f"GET /api/totals?before={tonight['earlier']}")]
        assert [nets(night) for night in nights] == [{"Inés 🂡": 1, "Bo": -1}, {3: 2, 2: 1, "Inés 🂡": -2}]
        said["totals"][0]["over"] = tonight["over"]  # it goes by the clock
        assert cut_to(said["totals"], nights) == said["totals"]

    def test_the_shoe_still_follows_a_correction_and_its_shuffle_can_be_undone(self, device, said):
        assert count(device.start().state) == count(said["state"]) == (5, 1)
        (made,) = device.call("PATCH /api/history/4", {"hands": [{"seat": 1, "cards": ["10", "6"]}]})[
            "decisions"
        ]
        assert (made["move"], count(device.state)) == ("stand", (4, 0))
        device.call("DELETE /api/shoe/shuffle")
        assert count(device.state) == (21, 4)

    def test_the_best_time_outlasts_another_game(self, upcard, home, said):
        before = json.loads((home / "game.json").read_text())
        assert "0/1, best 31.4 s" in upcard("play", "--reset", stdin="t\nq\n").stdout
        assert cut_to(before, json.loads((home / "game.json").read_text())) == before


def test_a_clip_replays_with_the_settings_that_it_was_saved_with(upcard):
    last = json.loads(upcard("replay", SAMPLES / "v2/table.clip", "--json").stdout.splitlines()[-1])
    assert (last["dealer"]["total"], [hand["total"] for hand in last["hands"]]) == (9, [16])
    assert last["shoe"]["cards_left"] == 6 * 52 - 3
