import io
import zipfile

import pytest

from device.system import power
from tests.daemon.histories import store_rounds
from tests.web.test_access import bearer


def test_a_backup_holds_the_folder_but_no_cameras_password(remote, shared, home):
    (home / "settings.toml").write_text('[camera]\nsource = "rtsp://ann:hunter2@cam/live"\n')
    token = bearer(shared)
    with remote().get("/api/backup", headers=token) as response:
        archive = zipfile.ZipFile(io.BytesIO(response.data))
        assert response.headers["Content-Disposition"].startswith('attachment; filename="upcard-2')
    assert archive.read("settings.toml") == b'[camera]\nsource = "rtsp://***@cam/live"\n'
    assert archive.read("pairings.json") == (home / "pairings.json").read_bytes()
    assert token["Authorization"][7:].encode() not in archive.read("pairings.json")


def test_a_viewer_gets_no_backup(remote, backend):
    backend.change_settings({"web": {"open_viewing": True}})
    assert [remote().open("/api/backup", method=method).status_code for method in ("GET", "HEAD")] == [
        401
    ] * 2


def test_the_history_is_cleared_only_by_a_plain_request(local, backend):
    store_rounds(backend.home, 2)
    assert local.delete("/api/history?limit=1").status_code == 400
    assert local.delete("/api/history", json={"id": 1}).status_code == 400
    assert local.delete("/api/history").json == {"deleted": 2}


def test_a_daemon_started_by_hand_cannot_use_the_power(local):
    assert local.get("/api/power").json == {"actions": []}
    assert local.post("/api/power", json={"action": "off"}).json["cause"] == "forbidden"


@pytest.mark.parametrize(("action", "unit"), [("off", "poweroff"), ("restart", "reboot")])
def test_each_action_knocks_on_its_own_socket(local, power_sockets, action, unit):
    assert local.get("/api/power").json == {"actions": ["off", "restart"]}
    for body in ({}, {"action": "halt"}, {"action": "../reboot"}):
        assert local.post("/api/power", json=body).status_code == 400
    elsewhere = {"Origin": "http://elsewhere.example"}
    assert local.post("/api/power", json={"action": action}, headers=elsewhere).status_code == 403
    assert power_sockets.knocked() == []
    assert local.post("/api/power", json={"action": action}).json == {"action": action}
    assert power_sockets.knocked() == [unit]


def test_an_action_whose_unit_was_masked_is_not_offered(local, power_sockets):
    power_sockets.sockets["poweroff"].close()  # its file stays, as under systemd
    assert local.get("/api/power").json == {"actions": ["restart"]}
    assert local.post("/api/power", json={"action": "off"}).json["cause"] == "forbidden"


def test_a_request_that_systemd_does_not_take_is_an_error(local, power_sockets, monkeypatch):
    power_sockets.sockets["poweroff"].close()
    monkeypatch.setattr(power, "possible_actions", lambda: ["off"])
    response = local.post("/api/power", json={"action": "off"})
    assert response.status_code == 503 and "systemd did not take" in response.json["error"]
