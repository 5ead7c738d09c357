"""The service, its port and the camera. A daemon that is running holds the camera, so it is asked."""

import errno
import http.client
import json
import socket
import subprocess
from collections.abc import Collection, Iterator
from contextlib import closing, suppress
from pathlib import Path
from typing import Any

from device import system
from device.errors import CameraError, UpcardError
from service.doctor.finding import Finding, fault, from_error, note, ok
from service.settings.schema import CameraSettings, WebSettings

UNIT = Path("/etc/systemd/system/upcard.service")
_ANSWER_SECONDS = 10
_FRAMES = 5
_LOOPBACK = {"": "127.0.0.1", "0.0.0.0": "127.0.0.1", "::": "::1"}
_CHECK_FOR = {"deck": "settings", "storage": "disk"}  # the daemon's other parts have their checks' names
_CONNECT_IT = "plug in a USB webcam, or switch a Pi off and reseat both ends of its camera's ribbon"


def check_service() -> Iterator[Finding]:
    if system.NAME != "linux":
        return
    if not UNIT.exists():
        yield note("not installed as a service", "to start Upcard at boot, run `sudo make install-service`")
        return
    state = _systemctl("is-active")
    if state != "active":
        fix = "mend the other faults, then run `sudo systemctl restart upcard` (log: `journalctl -u upcard`)"
        yield fault(f"the service is {state or 'not running'}", fix)
    elif _systemctl("is-enabled") != "enabled":
        yield note("running, but it will not start at boot", "run `sudo systemctl enable upcard`")
    else:
        yield ok("running, and starts at boot")


def _systemctl(question: str) -> str:
    command = ["systemctl", question, UNIT.name]
    return subprocess.run(command, capture_output=True, text=True, timeout=_ANSWER_SECONDS).stdout.strip()


def check_port(web: WebSettings, daemon: tuple[str, int] | None) -> Iterator[Finding]:
    if daemon:
        try:
            _get(daemon, "/healthz")
            yield ok(f"Upcard answers on port {daemon[1]}")
        except (OSError, http.client.HTTPException) as error:
            yield fault(f"Upcard does not answer on port {daemon[1]}: {error}", "restart it")
        return
    try:
        family = socket.AF_INET6 if ":" in web.host else socket.AF_INET
        socket.create_server((web.host, web.port), family=family).close()
        yield ok(f"port {web.port} is free")
    except OSError as error:
        if error.errno == errno.EADDRINUSE:
            which = f" that `sudo ss -ltnp sport = {web.port}` names" if system.NAME == "linux" else ""
            fix = f"stop the program{which}, or change web.port"
            yield fault(f"another program is using port {web.port}", fix)
        else:
            fix = 'in the settings use host = "0.0.0.0" and a port above 1023'
            yield fault(f"cannot listen on {web.host} port {web.port}: {error.strerror}", fix)


def check_daemon_camera(daemon: tuple[str, int]) -> Iterator[Finding]:
    status, body = _get(daemon, "/api/state")
    if status != 200:  # it listens on a network address only, where we count as unpaired
        flowing = _get(daemon, "/healthz")[0] == 200
        yield ok("frames are flowing") if flowing else fault("no frames are coming", _CONNECT_IT)
        return
    state: dict[str, Any] = json.loads(body)
    faults = [found["message"] for found in state["faults"] if found["part"] == "camera"]
    for message in faults:
        yield from_error(message, _CONNECT_IT)
    if state["status"] == "dark":
        yield note("the table is dark", "switch on a lamp, and take off the lens cap")
    elif state["status"] != "no-camera":
        yield ok(f"{state['source']}, in use by Upcard at {state['fps']:.0f} frames a second")
    elif not faults:
        yield note("the camera is still starting", "run this again in a moment")


def check_daemon_faults(daemon: tuple[str, int] | None, failed: Collection[str]) -> Iterator[Finding]:
    """What else a running daemon complains of, unless one of the `failed` checks has said so already."""
    if "port" in failed:
        return
    for found in ask_daemon(daemon, "/api/state").get("faults", ()):
        if _CHECK_FOR.get(found["part"], found["part"]) not in failed:
            yield from_error(found["message"], "restart Upcard")


def check_camera(settings: CameraSettings) -> Iterator[Finding]:
    from device.camera.base import CameraStarting
    from device.camera.sources import open_camera

    if settings.source.lower() == "demo":
        yield note("the settings choose the demo table", 'for a real camera, set camera.source to "auto"')
        return
    try:
        with closing(open_camera(settings.source, **settings.opening)) as camera:
            pictures: list[tuple[int, ...]] = []
            while len(pictures) < _FRAMES:
                with suppress(CameraStarting):
                    pictures.append(camera.read().image().shape)
            yield ok(getattr(camera, "about", f"{settings.source}, {pictures[-1][1]}x{pictures[-1][0]}"))
    except UpcardError as error:
        fix = "stop the other program" if "another program" in str(error) else _CONNECT_IT
        yield from_error(error, fix if isinstance(error, CameraError) else "correct camera.source")


def ask_daemon(daemon: tuple[str, int] | None, path: str) -> dict[str, Any]:
    """Empty if none is running, or it will not say."""
    with suppress(OSError, ValueError, http.client.HTTPException):
        status, body = _get(daemon, path) if daemon else (0, b"")
        if status == 200:
            return json.loads(body)
    return {}


def _get(daemon: tuple[str, int], path: str) -> tuple[int, bytes]:
    host, port = daemon
    with closing(http.client.HTTPConnection(_LOOPBACK.get(host, host), port, _ANSWER_SECONDS)) as connection:
        connection.request("GET", path)
        response = connection.getresponse()
        return response.status, response.read()
