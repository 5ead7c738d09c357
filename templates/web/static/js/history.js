// Past rounds, and how well they were played.

import { request } from "./api.js";
import { plainCard } from "./cards.js";
import { byId, element, setText, syncList } from "./dom.js";
import { connected, state } from "./link.js";
import { drawPlot } from "./plot.js";
import { attempt } from "./toast.js";
import { repeat, whileShowing } from "./views.js";
import { decimal, locale, percent, t } from "./words.js";

const ROUNDS_COUNTED = 200;
const ROUNDS_LISTED = 50;
const DECISIONS_AVERAGED = 20;
const REFRESH_MS = 10_000;

const when = new Intl.DateTimeFormat(locale, {
  weekday: "short",
  day: "numeric",
  month: "short",
  hour: "numeric",
  minute: "2-digit",
});
let rounds = [];

// The rounds of the demo, of a video file and of the real table are never mixed.
const tableOf = ({ source }) => (source === "demo" || source === "file" ? source : "camera");

export function startHistory() {
  byId("history-seat").addEventListener("change", draw);
  whileShowing("history", [connected], () => {
    const table = tableOf(state.value);
    let ask = attempt; // a failure is reported once, not at every refresh
    return repeat(async () => {
      const answer = await ask("GET", `/api/history?limit=${ROUNDS_COUNTED}`).catch(() => null);
      ask = request;
      rounds = answer?.rounds.filter((round) => tableOf(round) === table) ?? rounds;
      draw();
    }, REFRESH_MS);
  });
}

function draw() {
  const seat = Number(byId("history-seat").value);
  const atSeat = (items) => items.filter((item) => !seat || item.seat === seat);
  const played = rounds
    .map((round) => ({ ...round, hands: atSeat(round.hands), decisions: atSeat(round.decisions) }))
    .filter((round) => round.hands.length);
  const oldestFirst = [...played].reverse().flatMap(judged);
  drawFigures(played, oldestFirst);
  drawAccuracy(oldestFirst);
  syncList(byId("rounds"), played.slice(0, ROUNDS_LISTED), {
    key: (round) => `${round.id}:${seat}`,
    create: roundNode,
  });
}

const judged = (round) => (round.void ? [] : round.decisions.filter((decision) => decision.move !== null));
const isRight = (decision) => decision.move === decision.best || decision.cost === 0;
const accuracy = (decisions) => decisions.filter(isRight).length / decisions.length;

function drawFigures(played, decisions) {
  setText(byId("history-rounds"), played.length);
  setText(byId("history-decisions"), decisions.length);
  setText(byId("history-accuracy"), decisions.length ? percent(accuracy(decisions)) : "–");
  setText(
    byId("history-cost"),
    decimal(
      decisions.reduce((sum, { cost }) => sum + cost, 0),
      2,
    ),
  );
}

function drawAccuracy(decisions) {
  const shares = decisions.map((_, end) =>
    accuracy(decisions.slice(Math.max(0, end + 1 - DECISIONS_AVERAGED), end + 1)),
  );
  const caption = shares.length
    ? t("history.plot_caption", { count: DECISIONS_AVERAGED, share: percent(shares.at(-1)) })
    : t("history.no_decisions");
  drawPlot(byId("accuracy").querySelector("svg"), shares, caption);
  setText(byId("accuracy").querySelector("p"), caption);
}

function roundNode(round) {
  return element(
    "li",
    { class: "panel round" },
    element("h2", {}, when.format(new Date(round.ended))),
    ...roundLines(round),
    ...judged(round)
      .filter((decision) => !isRight(decision))
      .map(mistakeNode),
  );
}

export function roundLines({ dealer, hands }) {
  return [
    line(t("hand.dealer"), dealer, ""),
    ...hands.map((hand) => line(t("live.seat", { seat: hand.seat }), hand.cards, outcomeTag(hand))),
  ];
}

function line(name, ranks, tag) {
  const cards = element("span", { class: "cards" }, ...ranks.map(plainCard));
  return element("div", { class: "round-line" }, element("span", {}, name), cards, tag);
}

function outcomeTag({ outcome, doubled }) {
  const text = outcome ? t(`outcome.${outcome}`) : t("history.unfinished");
  return element("span", { class: "tag", "data-tone": outcome ?? "idle" }, doubled ? `${text} ×2` : text);
}

function mistakeNode({ seat, cards, upcard, move, best, cost }) {
  const played = t("practice.played", { cards: cards.join("-"), upcard, move: t(`action.${move}`) });
  const better = t("practice.better", { best: t(`action.${best}`), cost: decimal(cost, 3) });
  return element("p", { class: "mistake" }, `${t("live.seat", { seat })} · ${played} ${better}`);
}
