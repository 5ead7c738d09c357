// The basic strategy chart for the house rules.

import { byId, element, setText } from "./dom.js";
import { followRules } from "./follow-rules.js";
import { startIndices } from "./indices.js";
import { connected } from "./link.js";
import { rulesSummary } from "./rules.js";
import { signal } from "./signal.js";
import { whileShowing } from "./views.js";
import { percent, t } from "./words.js";

// The first chart for a set of rules is worked out on the spot, which is slow on a small Pi.
const PATIENCE_MS = 120_000;

// Each code is a move, and what to do where that move is not allowed. The letters are the text game's
// keys, and so the same in every language.
const CODES = {
  H: ["hit"],
  S: ["stand"],
  Dh: ["double", "hit"],
  Ds: ["double", "stand"],
  P: ["split"],
  Rh: ["surrender", "hit"],
  Rs: ["surrender", "stand"],
  Rp: ["surrender", "split"],
};
const ROW_NAMES = {
  hard: (total) => total,
  soft: (total) => `A-${total === "12" ? "A" : total - 11}`,
  pairs: (rank) => `${rank}-${rank}`,
};

export function startChart() {
  const showing = signal(false);
  whileShowing("chart", [connected], () => {
    showing.set(true);
    return () => showing.set(false);
  });
  startIndices(showing);
  followRules([showing], {
    path: "/api/chart",
    patienceMs: PATIENCE_MS,
    wait: () => drawNote(t("strategy.working")),
    draw,
    fail: () => drawNote(t("strategy.failed")),
  });
}

function drawNote(note) {
  setText(byId("chart-rules"), note);
  byId("legend").replaceChildren();
  byId("charts").replaceChildren();
}

function draw(chart) {
  const share = chart.house_edge_percent / 100;
  const sizes = { edge: percent(share, 2), gain: percent(-share, 2) };
  const edge = t(share < 0 ? "strategy.player_edge" : "strategy.edge", sizes);
  const charlie = chart.rules.charlie ? ` ${t("strategy.charlie", chart.rules)}` : "";
  setText(byId("chart-rules"), `${rulesSummary(chart.rules, true)}. ${edge}${charlie}`);
  const kinds = Object.keys(ROW_NAMES);
  const used = new Set(kinds.flatMap((kind) => Object.values(chart[kind]).flat()));
  byId("legend").replaceChildren(
    ...Object.keys(CODES)
      .filter((code) => used.has(code))
      .map(legendEntry),
  );
  byId("charts").replaceChildren(...kinds.map((kind) => table(kind, chart)));
}

function meaning(code) {
  const [move, otherwise] = CODES[code].map((action) => t(`action.${action}`));
  return otherwise ? t("strategy.or_else", { move, otherwise: otherwise.toLowerCase() }) : move;
}

function legendEntry(code) {
  return element("li", { "data-tone": CODES[code][0] }, element("b", {}, code), meaning(code));
}

function table(kind, chart) {
  const heading = (scope, text) => element("th", { scope }, text);
  const cell = (code) => element("td", { "data-tone": CODES[code][0], "aria-label": meaning(code) }, code);
  const rows = Object.entries(chart[kind]).map(([hand, codes]) =>
    element("tr", {}, heading("row", ROW_NAMES[kind](hand)), ...codes.map(cell)),
  );
  const corner = element("th", { scope: "col" }, element("span", { class: "unseen" }, t("strategy.hand")));
  return element(
    "table",
    { "data-kind": kind },
    element("caption", {}, t(`strategy.${kind}`), " ", element("small", {}, t("strategy.across"))),
    element("thead", {}, element("tr", {}, corner, ...chart.dealer.map((upcard) => heading("col", upcard)))),
    element("tbody", {}, ...rows),
  );
}
