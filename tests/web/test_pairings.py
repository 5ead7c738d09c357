import json
import random
import re
import signal
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor

import cv2
import numpy as np
import pytest
import segno

from device.errors import BadInput, StorageError
from service import files
from service.commands import pair
from service.web import pairings
from service.web.errors import Refused
from service.web.guesses import Guesses
from service.web.pairings import CODE_SECONDS, Pairings
from tests.web.wire import answer

WRITER = """
import sys, pathlib
from service.web.pairings import Pairings
store = Pairings(pathlib.Path(sys.argv[1]))
for _ in range(int(sys.argv[2])):
    print(store.new_token("kept")[1], flush=True)
    store.revoke(store.new_token("passing")[0].id)
"""


def writer(home, tokens):
    return subprocess.Popen(
        [sys.executable, "-c", WRITER, home, str(tokens)], stdout=subprocess.PIPE, text=True
    )


def test_the_file_is_private_versioned_and_holds_no_secret(home):
    store = Pairings(home)
    code, (device, secret) = store.new_code(), store.new_token("vlc")
    text = (home / "pairings.json").read_text()
    assert secret not in text and f'"{code}"' not in text and json.loads(text)["version"] == 1
    assert (home / "pairings.json").stat().st_mode & 0o777 == 0o600
    assert Pairings(home).find(secret) == device


def test_a_code_ends_with_its_time_or_its_boot(home):
    code = Pairings(home, lambda: 100, lambda: "first").new_code()
    assert Pairings(home, lambda: 100 + CODE_SECONDS, lambda: "first").redeem(code, "late") is None
    assert Pairings(home, lambda: 101, lambda: "second").redeem(code, "rebooted") is None
    assert Pairings(home, lambda: 99 + CODE_SECONDS, lambda: "first").redeem(code, "in time")


@pytest.mark.parametrize("jump", [-1e8, 1e8])
def test_a_jump_of_the_wall_clock_neither_kills_nor_extends_a_code(home, monkeypatch, jump):
    store = Pairings(home)
    first, second = store.new_code(), store.new_code()
    now, clock = time.time(), time.clock_gettime
    monkeypatch.setattr(time, "time", lambda: now + jump)
    monkeypatch.setattr(
        time, "clock_gettime", lambda kind: clock(kind) + jump * (kind == time.CLOCK_REALTIME)
    )
    assert store.redeem(first, "phone")
    monkeypatch.setattr(time, "clock_gettime", lambda kind: clock(kind) + CODE_SECONDS)
    assert store.redeem(second, "phone") is None


def test_a_code_pairs_one_of_many_racing_phones(home):
    code = Pairings(home).new_code()
    with ThreadPoolExecutor(8) as pool:
        results = list(pool.map(lambda _: Pairings(home).redeem(code, "phone"), range(8)))
    assert sum(result is not None for result in results) == len(Pairings(home).devices()) == 1


def test_revoking_cancels_the_codes_that_the_device_may_have_made(home):
    store = Pairings(home)
    device, code = store.new_token("lost")[0], store.new_code()
    store.revoke(device.id)
    assert store.redeem(code, "again") is None


def test_the_number_of_devices_is_capped(home, monkeypatch):
    monkeypatch.setattr(pairings, "MOST_DEVICES", 1)
    Pairings(home).new_token("first")
    with pytest.raises(BadInput, match="revoke one"):
        Pairings(home).new_token("second")


def test_processes_writing_at_once_lose_nothing(home):
    writers = [writer(home, 8) for _ in range(3)]
    tokens = [token for process in writers for token in process.communicate()[0].split()]
    store = Pairings(home)
    assert len(tokens) == len(store.devices()) == 24 and all(map(store.find, tokens))


def test_a_killed_writer_leaves_the_file_whole_and_unlocked(home):
    moments, tokens = random.Random(5), []
    for attempt in range(8):
        folder = home / str(attempt)
        process = writer(folder, 90)
        tokens = [process.stdout.readline().strip()]
        time.sleep(moments.uniform(0, 0.02))
        process.send_signal(signal.SIGKILL)
        process.wait()
        with process.stdout:
            tokens += re.findall("[0-9a-f]{48}", process.stdout.read())
        store = Pairings(folder)
        assert all(map(store.find, tokens))
        store.new_code()
        assert not list(folder.glob(".*.partial"))


@pytest.mark.parametrize(
    ("content", "word"),
    [
        (b"", "damaged"),
        (b"\xff\x00", "damaged"),
        (b"[" * 5000, "damaged"),
        (b'{"version": 1, "devices": [{"id": "a"}], "codes": []}', "damaged"),
        (b'{"version": 1, "devices": {}, "codes": []}', "damaged"),
        (b'{"version": 1, "devices": [], "codes": [{"digest": 1, "boot": "", "made": 1.0}]}', "damaged"),
        (b'{"version": 2}', "newer"),
    ],
    ids=range(7),
)
def test_a_damaged_or_newer_file_is_reported_and_kept(home, content, word):
    (home / "pairings.json").write_bytes(content)
    store = Pairings(home)
    for use in (store.devices, store.new_code, lambda: store.new_token("a"), lambda: store.redeem("1", "a")):
        with pytest.raises(StorageError, match=word):
            use()
    assert (home / "pairings.json").read_bytes() == content


def test_an_ordinary_login_is_told_what_to_type(home, monkeypatch):
    def denied(*_):
        raise PermissionError(13, "Permission denied")

    monkeypatch.setattr(files, "SERVICE_HOME", home)
    with monkeypatch.context() as patch, pytest.raises(StorageError, match="put `sudo` before"):
        patch.setattr(files.os, "open", denied)
        Pairings(home).new_code()


def test_guesses_are_limited_for_all_addresses_together_and_forgiven_in_time():
    now = [0.0]
    guesses = Guesses(lambda: now[0])
    for _ in range(30):
        guesses.count("honest")
        guesses.was_right("honest")
    for address in range(20):
        guesses.count(str(address))
    now[0] = 45
    with pytest.raises(Refused) as refusal:
        guesses.count("another")
    assert refusal.value.retry_after == 15
    now[0] = 60
    guesses.count("another")


def scanned(output):
    """What a camera reads from the block characters, which are the light parts."""
    lines = [line for line in output.splitlines() if line.startswith("█")]
    rows = [[char in lit for char in line] for line in lines for lit in ("█▀", "█▄")]
    modules = np.pad(np.array(rows[:-1], np.uint8), 2, constant_values=1)
    # OpenCV misses about one code in sixty at any one size and turn.
    views = (
        np.kron(np.rot90(modules, turn), np.full((size, size), 255, np.uint8))
        for size in (8, 5, 3)
        for turn in range(4)
    )
    return next(filter(None, (cv2.QRCodeDetector().detectAndDecode(view)[0] for view in views)), "")


def can_scan():
    """Bookworm's OpenCV is built without its QR decoder."""
    known = np.array(list(segno.make_qr("known").matrix_iter(scale=8)), np.uint8)
    return cv2.QRCodeDetector().detectAndDecode(255 - 255 * known)[0] == "known"


def qr_code_of(url, capsys):
    pair._print_qr(url)
    return capsys.readouterr().out


@pytest.mark.skipif(not can_scan(), reason="this OpenCV cannot decode QR codes")
def test_a_camera_reads_the_printed_qr_code(capsys):
    url = "http://192.168.1.9:8021/pair#code=042917"
    assert scanned(qr_code_of(url, capsys)) == url


def test_the_command_prints_a_qr_code_that_pairs_with_the_running_server(upcard, server, capsys):
    result = upcard("pair", env={"PYTHONIOENCODING": "utf-8"})
    code = re.search(r"Code: ([0-9]{6})", result.stdout)[1]
    expected = qr_code_of(f"http://127.0.0.1:{server.port}/pair#code={code}", capsys)
    assert "█" in expected and expected in result.stdout
    assert len(result.stdout.splitlines()) <= 23 and result.stderr == ""
    assert answer(server.port, "/pair", "POST", json.dumps({"code": code}))[0] == 200


def test_the_command_works_in_ascii_and_without_a_daemon(upcard, home):
    (home / "settings.toml").write_text('[web]\nhost = "192.168.1.9"\nport = 9000\n')
    result = upcard("pair", env={"PYTHONIOENCODING": "ascii"})
    assert result.returncode == 0 and "http://192.168.1.9:9000/" in result.stdout and "####" in result.stdout
    assert "not seem to be running" in result.stderr


def test_the_command_makes_lists_and_revokes_tokens(upcard, home):
    device = Pairings(home).find(upcard("pair", "--token", "Salón TV").stdout.strip())
    assert re.search(f"{device.id} +token +.* Salón TV", upcard("pair", "--list").stdout)
    assert upcard("pair", "--revoke", device.id).returncode == 0
    assert Pairings(home).devices() == ()
    for mistake in (
        ("--revoke", device.id),
        ("--token", "a\x1b[2J"),
        ("--token", " "),
        ("--list", "--token", "a"),
    ):
        result = upcard("pair", *mistake)
        assert result.returncode != 0 and len(result.stderr.splitlines()) == 1
