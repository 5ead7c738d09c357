"""Points and polygons as plain tuples, with y pointing down."""

import math

Point = tuple[float, float]
Polygon = tuple[Point, ...]


def centre(polygon: Polygon) -> Point:
    return sum(x for x, _ in polygon) / len(polygon), sum(y for _, y in polygon) / len(polygon)


def bounds(polygon: Polygon) -> tuple[float, float, float, float]:
    """Left, top, right and bottom."""
    xs, ys = zip(*polygon, strict=True)
    return min(xs), min(ys), max(xs), max(ys)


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
