// Past rounds, and how well they were played.

import { request } from "./api.js";
import { outcomeWords, plainCard } from "./cards.js";
import { byId, element, setAttributes, setText, show, showText, syncList } from "./dom.js";
import { betterWords, playedWords } from "./live/practice.js";
import { dealerName, playerName } from "./night/names.js";
import { correctRound } from "./night/round-sheet.js";
import { followStored } from "./night/stored.js";
import { drawPlot } from "./plot.js";
import { view } from "./views.js";
import { decimal, locale, percent, t } from "./words.js";

const ROUNDS_COUNTED = 200;
const ROUNDS_LISTED = 50;
const DECISIONS_AVERAGED = 20;

const when = new Intl.DateTimeFormat(locale, {
  weekday: "short",
  day: "numeric",
  month: "short",
  hour: "numeric",
  minute: "2-digit",
});
let pages = []; // the `before` of each page that was turned to

const chosenSeat = () => Number(byId("history-seat").value);
const filters = () => `this_table=1${chosenSeat() ? `&seat=${chosenSeat()}` : ""}`;

export function startHistory() {
  view.watch(() => (pages = []));
  const reload = followStored("history", {
    fetchAll,
    draw,
    fail: (refusal) => showText(byId("history-problem"), `${t("history.failed")} ${refusal.message}`),
  });
  const turnTo = async (next) => {
    pages = next;
    show(byId("earlier-rounds"), false);
    await reload();
    byId("rounds").scrollIntoView();
  };
  byId("history-seat").addEventListener("change", () => {
    pages = [];
    reload();
  });
  byId("earlier-rounds").addEventListener("click", ({ target }) => turnTo([...pages, target.value]));
  byId("later-rounds").addEventListener("click", () => turnTo(pages.slice(0, -1)));
}

// The figures are always of the newest rounds, whichever page is listed.
async function fetchAll() {
  const fetchRounds = (more) => request("GET", `/api/history?${filters()}&${more}`);
  const [newest, page] = await Promise.all([
    fetchRounds(`limit=${ROUNDS_COUNTED}`),
    pages.length && fetchRounds(`limit=${ROUNDS_LISTED + 1}&before=${pages.at(-1)}`),
  ]);
  return { counted: newest.rounds, onward: (page || newest).rounds };
}

function draw({ counted, onward }) {
  const oldestFirst = [...counted].reverse().flatMap(judged);
  const listed = onward.slice(0, ROUNDS_LISTED);
  show(byId("history-problem"), false);
  drawFigures(counted, oldestFirst);
  drawAccuracy(oldestFirst);
  setAttributes(byId("history-csv"), { href: `/api/history.csv?${filters()}` });
  show(byId("history-csv"), counted.length);
  setAttributes(byId("rounds"), { "data-empty": t(chosenSeat() ? "history.none_here" : "history.empty") });
  syncList(byId("rounds"), listed, { key: contentKey, create: roundNode });
  show(byId("later-rounds"), pages.length);
  show(byId("earlier-rounds"), onward.length > listed.length);
  byId("earlier-rounds").value = listed.at(-1)?.id;
}

const contentKey = ({ id, ended, revision, names }) => [id, ended, revision, chosenSeat(), ...names].join("\n");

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
  const title = when.format(new Date(round.ended));
  const correct = element("button", { "data-change": "" }, t("history.edit"));
  correct.addEventListener("click", () => correctRound(round.id, title));
  const heading = element("h2", {}, round.revision ? `${title} · ${t("history.corrected")}` : title);
  return element(
    "li",
    { class: "panel round" },
    element("header", {}, heading, correct),
    ...roundLines(round),
    ...judged(round)
      .filter((decision) => !isRight(decision))
      .map(mistakeNode),
  );
}

/** The endings of "Look back" have cards and outcomes only. */
export function roundLines(round) {
  const { dealer, dealer_seat, dealer_total, dealer_bust } = round;
  return [
    line(dealerName(round, dealer_seat), dealer, dealer_total, dealer_bust ? tag("lose", t("hand.bust")) : ""),
    ...round.hands.map((hand) => line(playerName(hand), hand.cards, hand.total, outcomeTag(hand, round))),
  ];
}

function line(name, ranks, total, result) {
  const faces = ranks.map((rank) => plainCard({ rank }));
  const cards = element("span", { class: "cards" }, ...faces, element("b", {}, total ?? ""));
  return element("div", { class: "round-line" }, element("span", {}, name), cards, result);
}

const tag = (tone, words) => element("span", { class: "tag", "data-tone": tone }, words);

function outcomeTag(hand, round) {
  const { outcome, doubled, told } = hand;
  if (!outcome) return tag("idle", t("history.unfinished"));
  if (outcome === "void" && round.void === false && !told) return tag("unsure", t("history.unsettled"));
  return tag(outcome, outcomeWords(hand) + (doubled ? " ×2" : ""));
}

function mistakeNode(decision) {
  const words = `${playerName(decision)} · ${playedWords(decision)} ${betterWords(decision)}`;
  return element("p", { class: "mistake" }, words);
}
