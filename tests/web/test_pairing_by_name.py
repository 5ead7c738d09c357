import pytest
from click.testing import CliRunner

from device.system import network
from service.commands import pair

BY_NAME, BY_NUMBER = "http://cards-2.local:8021/", "http://192.168.1.9:8021/"


@pytest.fixture
def avahi(tmp_path, monkeypatch):
    """The file that holds its process's title."""
    (tmp_path / "pid").write_text("77\n")
    (tmp_path / "77").mkdir()
    monkeypatch.setattr(network, "_AVAHI_PID", tmp_path / "pid")
    monkeypatch.setattr(network, "_PROCESSES", tmp_path)
    monkeypatch.setattr("device.system.NAME", "linux")
    monkeypatch.setattr("service.web.addresses.own_addresses", lambda: ["192.168.1.9"])
    return tmp_path / "77/cmdline"


@pytest.fixture
def invite(monkeypatch):
    """Gives the address in the QR code, and what was printed."""

    def run(*flags):
        coded = []
        monkeypatch.setattr(pair, "_print_qr", coded.append)
        output = CliRunner().invoke(pair.command, flags).output
        return coded[0].partition("pair#")[0], output

    return run


def test_the_code_has_the_name_that_is_announced_and_the_number_is_offered(avahi, invite):
    avahi.write_bytes(b"avahi-daemon: running [Cards-2.local]\0\0")
    address, output = invite()
    assert address == BY_NAME and BY_NUMBER in output and "--numeric" in output
    address, output = invite("--numeric")
    assert address == BY_NUMBER and BY_NAME in output and "--numeric" not in output


@pytest.mark.parametrize("title", [None, b"vi\0", b"avahi-daemon: registering [cards.local]"])
def test_a_name_that_nothing_announces_is_not_used(avahi, invite, title):
    if title:
        avahi.write_bytes(title)
    assert invite()[0] == BY_NUMBER


def test_a_daemon_that_listens_on_one_address_is_paired_by_that(avahi, invite, home):
    avahi.write_bytes(b"avahi-daemon: running [cards.local]")
    (home / "settings.toml").write_text('[web]\nhost = "192.168.1.9"\n')
    assert invite()[0] == BY_NUMBER
