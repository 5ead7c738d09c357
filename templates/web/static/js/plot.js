// A line of shares (0 to 1), oldest on the left.

import { shape } from "./dom.js";
import { percent, t } from "./words.js";

// In the units of the SVG's viewBox.
const [LEFT, RIGHT, TOP, BOTTOM] = [40, 324, 8, 128];
const GRID = [0, 0.25, 0.5, 0.75, 1];

export function drawPlot(svg, shares, label) {
  svg.setAttribute("aria-label", label);
  if (!shares.length) return svg.replaceChildren();
  const y = (share) => BOTTOM - share * (BOTTOM - TOP);
  const x = (place) => (shares.length > 1 ? LEFT + (place * (RIGHT - LEFT)) / (shares.length - 1) : RIGHT);
  const points = shares.map((share, place) => `${x(place)},${y(share)}`).join(" ");
  svg.replaceChildren(
    ...GRID.flatMap((share) => [
      shape("line", { x1: LEFT, x2: RIGHT, y1: y(share), y2: y(share) }),
      shape("text", { x: LEFT - 5, y: y(share) + 4, "text-anchor": "end" }, percent(share)),
    ]),
    shape("polygon", { points: `${x(0)},${BOTTOM} ${points} ${RIGHT},${BOTTOM}` }),
    shape("polyline", { points }),
    shape("circle", { cx: RIGHT, cy: y(shares.at(-1)), r: 4 }),
    shape("text", { x: LEFT, y: BOTTOM + 17 }, t("history.oldest")),
    shape("text", { x: RIGHT, y: BOTTOM + 17, "text-anchor": "end" }, t("history.newest")),
  );
}
