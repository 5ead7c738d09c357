// The true counts at which the best move changes. They are worked out only once somebody unfolds them.

import { byId, element, setText, show } from "./dom.js";
import { differs, settings } from "./settings.js";
import { signal, watchAll } from "./signal.js";
import { attempt } from "./toast.js";
import { signed, t } from "./words.js";

// Nine charts, on a small Pi.
const PATIENCE_MS = 300_000;

let shownRules = null;

/** `showing` says whether the strategy screen is. */
export function startIndices(showing) {
  const unfolded = signal(false);
  byId("indices").addEventListener("toggle", ({ target }) => unfolded.set(target.open));
  watchAll([showing, unfolded, settings], () => {
    if (showing.value && unfolded.value && settings.value && differs(settings.value.rules, shownRules))
      load(settings.value.rules);
  });
}

async function load(rules) {
  shownRules = rules;
  draw(t("strategy.indices.working"), []);
  const found = await attempt("GET", "/api/chart/indices", null, PATIENCE_MS);
  if (shownRules !== rules) return;
  if (found) return draw(t("strategy.indices.how"), found.indices);
  shownRules = null;
  draw(t("strategy.indices.failed"), []);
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
