"""Kills a process that writes every stored format, again and again, and checks the files each time.

Run as a program, since forking inside pytest would copy its threads.
"""

import itertools
import json
import os
import random
import signal
import sys
import time
from pathlib import Path

import numpy as np

from device.cards import RANKS
from device.vision import teach
from service import decks
from service.settings.file import load_settings, save_settings
from service.store.database import Database
from service.web.pairings import Pairings
from tests.daemon.histories import played, rounds_in


def writers(home):
    def history():
        number = len(rounds_in(Database(home))) + 1
        Database(home).write([played()[0] | {"number": number}], "table", {"rounds": number})

    def settings():
        number = 1 + load_settings(home).rules.decks % 7
        save_settings(home, {"rules": {"decks": number}, "leds": {"seat": number}})

    def pairings():
        store = Pairings(home)
        for device in store.devices()[1:]:
            store.revoke(device.id)
        store.new_token("script")

    return [history, settings, pairings, lambda: decks.teach_deck(home, "Blue", None)]


def check(home, secret, rounds_before):
    settings, store = load_settings(home), Database(home)
    assert settings.rules.decks == settings.leds.seat
    assert (home / "settings.toml").read_text().startswith("# mine")
    assert decks.list_decks(home) == [{"name": "Blue", "ranks": list(RANKS)}]
    assert Pairings(home).find(secret).name == "first"
    store.check()
    numbers = [record["number"] for record in rounds_in(store)]
    assert numbers == list(range(store.saved_table("table")["rounds"], 0, -1))
    assert len(numbers) >= rounds_before
    return len(numbers)


def main(home, kills):
    # Reading a picture would take nearly all the time, and the kills are meant for the writes.
    teach.learn_deck = lambda _: {rank: [np.full((48, 32), 200, np.uint8)] for rank in RANKS}
    (home / "settings.toml").write_text("# mine\n")
    _, secret = Pairings(home).new_token("first")
    jobs, chance, rounds, killed = writers(home), random.Random(1), 0, 0
    for job in jobs:
        job()
    for _ in range(kills):
        chance.shuffle(jobs)
        started, starting = os.pipe()
        if not (child := os.fork()):
            for job in itertools.cycle(jobs):
                os.write(starting, b".")
                job()
        os.close(starting)
        for _ in range(chance.choice([1, 1, 1, 2])):  # so that some writes end, however slow the disk
            os.read(started, 1)
        time.sleep(chance.uniform(0, 0.02))
        os.kill(child, signal.SIGKILL)
        killed += os.waitstatus_to_exitcode(os.waitpid(child, 0)[1]) == -signal.SIGKILL
        os.close(started)
        rounds = check(home, secret, rounds)
    assert rounds > 1
    print(json.dumps({"killed": killed, "rounds": rounds}))


if __name__ == "__main__":
    main(Path(sys.argv[1]), int(sys.argv[2]))
