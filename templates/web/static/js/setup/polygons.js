// Polygons as lists of [x, y], in 0-to-1 coordinates of the picture.

const SMALLEST_SIDE = 0.04;
const GRAZING = 0.005;

const clamp = (value, low, high) => Math.min(high, Math.max(low, value));
export const rounded = (value) => Math.round(value * 1e4) / 1e4;

export function box(left, top, right, bottom) {
  return [
    [left, top],
    [right, top],
    [right, bottom],
    [left, bottom],
  ].map((point) => point.map(rounded));
}

export function bounds(points) {
  const [xs, ys] = [0, 1].map((axis) => points.map((point) => point[axis]));
  return [Math.min(...xs), Math.min(...ys), Math.max(...xs), Math.max(...ys)];
}

export function centre(points) {
  return [0, 1].map((axis) => points.reduce((sum, point) => sum + point[axis], 0) / points.length);
}

/** The whole polygon moved, as far as the picture's edges allow. */
export function shifted(points, [dx, dy]) {
  const [left, top, right, bottom] = bounds(points);
  return points.map(([x, y]) =>
    [x + clamp(dx, -left, 1 - right), y + clamp(dy, -top, 1 - bottom)].map(rounded),
  );
}

/** One corner moved, or null if that would collapse the polygon or make it cross itself. */
export function withCornerMoved(points, corner, delta) {
  const moved = points.map((point, place) => (place === corner ? shifted([point], delta)[0] : point));
  const [left, top, right, bottom] = bounds(moved);
  return Math.min(right - left, bottom - top) < SMALLEST_SIDE || crossesItself(moved) ? null : moved;
}

/** Whether two polygons share more than an edge. One with a dent counts as if it were filled in. */
export function overlap(first, second) {
  const parts = ([ax, ay], [bx, by]) => {
    const length = Math.hypot(bx - ax, by - ay);
    const [one, other] = [first, second].map((points) =>
      points.map(([x, y]) => ((by - ay) * x - (bx - ax) * y) / length),
    );
    return Math.min(Math.max(...one) - Math.min(...other), Math.max(...other) - Math.min(...one)) < GRAZING;
  };
  if (!first.length || !second.length) return false;
  return ![first, second].flatMap(edgesOf).some((edge) => parts(...edge));
}

const edgesOf = (points) => points.map((point, place) => [point, points[(place + 1) % points.length]]);

function crossesItself(points) {
  const side = ([ax, ay], [bx, by], [x, y]) => (bx - ax) * (y - ay) - (by - ay) * (x - ax);
  const straddles = ([a, b], [c, d]) => side(a, b, c) * side(a, b, d) < 0;
  const edges = edgesOf(points);
  return edges.some((first) => edges.some((second) => straddles(first, second) && straddles(second, first)));
}

/** The same piece of table after the picture turns clockwise by a number of quarters. */
export function turned(points, quarters) {
  return quarters
    ? turned(
        points.map(([x, y]) => [rounded(1 - y), x]),
        quarters - 1,
      )
    : points;
}
