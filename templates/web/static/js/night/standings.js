// A night's totals as a list and as a plot, for the phone and the TV.

import { byId, element, setAttributes, setText, shape, show, showText } from "../dom.js";
import { decimal, percent, t } from "../words.js";
import { playerName } from "./names.js";

const COLOURS = 7;
// In the units of the SVG's viewBox.
const [LEFT, RIGHT, TOP, BOTTOM] = [34, 262, 10, 166];
const LABEL_HEIGHT = 12;
const LABEL_LETTERS = 9;
const GRID_STEPS = 4;

export const amount = (value) =>
  decimal(value, 0, { maximumFractionDigits: 2, signDisplay: "exceptZero" });

const toneOf = (value) => (value > 0 ? "win" : value < 0 ? "lose" : "push");

/** `brief` leaves out how well each played. With `edit`, each player has a button that calls it. */
export function drawStandings(totals, { brief = false, edit = null }) {
  const players = totals.players.map((player) => ({ ...player, colour: colourOf(player, totals.players) }));
  const rows = players.map((player) => row(playerName(player), player, brief ? [] : notes(player, edit)));
  if (totals.house) rows.push(row(t("hand.dealer"), totals.house, []));
  byId("standings").replaceChildren(...rows);
  setAttributes(byId("standings"), { "data-empty": t("score.empty") });
  setText(byId("night-rounds"), t("score.rounds", totals));
  showText(byId("unsettled"), totals.unsettled && t(brief ? "tv.unsettled" : "score.unsettled", totals));
  show(byId("course"), totals.rounds);
  if (totals.rounds) drawCourse(byId("course").querySelector("svg"), players, totals.course_rounds);
}

// By seat, so that a player keeps a colour while the standings change.
function colourOf(player, players) {
  const order = (a, b) => a.seat - b.seat || playerName(a).localeCompare(playerName(b));
  return [...players].sort(order).indexOf(player) % COLOURS;
}

function row(name, { net, chips, colour }, below) {
  const figure = (value, key, kind) =>
    element("b", { class: kind, "data-tone": toneOf(value) }, amount(value), element("small", {}, t(key)));
  return element(
    "li",
    { class: "row", "data-colour": colour },
    element("span", { class: "who" }, name),
    ...(chips === null ? [] : [figure(chips, "score.chips", "chips")]),
    figure(net, "score.bets", "net"),
    ...below,
  );
}

function notes(player, edit) {
  const words = element("small", { class: "play" }, playWords(player));
  if (!edit) return [words];
  const button = element("button", { class: "rename", "data-change": "" }, t("player.rename"));
  button.addEventListener("click", () => edit(player));
  return [words, button];
}

function playWords({ hands, dealt, best_share, mistakes_cost }) {
  return [
    t("score.hands", { hands }),
    dealt && t("score.dealt", { dealt }),
    best_share !== null && t("score.best", { share: percent(best_share) }),
    best_share !== null && t("score.cost", { cost: decimal(mistakes_cost, 2) }),
  ]
    .filter(Boolean)
    .map((words) => words.replaceAll(" ", "\u00a0")) // a figure stays on its label's line
    .join(" · ");
}

function drawCourse(svg, players, rounds) {
  const values = players.flatMap(({ course }) => course);
  const step = roundStep((Math.max(0, ...values) - Math.min(0, ...values)) / GRID_STEPS);
  const low = Math.floor(Math.min(0, ...values) / step) * step;
  const high = Math.max(low + step, Math.ceil(Math.max(0, ...values) / step) * step);
  const x = (round) => LEFT + (round / rounds.at(-1)) * (RIGHT - LEFT);
  const y = (value) => BOTTOM - ((value - low) / (high - low)) * (BOTTOM - TOP);
  const grid = Array.from({ length: (high - low) / step + 1 }, (_, place) => low + place * step);
  const leading = [...players].sort((a, b) => b.net - a.net);
  const heights = spreadOut(leading.map(({ net }) => y(net)));
  svg.setAttribute("aria-label", players.map((each) => `${playerName(each)} ${amount(each.net)}`).join(", "));
  svg.replaceChildren(
    ...grid.flatMap((value) => [
      shape("line", { x1: LEFT, x2: RIGHT, y1: y(value), y2: y(value), class: value ? null : "level" }),
      shape("text", { x: LEFT - 5, y: y(value) + 4, "text-anchor": "end" }, amount(value)),
    ]),
    ...leading.map((player, place) =>
      shape(
        "g",
        { "data-colour": player.colour },
        shape("polyline", { points: player.course.map((net, at) => `${x(rounds[at])},${y(net)}`).join(" ") }),
        shape("text", { x: RIGHT + 5, y: heights[place] + 4 }, shortened(playerName(player))),
      ),
    ),
    shape("text", { x: LEFT, y: BOTTOM + 19 }, t("score.start")),
    shape("text", { x: RIGHT, y: BOTTOM + 19, "text-anchor": "end" }, t("score.round", { round: rounds.at(-1) })),
  );
}

/** The first of 1, 2, 5, 10, 20... that is at least this. */
function roundStep(least) {
  const power = 10 ** Math.floor(Math.log10(Math.max(1, least)));
  return [1, 2, 5, 10].map((times) => times * power).find((step) => step >= least);
}

/** Moves labels, given from the top down, until none covers another. */
function spreadOut(heights) {
  const spread = [...heights];
  for (let at = 1; at < spread.length; at++) spread[at] = Math.max(spread[at], spread[at - 1] + LABEL_HEIGHT);
  return spread.map((height, at) => Math.min(height, BOTTOM - (spread.length - 1 - at) * LABEL_HEIGHT));
}

function shortened(name) {
  const letters = [...name];
  return letters.length > LABEL_LETTERS ? `${letters.slice(0, LABEL_LETTERS - 1).join("")}…` : name;
}
