// The view for a TV across the room. It has no controls, and gives no advice unless a phone switches that on.

import { request } from "../api.js";
import { bustOrNatural, cardBack, outcomeWords, plainCard, totalText } from "../cards.js";
import { byId, element, setAttributes, show, showText } from "../dom.js";
import { connected, lost, startLink, state } from "../link.js";
import { signal, watchAll } from "../signal.js";
import { keepScreenOn, repeat, startViews, whileShowing } from "../views.js";
import { hasMessage, t } from "../words.js";
import { dealerName, seatName } from "./names.js";
import { drawStandings } from "./standings.js";
import { followStored } from "./stored.js";

const SETTINGS_MS = 2000;
// How many hands fit at each size, from the largest down.
const ROOM = [3, 8, 15];

const settings = signal(null);
let drawn;

async function loadSettings() {
  const answer = await request("GET", "/api/settings").catch(() => null);
  if (answer) settings.set(answer);
}

function drawTable() {
  const now = state.value;
  const advising = Boolean(settings.value?.night.tv_advice);
  const hands = (now?.hands ?? []).map((hand) => ({
    ...shown(hand),
    name: seatName(settings.value?.night, hand.seat),
    tag: handTag(hand, advising),
  }));
  const dealer = now && {
    ...shown(now.dealer),
    name: dealerName(settings.value?.night, now.dealer.seat),
    tag: dealerTag(now, advising),
  };
  showText(byId("tv-notice"), notice(now));
  show(byId("tv-demo"), now?.source === "demo");
  if (drawn === (drawn = JSON.stringify([dealer, hands]))) return;
  setAttributes(document.querySelector(".tv-table"), {
    "data-crowding": ROOM.filter((most) => hands.length > most).length,
  });
  byId("tv-dealer").replaceChildren(...(dealer?.ranks.length || dealer?.backs ? [handNode(dealer)] : []));
  byId("tv-hands").replaceChildren(...hands.map(handNode));
}

const shown = (holder) => ({
  ranks: holder.cards.map(({ rank, suit }) => ({ rank, suit })),
  backs: holder.face_down ?? 0,
  total: totalText(holder) + (holder.doubled ? " ×2" : ""),
});

function notice(now) {
  if (!now) return t(lost.value ? "link.lost" : "link.connecting");
  if (now.status === "ok") return !now.hands.length && !now.dealer.cards.length && t("live.no_cards");
  return t([`why.${now.hint}`, `why.${now.status}`, "why.error"].find(hasMessage));
}

function dealerTag({ dealer, insurance }, advising) {
  if (dealer.bust || dealer.natural) return bustOrNatural(dealer);
  return advising && insurance?.take ? ["double", t("live.insure"), "solid"] : null;
}

function handTag(hand, advising) {
  if (hand.outcome) return [hand.outcome, outcomeWords(hand)];
  if (hand.natural) return ["blackjack", t("hand.natural")];
  if (!advising || !hand.advice || !hand.active) return null;
  return [hand.advice.action, t(`action.${hand.advice.action}`), "solid"];
}

function handNode({ name, ranks, backs, total, tag }) {
  const [tone, words, style = ""] = tag ?? [];
  const cards = element("div", { class: "cards" }, ...ranks.map(plainCard), ...Array.from({ length: backs }, cardBack));
  cards.style.setProperty("--count", cards.children.length);
  return element(
    "div",
    { class: "tv-hand", role: "group", "aria-label": name },
    element("h2", {}, name),
    cards,
    element("p", {}, element("b", {}, total), tag ? element("span", { class: `tag ${style}`, "data-tone": tone }, words) : ""),
  );
}

startViews();
whileShowing("tv", [connected], () => repeat(loadSettings, SETTINGS_MS));
whileShowing("tv", [], keepScreenOn);
followStored("tv", {
  fetchAll: () => request("GET", "/api/totals"),
  draw: (totals) => {
    byId("standings").style.setProperty("--rows", totals.players.length + Boolean(totals.house));
    drawStandings(totals, { brief: true });
  },
  fail: () => showText(byId("unsettled"), t("history.failed")),
});
watchAll([state, lost, settings], drawTable);
startLink();
