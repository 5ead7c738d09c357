"""The settings that give a place in the picture its meaning. They may change while the daemon is stopped."""

from typing import NamedTuple

from device.geometry import Polygon, Transform
from service.settings.schema import Settings

_QUARTER_TURN = Transform.of(((0, -1, 1), (1, 0, 0), (0, 0, 1)))  # in 0-to-1 coordinates


class Arrangement(NamedTuple):
    rotate: int
    dealer_line: float
    dealer_zone: Polygon
    seats: tuple[Polygon, ...]
    find_dealer: bool

    @classmethod
    def of(cls, settings: Settings) -> "Arrangement":
        table = settings.table
        return cls(
            settings.camera.rotate, table.dealer_line, table.dealer_zone, table.seats, table.find_dealer
        )


def picture_turn(degrees: int) -> Transform | None:
    """Clockwise. None for no turn at all."""
    turned = None
    for _ in range(degrees // 90 % 4):
        turned = _QUARTER_TURN @ (turned or Transform())
    return turned
