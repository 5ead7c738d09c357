// The dealer's cards and every hand, each card a button that corrects it.

import { bustOrNatural, cardBack, drawCard, outcomeWords, totalText } from "../cards.js";
import { byId, element, setAttributes, setText, show, syncList } from "../dom.js";
import { dealerName, seatName } from "../night/names.js";
import { settings } from "../settings.js";
import { t } from "../words.js";
import { addCard, correctCard } from "./card-sheet.js";
import { correctHand } from "./hand-sheet.js";
import { handName, hasDecision } from "./seat.js";

export function drawHands(state, mine, canChange) {
  show(byId("table"), state);
  show(byId("others"), mine?.others.length);
  if (!state) return;
  const toRow = (hand) => handRow(state, hand);
  const myRows = mine.hands
    .map(toRow)
    .map((row, place) =>
      mine.hands.length > 1
        ? { ...row, caption: t("hand.number", { number: place + 1 }), current: row.active }
        : row,
    );
  byId("table").classList.toggle("small", myRows.length > 2);
  drawRows(byId("dealer"), [dealerRow(state.dealer)], canChange);
  drawRows(byId("my-hands"), myRows.length || mine.deals ? myRows : [emptyRow(mine.seat)], canChange);
  drawRows(byId("other-hands"), mine.others.map(toRow), canChange);
}

function dealerRow(dealer) {
  const name = dealerName(settings.value?.night, dealer.seat);
  return { ...dealer, place: "dealer", name, backs: dealer.face_down, tag: bustOrNatural(dealer) };
}

function handRow(state, hand) {
  return { ...hand, place: String(hand.id), name: handName(state, hand), backs: 0, tag: handTag(hand) };
}

function emptyRow(seat) {
  return { place: `new:${seat}`, name: seatName(settings.value?.night, seat), cards: [], backs: 0, tag: null };
}

function handTag(hand) {
  if (hand.stood && hasDecision(hand)) return ["idle", t("hand.stood")];
  if (hand.advice) return adviceTag(hand);
  if (hand.outcome) return [hand.outcome, outcomeWords(hand)];
  if (hand.bust || hand.natural) return bustOrNatural(hand);
  if (hand.withheld && hand.withheld !== "practice" && hand.withheld !== "thinking")
    return ["unsure", t("hand.no_advice")];
  // Beside a decision that is still open, "Ahead" would read as a hint to stand.
  return hand.ahead && !hand.withheld && hand.cards.length > 1
    ? ["idle", t(`hand.ahead.${hand.ahead}`)]
    : null;
}

// A hand that only seems to have stood may still be in play. It keeps its advice, worded so that
// "Double" cannot be taken for what was done.
function adviceTag({ advice, active }) {
  const move = t(`action.${advice.action}`) + (advice.deviates ? " ★" : "");
  return active ? [advice.action, move, "solid"] : [advice.action, t("hand.best", { move })];
}

function drawRows(parent, rows, canChange) {
  syncList(parent, rows, {
    key: (row) => row.place,
    create: createRow,
    update: (node, row) => updateRow(node, row, canChange),
  });
}

function createRow({ id }) {
  const summary = element("button", { class: "summary" }, element("small"), element("b"), element("span"));
  summary.addEventListener("click", () => correctHand(id));
  return element("div", { class: "hand", role: "group" }, summary, element("div", { class: "cards" }));
}

function updateRow(node, row, canChange) {
  const [summary, cards] = node.children;
  const [name, total, tag] = summary.children;
  const [tone, words = "", style = ""] = row.tag ?? [];
  setAttributes(node, { "aria-label": row.name, "aria-current": row.current ? "true" : null });
  node.classList.toggle("current", Boolean(row.current));
  summary.disabled = !canChange || row.id === undefined;
  setText(name, row.caption ?? row.name);
  setText(total, totalText(row) + (row.doubled ? " ×2" : ""));
  setAttributes(tag, { class: `tag ${style}`, "data-tone": tone });
  setText(tag, words);
  show(tag, words);
  const slots = [
    ...row.cards,
    ...Array.from({ length: row.backs }, (_, place) => ({ id: `back${place}`, back: true })),
  ];
  if (canChange) slots.push({ id: "add", addTo: row.place });
  syncList(cards, slots, {
    key: (slot) => slot.id,
    create: createSlot,
    update: (button, slot) => {
      if ("rank" in slot) drawCard(button, slot).disabled = !canChange;
    },
  });
}

function createSlot({ id, back, addTo }) {
  if (back) return cardBack();
  const button = addTo
    ? element("button", { class: "card add", "aria-label": t("card.add") }, "+")
    : element("button", { class: "card" });
  button.addEventListener("click", () => (addTo ? addCard(addTo) : correctCard(id)));
  return button;
}
