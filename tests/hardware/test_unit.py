"""The systemd unit, and the messages that it waits for."""

import os
import re
import shutil
import socket
import subprocess
import sys

import pytest

from device.resources import TEMPLATES
from device.system.power import ACTIONS
from service.files import SERVICE_HOME
from service.notify import Notifier

SYSTEMD = TEMPLATES.with_name("systemd")
TEXT = (SYSTEMD / "upcard.service").read_text()
KEYS = dict(line.split("=", 1) for line in TEXT.splitlines() if "=" in line and not line.startswith("#"))
needs_systemd = pytest.mark.skipif(not shutil.which("systemd-analyze"), reason="needs systemd-analyze")


def analyze(tmp_path, text, *arguments):
    unit = tmp_path / "upcard.service"
    unit.write_text(re.sub(r"/opt/upcard/current/bin/\w+", "/bin/true", text))
    for helper in SYSTEMD.glob("upcard-power@.*"):
        shutil.copy(helper, tmp_path)
    return subprocess.run(["systemd-analyze", *arguments, unit], capture_output=True, text=True)


@needs_systemd
def test_systemd_accepts_the_unit_and_would_refuse_a_misspelt_key(tmp_path):
    result = analyze(tmp_path, TEXT, "verify", "--recursive-errors=no")
    assert result.returncode == 0, result.stderr
    assert analyze(
        tmp_path, TEXT.replace("WatchdogSec", "WatchSec"), "verify", "--recursive-errors=no"
    ).returncode


@needs_systemd
def test_systemd_accepts_the_power_units_that_the_service_wants(tmp_path):
    assert KEYS["Wants"].split() == [f"upcard-power@{verb}.socket" for verb in ACTIONS.values()]
    units = [tmp_path / f"upcard-power@reboot.{kind}" for kind in ("socket", "service")]
    result = analyze(tmp_path, TEXT, "verify", "--recursive-errors=no", *units)
    assert result.returncode == 0, result.stderr
    folder = re.search(r"UPCARD_POWER_SOCKETS=(\S+)", TEXT)[1]
    assert f"ListenDatagram={folder}/%i\n" in (SYSTEMD / "upcard-power@.socket").read_text()


@needs_systemd
def test_exposure_is_under_three_of_ten(tmp_path):
    result = analyze(tmp_path, TEXT, "security", "--offline=true", "--threshold=30")
    assert result.returncode == 0, result.stdout


def test_no_key_hides_the_camera_or_the_pins():
    blocking = {"PrivateDevices", "DevicePolicy", "DeviceAllow", "ProcSubset", "ProtectClock"}
    assert not KEYS.keys() & (blocking | {"PrivateNetwork", "PrivateUsers", "DynamicUser"})
    assert set(KEYS["RestrictAddressFamilies"].split()) == {"AF_UNIX", "AF_INET", "AF_INET6", "AF_NETLINK"}
    assert set(KEYS["SupplementaryGroups"].split()) == {"video", "gpio"}
    assert KEYS["WorkingDirectory"] == f"/run/{KEYS['RuntimeDirectory']}"


def test_the_service_is_watched_restarted_for_ever_and_shares_its_settings():
    assert (KEYS["Type"], KEYS["Restart"], KEYS["StartLimitIntervalSec"]) == ("notify", "always", "0")
    assert int(KEYS["WatchdogSec"]) >= 20  # opening a camera can take several seconds of one turn
    assert f"/var/lib/{KEYS['StateDirectory']}" == str(SERVICE_HOME)
    assert int(KEYS["StateDirectoryMode"], 8) & ~int(KEYS["UMask"], 8) & 0o007 == 0o005


@pytest.fixture(params=["path", "abstract"])
def systemd(request, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    name = f"@upcard-{os.urandom(8).hex()}" if request.param == "abstract" else "notify"
    with socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM) as listener:
        listener.bind(name.replace("@", "\0"))
        monkeypatch.setenv("NOTIFY_SOCKET", name)
        monkeypatch.setenv("WATCHDOG_USEC", "8000000")
        monkeypatch.delenv("WATCHDOG_PID", raising=False)
        listener.settimeout(240)
        yield listener


def test_messages_are_sent_without_repeats(systemd):
    notifier = Notifier()
    notifier.ready()
    for tenth in range(45):
        notifier.alive(tenth / 10)
        notifier.status("no\ncamera")
    notifier.stopping()
    ping = b"WATCHDOG=1"
    expected = [b"READY=1", ping, b"STATUS=no camera", ping, ping, b"STOPPING=1"]
    assert [systemd.recv(99) for _ in expected] == expected


def test_a_full_or_closed_socket_never_blocks_or_raises(systemd):
    notifier = Notifier()
    for second in range(0, 4000, 2):
        notifier.alive(second)
    assert systemd.recv(99) == b"WATCHDOG=1"
    systemd.close()
    notifier.stopping()


def test_the_daemon_is_ready_and_feeds_the_watchdog_with_no_camera(systemd):
    command = ["serve", "--source", "webcam:99", "--host", "127.0.0.1", "--port", "0"]
    environment = os.environ | {"WATCHDOG_USEC": "400000"}
    with subprocess.Popen([sys.executable, "-m", "service", *command], env=environment) as daemon:
        try:
            heard = []
            while heard.count(b"WATCHDOG=1") < 3:
                heard.append(systemd.recv(999))
        finally:
            daemon.terminate()
    assert heard.index(b"READY=1") < heard.index(b"WATCHDOG=1")
    assert b"STATUS=there is no /dev/video99" in heard
