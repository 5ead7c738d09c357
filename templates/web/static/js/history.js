// Past rounds, and how well they were played.

import { request } from "./api.js";
import { plainCard } from "./cards.js";
import { byId, element, setAttributes, setText, show, showText, syncList } from "./dom.js";
import { connected } from "./link.js";
import { betterWords, playedWords } from "./live/practice.js";
import { drawPlot } from "./plot.js";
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
let rounds = null; // until they have been loaded

export function startHistory() {
  byId("history-seat").addEventListener("change", () => rounds && draw());
  whileShowing("history", [connected], () => repeat(load, REFRESH_MS));
}

async function load() {
  const answer = await request("GET", `/api/history?limit=${ROUNDS_COUNTED}&this_table=1`).catch((refusal) => {
    showText(byId("history-problem"), `${t("history.failed")} ${refusal.message}`);
  });
  if (!answer) return;
  show(byId("history-problem"), false);
  rounds = answer.rounds;
  draw();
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
  setAttributes(byId("rounds"), { "data-empty": t(rounds.length ? "history.none_here" : "history.empty") });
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

function mistakeNode(decision) {
  const words = `${t("live.seat", decision)} · ${playedWords(decision)} ${betterWords(decision)}`;
  return element("p", { class: "mistake" }, words);
}
