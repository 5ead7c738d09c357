"""What to attach to a bug report: versions, settings and findings, with nothing secret or personal."""

import getpass
import json
import platform
import re
import socket
from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import asdict
from importlib import metadata
from pathlib import Path
from typing import Any

from device.errors import UpcardError
from device.health import pi_model
from service.doctor.examine import examine
from service.doctor.running import ask_daemon
from service.settings.file import load_settings
from service.settings.schema import Settings, names_a_camera
from service.web.addresses import listening

_PACKAGES = (
    "upcard",
    "numpy",
    "opencv-python-headless",
    "av",
    "picamera2",
    "gpiozero",
    "flask",
    "cheroot",
    "pillow",
)
_STATE_FIELDS = ("source", "size", "fps", "status")


def report(home: Path) -> Iterator[str]:
    daemon = listening(home)
    state, settings = ask_daemon(daemon, "/api/state"), ask_daemon(daemon, "/api/settings")
    with suppress(UpcardError):  # the checks say why
        settings = settings or asdict(load_settings(home))
    yield "[versions]"
    yield f"system: {pi_model() or platform.machine()}, {platform.platform()}"
    yield f"python: {platform.python_version()}"
    for package in _PACKAGES:
        with suppress(metadata.PackageNotFoundError):
            yield f"{package}: {metadata.version(package)}"
    yield "\n[settings that differ from the defaults]"
    defaults, private = json.loads(json.dumps(asdict(Settings()))), _own_names(home)
    for section, values in json.loads(json.dumps(settings)).items():
        for key, value in values.items():
            if value != defaults.get(section, {}).get(key):
                yield f"{section}.{key} = {json.dumps(_shown(section, key, value, private))}"
    if state:
        yield "\n[running]"
        yield from (_scrubbed(f"{field}: {state[field]}", private) for field in _STATE_FIELDS)
    yield "\n[checks]"
    for part, finding in examine(home):
        yield f"{finding.level:6}{part:13}{_scrubbed(' '.join(finding.text.split()), private)}"


def _shown(section: str, key: str, value: Any, private: dict[str, str]) -> Any:
    """Numbers and choices are shown. Text that a person wrote is not, and is added to `private`."""
    if isinstance(value, list):
        return [_shown(section, key, item, private) for item in value]
    if not isinstance(value, str | dict) or section == "rules" or key == "size":
        return value
    if key == "source" and isinstance(value, str):
        if value == "demo" or names_a_camera(value):
            return value
        if address := re.match(r"(\w+)://(?:.*@)?(\[.*?\]|[^:/?]*)", value):
            private[address[2]] = "CAMERA"
            return f"{address[1]}://CAMERA"
    if value:
        private[str(value)] = key.upper()
    return key.upper()


def _own_names(home: Path) -> dict[str, str]:
    names = {str(home): "DATA", socket.gethostname(): "HOST"}
    with suppress(OSError, KeyError, RuntimeError, ImportError):
        names |= {str(Path.home()): "HOME", getpass.getuser(): "USER"}
    return names


def _scrubbed(line: str, private: Mapping[str, str]) -> str:
    """A mistake in the settings is quoted by its check, and could be anything."""
    line = re.sub(r"""(line \d+: .*? (in|not|setting|section) )['"\[{].*""", r"\1...", line)
    for text in sorted(private, key=len, reverse=True):
        if len(text) > 1:
            line = re.sub(rf"(?<![\w-]){re.escape(text)}(?![\w-])", private[text], line)
    return line
