// The true counts at which the best move changes. They are worked out only once somebody unfolds them.

import { byId, element, setText, show } from "./dom.js";
import { followRules } from "./follow-rules.js";
import { signal } from "./signal.js";
import { signed, t } from "./words.js";

// Nine charts, on a small Pi.
const PATIENCE_MS = 300_000;

/** `showing` says whether the strategy screen is. */
export function startIndices(showing) {
  const unfolded = signal(false);
  byId("indices").addEventListener("toggle", ({ target }) => unfolded.set(target.open));
  followRules([showing, unfolded], {
    path: "/api/chart/indices",
    patienceMs: PATIENCE_MS,
    wait: () => draw(t("strategy.indices.working"), []),
    draw: ({ indices }) => draw(t("strategy.indices.how"), indices),
    fail: () => draw(t("strategy.indices.failed"), []),
  });
}

function draw(note, indices) {
  setText(byId("indices-note"), note);
  byId("index-rows").replaceChildren(...indices.map(row));
  show(byId("index-rows").parentElement, indices.length);
}

function row({ hand, dealer, play, below, at_or_above_true_count: count }) {
  const insuring = hand === "insurance";
  const move = (name) =>
    insuring
      ? element("td", {}, t(`strategy.${name}`))
      : element("td", { "data-tone": name }, t(`action.${name}`));
  return element(
    "tr",
    {},
    element("th", { scope: "row" }, insuring ? t("action.insurance") : hand),
    element("td", {}, dealer),
    element("td", {}, element("b", {}, signed(count))),
    move(play),
    move(below),
  );
}
