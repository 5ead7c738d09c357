import json
import urllib.error
import urllib.request

import pytest

from device.errors import StorageError
from service.store.database import Database
from service.web.addresses import listening
from tests.daemon.conftest import Rig
from tests.daemon.histories import rounds_in, spoil_round, store_rounds
from tests.daemon.test_commands import open_url, serving, state_when


@pytest.fixture
def second(rig):
    second = Rig(rig.home)
    yield second
    second.stop()


def contents(home):
    return {path.name: path.read_bytes() for path in home.iterdir()}


def test_it_advises_but_stores_nothing_and_says_so(rig, second):
    spoil_round(store_rounds(rig.home, 3).path, 2)
    rig.start().run(1)
    before = contents(rig.home)
    second.start().play_round()
    second.show("9H back", "KS 3D")
    assert second.lit == {"hit"} and "another Upcard" in second.faults["storage"]
    assert [record["id"] for record in second.daemon.ledger.rounds(9)] == [3, 1]
    for store in (
        second.daemon.clear_history,
        lambda: second.daemon.change_settings({"rules": {"decks": 2}}),
    ):
        with pytest.raises(StorageError, match="another Upcard"):
            store()
    second.stop()
    assert contents(rig.home) == before and rig.faults == {}


def test_it_takes_over_when_the_first_ends_without_the_rounds_that_both_saw(rig, second):
    rig.start()
    second.start().play_round()
    rig.play_round()
    rig.until(lambda: rig.daemon.ledger.rounds(1))
    rig.stop()
    second.until(lambda: not second.faults)
    for dealer, player in (("9H back", "KS 7D"), ("9H QC", "KS 7D"), ("", "")):
        second.show(dealer, player)
    assert [record["dealer"][0] for record in rounds_in(Database(rig.home))] == ["9", "6"]


def test_between_processes_and_after_a_kill(home):
    def parts(state):
        return {fault["part"] for fault in state["faults"]}

    with serving("--source", "webcam:99") as (first, first_address):
        noted = listening(home)
        with serving("--source", "webcam:99") as (second, address):
            assert "storage" in parts(state_when(address, lambda state: state["faults"]))
            teaching = urllib.request.Request(address + "api/decks", b'{"name": "Blue"}')
            with pytest.raises(urllib.error.HTTPError) as refused:
                open_url(teaching)
            assert "another Upcard" in json.load(refused.value)["error"]
            second.terminate()
            second.wait(60)
        assert listening(home) == noted and str(noted[1]) in first_address
        with serving("--source", "webcam:99") as (_, address):
            first.kill()
            state_when(address, lambda state: parts(state) == {"camera"})
