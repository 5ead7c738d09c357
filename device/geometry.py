"""Points and polygons as plain tuples, with y pointing down, and maps between planes."""

import math
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property

Point = tuple[float, float]
Polygon = tuple[Point, ...]


def centre(polygon: Polygon) -> Point:
    return sum(x for x, _ in polygon) / len(polygon), sum(y for _, y in polygon) / len(polygon)


def bounds(polygon: Polygon) -> tuple[float, float, float, float]:
    """Left, top, right and bottom."""
    xs, ys = zip(*polygon, strict=True)
    return min(xs), min(ys), max(xs), max(ys)


def rectangle(left: float, top: float, right: float, bottom: float) -> Polygon:
    return (left, top), (right, top), (right, bottom), (left, bottom)


def scaled(polygon: Polygon, by_x: float, by_y: float) -> Polygon:
    return tuple((x * by_x, y * by_y) for x, y in polygon)


def edges(polygon: Polygon) -> list[tuple[Point, Point]]:
    return list(zip(polygon, polygon[1:] + polygon[:1], strict=True))


def contains(polygon: Polygon, point: Point) -> bool:
    x, y = point
    crossings = sum(
        (y1 > y) != (y2 > y) and x < x1 + (y - y1) * (x2 - x1) / (y2 - y1)
        for (x1, y1), (x2, y2) in edges(polygon)
    )
    return crossings % 2 == 1


def separation(first: Polygon, second: Polygon) -> float:
    """The gap between two convex polygons along their best edge; negative when they overlap."""
    widest = -math.inf
    for (x1, y1), (x2, y2) in edges(first) + edges(second):
        length = math.hypot(x2 - x1, y2 - y1) or 1.0
        nx, ny = (y2 - y1) / length, (x1 - x2) / length
        a = [x * nx + y * ny for x, y in first]
        b = [x * nx + y * ny for x, y in second]
        widest = max(widest, min(b) - max(a), min(a) - max(b))
    return widest


@dataclass(frozen=True)
class Transform:
    """A projective map from one plane to another. `a @ b` applies `b` first."""

    rows: tuple[tuple[float, ...], ...] = ((1.0, 0.0, 0.0), (0.0, 1.0, 0.0), (0.0, 0.0, 1.0))

    @classmethod
    def of(cls, rows: Iterable[Iterable[float]]) -> "Transform":
        return cls(tuple(tuple(map(float, row)) for row in rows))

    @classmethod
    def scaling(cls, by_x: float, by_y: float, then_add: Point = (0.0, 0.0)) -> "Transform":
        return cls.of(((by_x, 0, then_add[0]), (0, by_y, then_add[1]), (0, 0, 1)))

    def __matmul__(self, first: "Transform") -> "Transform":
        columns = tuple(zip(*first.rows, strict=True))
        return Transform(
            tuple(tuple(a * x + b * y + c * z for x, y, z in columns) for a, b, c in self.rows),
        )

    @cached_property
    def inverse(self) -> "Transform":
        (a, b, c), (d, e, f), (g, h, i) = self.rows
        adjugate = (
            (e * i - f * h, c * h - b * i, b * f - c * e),
            (f * g - d * i, a * i - c * g, c * d - a * f),
            (d * h - e * g, b * g - a * h, a * e - b * d),
        )
        determinant = a * adjugate[0][0] + b * adjugate[1][0] + c * adjugate[2][0]
        return Transform.of((value / determinant for value in row) for row in adjugate)

    def point(self, point: Point) -> Point:
        (a, b, c), (d, e, f), (g, h, i) = self.rows
        x, y = point
        depth = max(g * x + h * y + i, 1e-9)  # what lies beyond the horizon stays far away on this side
        return (a * x + b * y + c) / depth, (d * x + e * y + f) / depth

    def polygon(self, polygon: Polygon) -> Polygon:
        return tuple(map(self.point, polygon))

    def zooms(self, at: Point) -> tuple[float, float]:
        """The least and the most that it lengthens a short line there, whichever way the line runs."""
        x, y = at
        here, right, down = (complex(*self.point(p)) for p in (at, (x + 1e-3, y), (x, y + 1e-3)))
        even, uneven = (abs(right - here + way * (down - here)) / 2e-3 for way in (-1j, 1j))
        return abs(even - uneven), even + uneven
