"""macOS and Windows, as far as Linux can stand in for them."""

import json
import os
import re
import subprocess
import sys
import threading
import urllib.request
from pathlib import Path
from types import SimpleNamespace

import ifaddr
import pytest

from device import system
from device.system import files
from device.system.processes import is_running
from service.files import write_whole
from service.web.addresses import addresses

# Runs the command in a Python that lacks what Windows' lacks.
WITHOUT_UNIX = """
import os, shutil, signal, socket, sys, time
shutil.disk_usage = lambda _, usage=shutil.disk_usage("."): usage
sys.modules.update(dict.fromkeys(["fcntl", "termios", "tty", "pty", "pwd", "grp", "resource"]))
for module, names in (
    (os, "geteuid getuid chown statvfs getgrouplist ST_RDONLY"),
    (signal, "SIGHUP SIGCONT SIGTSTP pthread_sigmask"),
    (time, "clock_gettime CLOCK_BOOTTIME CLOCK_MONOTONIC"),
    (socket, "if_nameindex MSG_DONTWAIT TCP_NOTSENT_LOWAT TCP_USER_TIMEOUT"),
):
    for name in names.split():
        delattr(module, name)
import device.system
device.system.NAME = "windows"
from service.cli import main
main()
"""
UPCARD = [sys.executable, "-c", WITHOUT_UNIX]


def run(*arguments, stdin=""):
    return subprocess.run([*UPCARD, *arguments], input=stdin, capture_output=True, text=True, timeout=300)


def test_serve_pair_and_doctor_need_nothing_of_unix():
    command = [*UPCARD, "serve", "--source", "demo", "--host", "127.0.0.1", "--port", "0"]
    environment = os.environ | {"PYTHONUNBUFFERED": "1"}
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True, env=environment) as daemon:
        try:
            site = [daemon.stdout.readline() for _ in range(2)][1].strip()
            invitation = run("pair").stdout
            assert f"open {site}" in invitation
            code = json.dumps({"code": invitation.partition("Code: ")[2][:6]}).encode()
            with urllib.request.build_opener(urllib.request.ProxyHandler({})).open(
                site + "pair", code
            ) as phone:
                assert json.load(phone)["kind"] == "phone"
            doctor = run("doctor")
            assert "Upcard answers on port" in doctor.stdout and "could not be checked" not in doctor.stdout
        finally:
            daemon.terminate()
    assert daemon.returncode == 0


def test_play_needs_nothing_of_unix(home):
    game = run("play", "--seed", "1", stdin="\ns\nq\n")
    assert game.returncode == 0, game.stderr
    assert json.loads((home / "game.json").read_text())["version"]


def test_only_the_seam_imports_a_unix_module():
    unix = re.compile(r"^\s*(import|from) (fcntl|termios|tty|pty|pwd|grp|resource)\b", re.MULTILINE)
    seam = Path(system.__file__).parent
    sources = [
        path for package in ("device", "service") for path in (seam.parents[1] / package).rglob("*.py")
    ]
    assert {path.parent for path in sources if unix.search(path.read_text())} == {seam}


@pytest.mark.parametrize(
    "adapters",
    [
        {"lo0": "127.0.0.1", "utun3": "100.64.0.9", "bridge100": "192.168.64.1", "en0": "192.168.1.20"},
        {
            "Hyper-V Virtual Ethernet Adapter": "172.20.0.1",
            "Bluetooth": "169.254.3.3",
            "Wi-Fi 6": "192.168.1.20",
        },
        {"lo": "127.0.0.1", "docker0": "172.17.0.1", "wlan0": "192.168.1.20"},
    ],
    ids=["macos", "windows", "linux"],
)
def test_the_first_address_is_the_one_on_the_home_network(monkeypatch, adapters):
    listed = [
        SimpleNamespace(
            nice_name=name, ips=[SimpleNamespace(ip=("fe80::1", 0, 1)), SimpleNamespace(ip=address)]
        )
        for name, address in adapters.items()
    ]
    monkeypatch.setattr(ifaddr, "get_adapters", lambda: listed)
    urls = addresses("0.0.0.0", 8021)
    assert (urls[0], urls[-1]) == ("http://192.168.1.20:8021/", "http://localhost:8021/")


def test_on_windows_a_file_that_is_being_read_is_replaced_a_moment_later(home, monkeypatch):
    refusals, replace = [PermissionError(13, "Access is denied")] * 3, Path.replace

    def while_being_read(new, old):
        if refusals:
            raise refusals.pop()
        return replace(new, old)

    monkeypatch.setattr(system, "NAME", "windows")
    monkeypatch.setattr(Path, "replace", while_being_read)
    write_whole(home / "file", b"new")
    assert [file.read_bytes() for file in home.iterdir()] == [b"new"]


def test_a_lock_keeps_out_another_thread_until_it_is_let_go(home):
    got = []

    def try_it():
        try:
            with files.locked(home / "file", 0):
                got.append(True)
        except TimeoutError:
            got.append(False)

    with files.locked(home / "file", 0):
        other = threading.Thread(target=try_it)
        other.start()
        other.join()
    try_it()
    assert got == [False, True]


def test_a_process_that_has_ended_is_not_running():
    with subprocess.Popen([sys.executable, "-c", "input()"], stdin=subprocess.PIPE) as process:
        assert is_running(process.pid)
        process.communicate(b"\n")
    assert not is_running(process.pid)
