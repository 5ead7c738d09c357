"""Writes sample data folders with the code that runs it: `python -m tests.formats.freeze NEW_FOLDER`.

Run it at the last commit that writes a format, before changing that format. Beside each data folder goes a
JSON file of what the daemon answered just before it stopped. A clip and a backup go there too.
"""

import json
import os
import subprocess
import sys
from pathlib import Path

import cv2

from service.demo.art.cards import Deck
from service.demo.scene import hand
from service.game.record import Record
from tests.formats.evening import (
    LEFT,
    MIDDLE,
    RIGHT,
    SPLIT_LEFT,
    SPLIT_RIGHT,
    WIDTH,
    Device,
    buried_king,
    dealer,
    mid_round,
    player,
)
from tests.pictures.suits import laid_out

SHOE = {"decks": 6, "shuffle": "shoe"}
SETTINGS = """\
# The table in the back room.
[camera]
fps = 12
mains_hz = 50

[web]
port = 8030
hostnames = ["cards.example"]
"""


def box(left, top, right, bottom):
    return [[left, top], [right, top], [right, bottom], [left, bottom]]


def play_three_rounds(device):
    """The left place is first used in the second round, so it is seat 3."""
    hands = [*player("10S 6D", MIDDLE), *player("5C 4D", RIGHT)]
    device.lay(*dealer("9H back"), *hands)
    hands = [*player("10S 6D QC", MIDDLE), *player("5C 4D", RIGHT)]
    device.lay(*dealer("9H back"), *hands)
    hands = [*player("10S 6D QC", MIDDLE), *player("5C 4D JH", RIGHT)]
    device.lay(*dealer("9H back"), *hands)
    device.lay(*dealer("9H 8D"), *hands)
    device.lay()
    hands = [*player("AS KD", LEFT), *player("7C 6S", MIDDLE)]
    device.lay(*dealer("4H back"), *hands)
    device.lay(*dealer("4H 3S 2D 4S 5H"), *hands)
    device.lay()
    device.lay(*dealer("2H back"), *player("3D 5S", RIGHT))
    device.call("POST /api/round/void")
    device.lay()


def between_rounds(device):
    home = device.home
    (home / "settings.toml").write_text(SETTINGS)
    device.start()
    for name, deck in (("Runes", Deck(typeface="carved")), ("Jumbo 1/2", Deck("jumbo"))):
        lesson = cv2.imencode(".png", laid_out(deck))[1].tobytes()
        client = device.app.test_client()
        assert client.post("/api/decks", query_string={"name": name}, data=lesson).status_code == 200
    rules = SHOE | {"hit_soft_17": True, "double": "9-11", "surrender": True, "blackjack_pays": 1.2}
    zones = {"region": box(0.01, 0.01, 0.99, 0.99), "dealer_zone": box(0.3, 0.02, 0.9, 0.36)}
    table = zones | {"discard": box(0.02, 0.02, 0.2, 0.3), "dealer_line": 0.38, "deck": "Runes"}
    wiring = {"leds": {"split": None, "seat": 2}, "buttons": {"shuffle": 24}}
    device.call("PATCH /api/settings", {"rules": rules, "table": table, **wiring})
    play_three_rounds(device)

    phone = device.app.test_client()
    paired = phone.post("/pair", json={"code": device.call("POST /api/devices/code")["code"], "name": "Inés"})
    token = run(home, "pair", "--token", "Lamp").strip()
    run(home, "play", "--seed", "3", answers="25\nr\nq\n")
    run(home, "play", "--seed", "3", "--drill", "hard", answers="d\n\nh\n\nh\n\nq\n")
    return {"cookie": paired.headers["Set-Cookie"].split(";")[0], "token": token}


def in_mid_round(device):
    device.start().call("PATCH /api/settings", {"rules": SHOE})
    play_three_rounds(device)
    rest = [*dealer("6H back"), *player("4C 3H", RIGHT)]
    device.lay(*rest, *buried_king()[:2], *player("8S 8H", MIDDLE))
    rest += buried_king()
    device.lay(*rest, *player("8S 8H", MIDDLE))
    device.lay(*rest, *player("8S", SPLIT_LEFT), *player("8H", SPLIT_RIGHT))
    device.lay(*rest, *player("8S 10D", SPLIT_LEFT), *player("8H", SPLIT_RIGHT))
    device.lay(*mid_round()[:-1])
    device.lay(*mid_round())
    device.call(f"DELETE /api/cards/{device.card('9', 'C')['id']}")
    device.call(f"PATCH /api/cards/{device.card('3', 'H')['id']}", {"rank": "7"})
    device.call("POST /api/cards", {"rank": "A", "suit": "D", "to": device.state["hands"][-1]["id"]})
    device.call("POST /api/next", {"seat": 3})
    device.lay(*mid_round())
    return {}


def with_set_seats(device):
    seats = [box(0.7, 0.5, 0.98, 0.98), box(0.02, 0.5, 0.3, 0.98), box(0.35, 0.5, 0.65, 0.98)]
    device.start().call("PATCH /api/settings", {"rules": {"peek": False}, "table": {"seats": seats}})
    device.lay(*dealer("5H"), *player("10S 3D", LEFT), *player("6C 5D", RIGHT))
    device.call(f"PATCH /api/hands/{device.state['hands'][1]['id']}", {"doubled": True})
    device.run(1)
    return {}


def game_night(device):
    """Two nights by kitchen rules. Seat 2 deals the second, whose round is corrected."""
    rules = SHOE | {"charlie": 5, "dealer_wins_ties": True, "hit_split_aces": True, "blackjack_pays": 2}
    shown = {"night": {"tv_advice": True}, "table": {"language": "es"}, "camera": {"keep_seconds": 60}}
    device.start().call("PATCH /api/settings", {"rules": rules, **shown})
    device.call("PATCH /api/players/1", {"name": "Inés 🂡", "stake": 2.5})
    play_three_rounds(device)
    device.call("PATCH /api/history/3", {"counted": False})
    device.call("POST /api/night")
    device.call("POST /api/shoe/shuffle")
    device.call("PATCH /api/players/2", {"name": "Bo"})
    device.call("PATCH /api/settings", {"table": {"find_dealer": True}, "camera": {"keep_seconds": 0}})
    device.call("PATCH /api/settings", {"camera": {"keep_seconds": 60}})
    device.lay(*player("10S 6D", MIDDLE), *hand("9H back", (960, 570), (1.15, 0), width=WIDTH))
    (device.home.parent / "table.clip").write_bytes(device.request("GET /api/clip").data)
    device.lay(*player("10S 6D", MIDDLE), *hand("9H 8D", (960, 570), (1.15, 0), width=WIDTH))
    device.lay()
    device.call("PATCH /api/history/4", {"hands": [{"seat": 1, "cards": ["10", "6", "4"]}]})

    run(device.home, "play", "--drill", "countdown", answers="\n" * 26 + "99\nq\n")
    Record(device.home).change(lambda saved: saved.best_ms.update(countdown=31_400))  # a pipe sets no best
    tonight = device.call("GET /api/totals")
    return {"totals": [tonight, device.call(f"GET /api/totals?before={tonight['earlier']}")]}


def run(home, *args, answers=""):
    command, env = [sys.executable, "-m", "service", *args], os.environ | {"UPCARD_HOME": str(home)}
    return subprocess.run(command, input=answers, env=env, capture_output=True, text=True, check=True).stdout


def main(folder):
    for name, act in (
        ("between-rounds", between_rounds),
        ("mid-round", in_mid_round),
        ("set-seats", with_set_seats),
        ("game-night", game_night),
    ):
        (folder / name).mkdir(parents=True)
        device = Device(folder / name)
        said = act(device)
        device.stop()  # so that the history is whole
        for route in ("state", "settings", "history", "decks", "devices"):
            said[route] = device.app.test_client().get(f"/api/{route}").json
        (folder / f"{name}.json").write_text(json.dumps(said, ensure_ascii=False) + "\n")
        if name == "game-night":
            run(folder / name, "backup", folder / "game-night.zip")
        for lock in (folder / name).glob(".*.lock"):
            lock.unlink()
        print(name, device.line, device.state["shoe"])


if __name__ == "__main__":
    main(Path(sys.argv[1]).resolve())
