// The sheet that corrects or voids a finished round. Nothing is sent until it is saved.

import { request } from "../api.js";
import { cardName, drawCard } from "../cards.js";
import { all, byId, element, setAttributes, setText, show } from "../dom.js";
import { settings } from "../settings.js";
import { attempt, toast } from "../toast.js";
import { t } from "../words.js";
import { SEATS, seatName } from "./names.js";

const OUTCOMES = ["win", "lose", "push", "blackjack", "surrender", "void"];

const sheet = byId("round-sheet");
const rankSheet = byId("rank-sheet");
const standing = byId("round-standing");
let round, draft, onRank;

export function startRoundSheet() {
  const choose = (rank) => {
    rankSheet.close();
    onRank(rank);
    draw();
  };
  for (const key of all("[data-rank]", rankSheet)) key.addEventListener("click", () => choose(key.dataset.rank));
  byId("rank-remove").addEventListener("click", () => choose(null));
  byId("round-add-hand").addEventListener("click", addHand);
  byId("round-save").addEventListener("click", save);
}

/** The list may show one seat's hands only, so the whole round is fetched. */
export async function correctRound(id, title) {
  const found = await attempt("GET", `/api/history/${id}`);
  if (!found || sheet.open) return;
  round = found;
  draft = playOf(round);
  standing.value = round.void ? (round.counted ? "void" : "never_dealt") : "played";
  standing.lastElementChild.hidden = round.counted && settings.value?.rules.shuffle !== "shoe";
  setText(byId("round-title"), title);
  setText(byId("round-problem"), "");
  draw();
  sheet.showModal();
}

function playOf({ dealer, dealer_seat, hands }) {
  const copy = ({ seat, cards, doubled, told }) => ({ seat, cards: [...cards], doubled, told });
  return { dealer: [...dealer], dealer_seat, hands: hands.map(copy) };
}

async function save() {
  const marks = { void: standing.value !== "played", counted: standing.value !== "never_dealt" };
  const samePlay = JSON.stringify(draft) === JSON.stringify(playOf(round));
  if (samePlay && marks.void === round.void && marks.counted === round.counted) return sheet.close();
  try {
    await request("PATCH", `/api/history/${round.id}`, { ...draft, ...marks, revision: round.revision });
    sheet.close();
    toast(t("past.saved"));
  } catch (refusal) {
    setText(byId("round-problem"), refusal.message);
  }
}

function addHand() {
  const taken = [draft.dealer_seat, ...draft.hands.map(({ seat }) => seat)];
  const seat = SEATS.find((each) => !taken.includes(each)) ?? SEATS.at(-1);
  pickRank(t("card.add"), undefined, false, (rank) =>
    draft.hands.push({ seat, cards: [rank], doubled: false, told: null }),
  );
}

function pickRank(title, current, removable, then) {
  onRank = then;
  setText(byId("rank-title"), title);
  for (const key of all("[data-rank]", rankSheet)) setAttributes(key, { "aria-pressed": key.dataset.rank === current });
  show(byId("rank-remove"), removable);
  rankSheet.showModal();
}

// A hand goes with its last card.
function draw() {
  draft.hands = draft.hands.filter(({ cards }) => cards.length);
  byId("round-hands").replaceChildren(dealerNode(), ...draft.hands.map(handNode));
}

function dealerNode() {
  const who = draft.dealer_seat ? [seatChoice(draft, "dealer_seat")] : [];
  return group(t("hand.dealer"), [element("b", {}, t("hand.dealer")), ...who], cardsNode(draft.dealer, false));
}

function handNode(hand) {
  const outcomes = [["", t("past.by_cards")], ...OUTCOMES.map((each) => [each, t(`outcome.${each}`)])];
  const told = choice(t("past.result"), outcomes, hand.told ?? "", (value) => (hand.told = value || null));
  const doubled = element("button", { class: "toggle", "aria-label": t("hand.doubled"), "aria-pressed": hand.doubled }, "×2");
  doubled.addEventListener("click", () => {
    hand.doubled = !hand.doubled;
    setAttributes(doubled, { "aria-pressed": hand.doubled });
  });
  const cards = cardsNode(hand.cards, draft.hands.length > 1);
  return group(seatName(round, hand.seat), [seatChoice(hand, "seat"), told, doubled], cards);
}

function group(name, controls, cards) {
  const top = element("div", { class: "past-controls" }, ...controls);
  return element("div", { class: "past-hand", role: "group", "aria-label": name }, top, cards);
}

function seatChoice(holder, key) {
  const seats = SEATS.map((seat) => [seat, seatName(round, seat)]);
  return choice(t("card.place"), seats, holder[key], (seat) => (holder[key] = Number(seat)));
}

function choice(label, options, value, onChange) {
  const nodes = options.map(([each, words]) => element("option", { value: each }, words));
  const select = element("select", { "aria-label": label }, ...nodes);
  select.value = value;
  select.addEventListener("change", () => onChange(select.value));
  return select;
}

function cardsNode(cards, mayEmpty) {
  const buttons = cards.map((rank, at) => {
    const button = drawCard(element("button", { class: "card" }), { rank });
    const title = rank ? t("card.correct", { card: cardName({ rank }) }) : t("card.which");
    const replace = (chosen) => cards.splice(at, 1, ...(chosen ? [chosen] : []));
    button.addEventListener("click", () => pickRank(title, rank, mayEmpty || cards.length > 1, replace));
    return button;
  });
  const add = element("button", { class: "card add", "aria-label": t("card.add") }, "+");
  add.addEventListener("click", () => pickRank(t("card.add"), undefined, false, (rank) => cards.push(rank)));
  return element("div", { class: "cards" }, ...buttons, add);
}
