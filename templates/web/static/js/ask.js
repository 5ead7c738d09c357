// The move for a hand that is tapped in, for games where the cards are held.

import { request } from "./api.js";
import { drawCard, rankName, totalText } from "./cards.js";
import { all, byId, element, setAttributes, setText, show } from "./dom.js";
import { lost, state } from "./link.js";
import { drawBars } from "./live/bars.js";
import { settings } from "./settings.js";
import { watchAll } from "./signal.js";
import { view } from "./views.js";
import { t } from "./words.js";

const MOST_CARDS = 21;
const RETRY_MS = 2000;

let hand = [];
let tappedUpcard; // undefined follows the table; null waits for a tap
let round = null;
let asked = null; // everything that the answer on show depends on

export function startAsk() {
  for (const key of all("[data-rank]", byId("ask-ranks"))) key.addEventListener("click", () => tap(key.dataset.rank));
  byId("ask-clear").addEventListener("click", () => {
    clear();
    update();
  });
  byId("ask-split").addEventListener("change", update);
  watchAll([state, lost, settings, view], update);
}

function upcard() {
  const cards = state.value?.dealer.cards;
  return tappedUpcard !== undefined ? tappedUpcard : cards?.length === 1 ? cards[0].rank : null;
}

function tap(rank) {
  if (!upcard()) tappedUpcard = rank;
  else if (hand.length < MOST_CARDS) hand.push(rank);
  update();
}

function clear() {
  [hand, tappedUpcard] = [[], undefined];
  byId("ask-split").checked = false;
}

async function update() {
  const now = state.value;
  if (now && now.round !== round) {
    if (round !== null) clear(); // the last round's hand must not meet the next upcard
    round = now.round;
  }
  if (view.value !== "ask") return;
  const question = { player: hand, dealer: upcard(), hands: byId("ask-split").checked ? 2 : 1 };
  const table = now && [now.shoe.cards_seen, now.shoe.running_count, now.shoe.confirmed, Boolean(now.practice)];
  const showing = now && [now.dealer, ...now.hands].map(({ cards }) => cards.map(({ rank }) => rank));
  const key = JSON.stringify([question, table, showing, lost.value, settings.value?.rules]);
  if (key === asked) return;
  asked = key;
  drawCards(question);
  const obstacle = whyNot(now, question);
  drawAnswer(obstacle ?? { title: t("why.thinking") });
  if (obstacle) return;
  const words = await request("POST", "/api/advise", question).then(answerWords, (refusal) => {
    if (["busy", "unreachable"].includes(refusal.cause)) setTimeout(() => key === asked && (asked = null), RETRY_MS);
    return { tone: "unsure", title: t("hand.no_advice"), detail: refusal.message };
  });
  if (key === asked) drawAnswer(words);
}

function whyNot(now, { player, dealer }) {
  if (!now) return lost.value ? { tone: "fault", title: t("link.lost") } : { title: t("link.connecting") };
  if (now.practice) return { title: t("hand.no_advice"), detail: t("refusal.practising") };
  if (!dealer) return { title: t("ask.tap_dealer") };
  return player.length < 2 ? { title: t("ask.tap_hand"), detail: t("ask.tap_hand.about") } : null;
}

function answerWords(answer) {
  const { action, basic, deviates, insurance, confirmed } = answer;
  const total = totalText({ ...answer, cards: hand });
  const finished = ["bust", "natural", "charlie"].find((each) => answer[each]);
  const title = t(action ? `action.${action}` : finished ? `hand.${finished}` : "live.hand_done");
  return {
    tone: action ?? { bust: "lose", natural: "blackjack", charlie: "win" }[finished],
    title,
    detail: t("live.against", { total, upcard: rankName(answer.dealer) }),
    marks: [
      deviates && t("live.deviates", { basic: t(`action.${basic}`) }),
      insurance && t(insurance.take ? "live.insure" : "live.no_insurance"),
      !confirmed && t("ask.unconfirmed"),
    ],
    advice: action && answer,
  };
}

function drawAnswer({ tone = "idle", title, detail = "", marks = [], advice = null }) {
  const panel = byId("ask-answer");
  setAttributes(panel, { "data-tone": tone, class: advice ? "headline loud solid" : "headline" });
  panel.style.setProperty("--letters", title.length);
  setText(byId("ask-move"), title);
  setText(byId("ask-detail"), detail);
  byId("ask-marks").replaceChildren(...marks.filter(Boolean).map((words) => element("span", { class: "mark" }, words)));
  show(byId("ask-values"), advice);
  drawBars(advice, byId("ask-bars"));
  if (advice) setText(byId("ask-shoe"), t("ask.shoe", advice));
}

// A tap on a card takes it back. The empty place shows where the next one goes.
function drawCards({ player, dealer }) {
  const card = (rank, takeBack) => {
    const button = drawCard(element("button", { class: "card" }), { rank });
    button.addEventListener("click", () => {
      takeBack();
      update();
    });
    return button;
  };
  const next = element("span", { class: "card add" });
  byId("ask-dealer").replaceChildren(dealer ? card(dealer, () => (tappedUpcard = null)) : next);
  byId("ask-hand").replaceChildren(...player.map((rank, at) => card(rank, () => hand.splice(at, 1))), dealer ? next : "");
}
