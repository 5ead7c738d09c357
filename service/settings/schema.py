"""Every setting, with its default and its check."""

import os
import re
from collections.abc import Mapping
from dataclasses import asdict, dataclass, field, fields, replace
from typing import Any

from device.camera.address import Address, looks_like_address, parse_address
from device.errors import BadInput
from device.geometry import Polygon, bounds
from service.blackjack.rules import Rules
from service.checks import Check, boolean, checked, choice, known_key, list_of, number, shown, text, whole
from service.messages import LANGUAGES

MAX_SEATS = 7
_MAX_CORNERS = 16
_SMALLEST_ZONE = 0.02

deck_name, player_name, stake = text(40), text(20), number(0, 100_000)


def _key(default: Any, check: Check) -> Any:
    return field(default=default, metadata={"check": check})


def _pin(value: object) -> int | None:
    if value is None or value is False or str(value).strip().lower() in ("off", "none", "false", ""):
        return None
    try:
        return whole(2, 27)(value)
    except BadInput:
        raise BadInput(f'must be a BCM pin number from 2 to 27, or "off", not {shown(value)}') from None


def _source(value: object) -> str:
    if isinstance(value, Address):  # checked already; its text alone has no password
        return value
    source = text(1000)(value)
    if looks_like_address(source) and not os.path.exists(source):  # noqa: PTH110 (Path's can raise, quoting it)
        return parse_address(source)
    return source.lower() if source.lower() == "demo" or names_a_camera(source.lower()) else source


def names_a_camera(source: str) -> bool:
    if isinstance(source, Address):
        return True
    return re.fullmatch(r"auto|picamera|webcam(:[0-9]{1,3})?|/dev/video[0-9]{1,3}", source) is not None


def _size(value: object) -> str:
    size = text(20)(value).lower().replace(" ", "")
    found = re.fullmatch(r"([0-9]+)x([0-9]+)", size)
    if size != "auto" and not (found and all(120 <= int(side) <= 4608 for side in found.groups())):
        raise BadInput(f'must be "auto" or like "1280x720", each side 120 to 4608, not {shown(value)}')
    return size


def _penetration(value: object) -> int:
    percent = str(value).strip().removesuffix("%")
    return 0 if percent == "0" else whole(25, 90)(percent)


def _point(value: object) -> tuple[float, float]:
    if not isinstance(value, list | tuple) or len(value) != 2:
        raise BadInput(f"must hold [x, y] points, not {shown(value)}")
    x, y = (round(number(0, 1)(part), 4) for part in value)
    return x, y


def _polygon(value: object) -> Polygon:
    points: Polygon = list_of(_point, _MAX_CORNERS, "[x, y] points")(value)
    if points:
        left, top, right, bottom = bounds(points)
        if len(points) < 3 or min(right - left, bottom - top) < _SMALLEST_ZONE:
            raise BadInput(f"must be empty or enclose an area with 3 or more points, not {shown(value)}")
    return points


@dataclass(frozen=True)
class CameraSettings:
    source: str = _key("auto", _source)
    size: str = _key("auto", _size)
    fps: int = _key(15, whole(2, 30))
    rotate: int = _key(0, choice(0, 90, 180, 270))  # clockwise
    mains_hz: int = _key(0, choice(0, 50, 60))  # 0 leaves flicker control off
    focus_metres: float = _key(0.0, number(0, 5))  # 0 focuses by itself
    keep_seconds: int = _key(0, whole(0, 300))  # of video, in memory

    @property
    def pixels(self) -> tuple[int, int] | None:
        width, _, height = self.size.partition("x")
        return (int(width), int(height)) if height else None

    @property
    def opening(self) -> dict[str, Any]:
        """What a camera is opened with, so that a change to it means opening the camera again."""
        return {
            "size": self.pixels,
            "fps": self.fps,
            "mains_hz": self.mains_hz,
            "focus_metres": self.focus_metres,
        }


@dataclass(frozen=True)
class TableSettings:
    """Polygons are in 0-to-1 coordinates of the rotated, uncropped picture. An empty one is not set."""

    dealer_line: float = _key(0.4, number(0.05, 0.95))
    region: Polygon = _key((), _polygon)
    dealer_zone: Polygon = _key((), _polygon)
    seats: tuple[Polygon, ...] = _key((), list_of(_polygon, MAX_SEATS, "polygons"))
    discard: Polygon = _key((), _polygon)
    find_dealer: bool = _key(False, boolean)  # from the cards, in place of the dealer's line and zone
    sideways_double: bool = _key(True, boolean)
    deck: str = _key("", deck_name)  # empty for the built-in templates alone
    practice: bool = _key(False, boolean)
    language: str = _key("en", choice(*LANGUAGES))  # of the labels on the video, which all viewers share


@dataclass(frozen=True)
class CountingSettings:
    """All but the spread are for the text game."""

    spread: int = _key(8, whole(1, 50))  # the largest bet suggested, in smallest bets
    penetration: int = _key(0, _penetration)  # percent of the shoe; 0 is the usual depth
    players: int = _key(0, whole(0, MAX_SEATS - 1))
    quiz: bool = _key(False, boolean)


@dataclass(frozen=True)
class NightSettings:
    """The lists have seat 1 first. An empty name or a stake of 0 is not set."""

    names: tuple[str, ...] = _key((), list_of(player_name, MAX_SEATS, "names"))
    stakes: tuple[float, ...] = _key((), list_of(stake, MAX_SEATS, "numbers"))  # the chips in one bet
    tv_advice: bool = _key(False, boolean)


@dataclass(frozen=True)
class LedSettings:
    hit: int | None = _key(17, _pin)
    stand: int | None = _key(27, _pin)
    double: int | None = _key(22, _pin)
    split: int | None = _key(23, _pin)
    seat: int = _key(0, whole(0, MAX_SEATS))  # 0 follows the lowest seat that has cards

    @property
    def pins(self) -> dict[str, int | None]:
        return {"hit": self.hit, "stand": self.stand, "double": self.double, "split": self.split}


@dataclass(frozen=True)
class ButtonSettings:
    shuffle: int | None = _key(None, _pin)
    next: int | None = _key(None, _pin)

    @property
    def pins(self) -> dict[str, int | None]:
        return asdict(self)


@dataclass(frozen=True)
class WebSettings:
    host: str = _key("0.0.0.0", text(253))
    port: int = _key(8021, whole(0, 65535))
    open_viewing: bool = _key(False, boolean)
    hostnames: tuple[str, ...] = _key((), list_of(text(253), 16, "names"))  # beyond the device's own


@dataclass(frozen=True)
class Settings:
    rules: Rules = field(default_factory=Rules)
    camera: CameraSettings = field(default_factory=CameraSettings)
    table: TableSettings = field(default_factory=TableSettings)
    counting: CountingSettings = field(default_factory=CountingSettings)
    night: NightSettings = field(default_factory=NightSettings)
    leds: LedSettings = field(default_factory=LedSettings)
    buttons: ButtonSettings = field(default_factory=ButtonSettings)
    web: WebSettings = field(default_factory=WebSettings)

    def changed(self, changes: Mapping[str, object]) -> "Settings":
        """A copy with unchecked `{section: {key: value}}` changes. Raises BadInput naming the key."""
        settings = self
        for section, values in clean(changes).items():
            settings = replace(settings, **{section: replace(getattr(settings, section), **values)})
        _refuse_shared_pins(settings)
        return settings


class BadSetting(BadInput):
    """Remembers the section and key as they were spelt, so that a file's line can be named."""

    def __init__(self, message: str, section: str, key: str | None) -> None:
        super().__init__(message)
        self.section, self.key = section, key


def clean(changes: Mapping[str, object]) -> dict[str, dict[str, Any]]:
    """The same changes with every name in its usual spelling and every value checked."""
    defaults = Settings()
    cleaned: dict[str, dict[str, Any]] = {}
    for spelt_section, values in changes.items():
        spelt_key = None
        try:
            section = known_key(spelt_section, [part.name for part in fields(defaults)], "section")
            if not isinstance(values, Mapping):
                raise BadInput(f"{section} must be a table of settings, not {shown(values)}")
            if section in cleaned:
                raise BadInput(f"the section {section} is there twice")
            cleaned[section] = {}
            checks = {key.name: key.metadata["check"] for key in fields(getattr(defaults, section))}
            for spelt_key, value in values.items():
                key = known_key(spelt_key, checks, f"{section} setting")
                if key in cleaned[section]:
                    raise BadInput(f"{section}.{key} is set twice")
                cleaned[section][key] = checked(f"{section}.{key}", checks[key], value)
        except BadInput as error:
            raise BadSetting(str(error), spelt_section, spelt_key) from None
    return cleaned


def _refuse_shared_pins(settings: Settings) -> None:
    wired = [("leds", *item) for item in settings.leds.pins.items()]
    wired += [("buttons", *item) for item in settings.buttons.pins.items()]
    users: dict[int, str] = {}
    # Defaults first, so that the key named is one that the user wrote.
    for section, key, pin in sorted(wired, key=lambda wire: wire[2] != LedSettings().pins.get(wire[1])):
        if pin in users:
            raise BadSetting(f"{section}.{key} and {users[pin]} both use pin {pin}", section, key).because(
                "pin-in-use", pin=pin
            )
        if pin is not None:
            users[pin] = f"{section}.{key}"
