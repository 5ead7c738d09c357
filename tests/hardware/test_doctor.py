import json
import os
import pwd
import socket
import subprocess
import sys
from types import SimpleNamespace

import cv2
import numpy as np
import pytest
from click.testing import CliRunner

from service.commands.doctor import command
from service.doctor import board as board_checks
from service.doctor import libraries, running, storage
from service.doctor.examine import examine
from service.doctor.finding import FAULT, NOTE, OK
from service.files import write_whole
from service.web.pairings import Pairings
from tests.hardware.conftest import forget


@pytest.fixture(autouse=True)
def healthy(home, board, tmp_path, monkeypatch):
    """A device with nothing wrong, whatever the real one is like."""
    cv2.imwrite(str(tmp_path / "table.png"), np.full((240, 320, 3), 99, np.uint8))
    settle(home, source=tmp_path / "table.png")
    monkeypatch.setattr(running, "UNIT", tmp_path / "upcard.service")
    monkeypatch.setattr(libraries, "SYSTEM_PACKAGES", tmp_path / "dist-packages")
    monkeypatch.setenv("PATH", str(tmp_path / "bin"))
    monkeypatch.setitem(sys.modules, "picamera2", None)


def settle(home, source="demo", port=0, more=""):
    text = f'[camera]\nsource = "{source}"\n[web]\nhost = "127.0.0.1"\nport = {port}\n{more}'
    write_whole(home / "settings.toml", text.encode())  # a running daemon must not find it half written


def faults(home, *parts):
    found = [(part, finding) for part, finding in examine(home) if finding.level == FAULT]
    assert all(finding.fix for _, finding in found)
    return {part: f"{finding.text} -> {finding.fix}" for part, finding in found if not parts or part in parts}


def program(board, tmp_path, name, script):
    board(f"bin/{name}", f"#!/bin/sh\n{script}\n")
    (tmp_path / "bin" / name).chmod(0o755)


def test_a_healthy_device_passes_and_nothing_is_written(home):
    result = CliRunner().invoke(command)
    assert result.exit_code == 0, result.output
    assert "table.png, 320x240" in result.output and result.output.endswith("No faults.\n")
    assert [path.name for path in home.iterdir()] == ["settings.toml"]


def test_no_camera_fails_with_a_fix(home, upcard):
    settle(home, source="webcam:99")
    result = upcard("doctor")
    assert (result.returncode, "Traceback" in result.stderr) == (1, False)
    assert "there is no /dev/video99\n" in result.stdout and "fix: plug in a USB webcam" in result.stdout


def test_bad_settings_and_a_missing_deck(home):
    settle(home, more="prot = 1")
    assert "line 6" in faults(home)["settings"] and "did you mean port" in faults(home)["settings"]
    settle(home, more='[table]\ndeck = "gone"')
    assert "gone" in faults(home)["settings"]


def test_a_port_in_use(home):
    with socket.create_server(("127.0.0.1", 0)) as other:
        settle(home, port=other.getsockname()[1])
        assert "another program is using port" in faults(home)["port"]


@pytest.mark.parametrize("name", ["history.db", "pairings.json"])
def test_a_damaged_file_is_named_and_kept(home, name):
    (home / name).write_text("rubbish" * 99)
    assert name in faults(home)["data"]
    assert (home / name).read_text() == "rubbish" * 99


@pytest.mark.parametrize(("blocks", "flag", "cause"), [(9, 0, "is full"), (10**6, os.ST_RDONLY, "read-only")])
def test_a_full_or_read_only_disk(home, monkeypatch, blocks, flag, cause):
    disk = SimpleNamespace(f_bavail=blocks, f_frsize=4096, f_flag=flag, f_files=9, f_favail=9)
    monkeypatch.setattr(os, "statvfs", lambda path: disk)
    assert cause in faults(home)["disk"]


def test_files_that_the_service_does_not_own(home):
    assert "chown -R upcard:" in list(storage.check_disk(home, for_service=True))[-1].fix


def test_the_numpy_clash(home, board, tmp_path, monkeypatch):
    board("dist-packages/picamera2/__init__.py", "raise ValueError('numpy.dtype size changed')")
    board("dist-packages/numpy-1.0.1.egg-info/PKG-INFO", "Name: numpy\nVersion: 1.0.1\n")
    assert "cannot see the system's" in faults(home)["libraries"]
    forget("picamera2")
    monkeypatch.syspath_prepend(tmp_path / "dist-packages")
    settle(home, source="auto")
    found = faults(home)
    assert "hides the system's numpy 1.0.1" in found["libraries"] and "uninstall numpy" in found["libraries"]
    assert "dtype size changed" in found["camera"]  # and no quiet change to a webcam
    sys.modules["picamera2"] = None


def test_the_gpio_chip_and_the_groups(home, pi, monkeypatch):
    pi({13: None})
    user = SimpleNamespace(pw_name="nobody", pw_uid=65534, pw_gid=65534)
    monkeypatch.setattr(pwd, "getpwuid", lambda uid: user)
    found = faults(home)
    assert "cannot open /dev/gpiochip" in found["gpio"] and "sudo adduser nobody gpio" in found["groups"]
    pi({13: "pinctrl-rp1"})
    assert "gpiochip13 (pinctrl-rp1)" in next(board_checks.check_gpio()).text


@pytest.mark.parametrize(("reading", "level"), [("45000", OK), ("72000", NOTE), ("83000", FAULT)])
def test_temperature(board, reading, level):
    board("sys/class/thermal/thermal_zone0/temp", reading)
    assert next(board_checks.check_temperature()).level == level


@pytest.mark.parametrize(
    ("alarm", "flags", "text"),
    [
        ("0", "0x0", "no under"),
        ("1", "", "under-voltage,"),
        ("0", "0x50005", "under-voltage,"),
        ("0", "0x50000", "there was"),
    ],
)
def test_power(board, tmp_path, alarm, flags, text):
    board("sys/class/hwmon/hwmon1/name", "rpi_volt\n")
    board("sys/class/hwmon/hwmon1/in0_lcrit_alarm", alarm)
    program(board, tmp_path, "vcgencmd", f"echo throttled={flags}")
    assert next(board_checks.check_power()).text.startswith(text)


def test_a_service_that_has_failed(home, board, tmp_path):
    board("upcard.service")
    program(board, tmp_path, "systemctl", "echo failed")
    assert "the service is failed" in faults(home)["service"]


def test_one_broken_check_does_not_end_the_others(home, monkeypatch):
    monkeypatch.setattr(board_checks, "check_gpio", lambda: 1 / 0)
    assert list(faults(home)) == ["gpio"]
    assert list(examine(home))[-1][0] == "power"


def test_a_running_daemon_is_asked_about_its_camera(home):
    settle(home, source="webcam:99")
    with subprocess.Popen([sys.executable, "-m", "service", "serve"], stdout=subprocess.PIPE) as daemon:
        try:
            daemon.stdout.readline()
            settle(home, source="webcam:99", port=1)
            found = {}
            while "camera" not in found and daemon.poll() is None:
                found = faults(home)
            assert list(found) == ["camera"] and "no /dev/video99" in found["camera"]
        finally:
            daemon.terminate()


def test_a_daemons_other_faults_are_given_once_and_not_as_the_cameras(home, monkeypatch):
    settle(home, more='[table]\ndeck = "gone"')
    reported = [{"part": "deck", "message": "no deck called 'gone'"}, {"part": "pipeline", "message": "oops"}]
    state = {"status": "ok", "source": "webcam", "fps": 15, "faults": reported}
    monkeypatch.setattr("service.doctor.examine.listening", lambda home: ("127.0.0.1", 0))
    monkeypatch.setattr(running, "_get", lambda daemon, path: (200, json.dumps(state)))
    found = [(part, finding.text) for part, finding in examine(home) if finding.level == FAULT]
    assert found == [("settings", "no deck called 'gone' has been taught"), ("daemon", "oops")]


@pytest.mark.parametrize(
    ("source", "more"),
    [
        ("rtsp://secret-me:secret@127.0.0.1:{port}/secret-path?key=secret", 'hostnames = ["secret.lan"]'),
        ("/secret/holiday.mp4", '[table]\ndeck = "Secret aunt"'),
        ("auto", 'password = "secret'),
        ("auto", 'open_viewing = "secret"'),
    ],
)
def test_the_report_has_versions_settings_and_faults_and_no_secrets(home, monkeypatch, source, more):
    monkeypatch.setattr("device.system.webcams.DEVICES", home)
    _, token = Pairings(home).new_token("secret phone")
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        settle(home, source.format(port=closed.getsockname()[1]), more=f"{more}\n[rules]\ndecks = 6")
        result = CliRunner().invoke(command, ["--report"])
    assert result.exit_code == 0 and f"numpy: {np.__version__}" in result.output
    assert "FAULT camera" in result.output
    assert "FAULT settings     DATA/settings.toml, line 6" in result.output or "decks = 6" in result.output
    assert not [text for text in ("secret", token, str(home), "127.0.0.1") if text in result.output.lower()]
