// The sheet that corrects, moves, removes or adds a card.
// A place is "dealer", a hand's id, or "new:" and a seat's number.

import { PIPS, cardName } from "../cards.js";
import { all, byId, element, setAttributes, setText, show, syncList } from "../dom.js";
import { state } from "../link.js";
import { SEATS } from "../night/names.js";
import { attempt } from "../toast.js";
import { t } from "../words.js";
import { allCards, handName } from "./seat.js";

const sheet = byId("card-sheet");
const placeChoice = byId("card-place");
let card = null; // null while adding one
let suit = null;
let round;
let known; // the cards that showed when the sheet opened; another phone may add the missed one meanwhile

export function correctCard(id) {
  const hand = state.value.hands.find(({ cards }) => cards.some((each) => each.id === id));
  card = allCards(state.value).find((each) => each.id === id);
  open(
    card.rank ? t("card.correct", { card: cardName(card) }) : t("card.which"),
    String(hand?.id ?? "dealer"),
  );
}

export function addCard(place) {
  card = null;
  open(t("card.add"), place);
}

function open(title, place) {
  round = state.value.round;
  known = allCards(state.value).map(({ id }) => id);
  setText(byId("card-title"), title);
  chooseSuit(card?.suit ?? null);
  for (const key of all("[data-rank]", sheet))
    setAttributes(key, { "aria-pressed": key.dataset.rank === card?.rank });
  show(byId("remove-card"), card);
  syncList(placeChoice, places(state.value), {
    key: ([value]) => value,
    create: ([value]) => element("option", { value }),
    update: (option, [, name]) => setText(option, name),
  });
  placeChoice.value = place;
  sheet.showModal();
}

function places(now) {
  return [
    ["dealer", t("hand.dealer")],
    ...now.hands.map((hand) => [String(hand.id), handName(now, hand)]),
    ...SEATS.map((seat) => [`new:${seat}`, t("card.new_hand", { seat })]),
  ];
}

function destination() {
  const [to, seat] = placeChoice.value.split(":");
  return seat ? { to, seat: Number(seat) } : { to: to === "dealer" ? to : Number(to) };
}

function chooseSuit(chosen) {
  suit = chosen;
  for (const key of all("[data-suit]", sheet))
    setAttributes(key, { "aria-pressed": key.dataset.suit === suit });
}

function finish(...command) {
  sheet.close();
  attempt(...command);
}

function chooseRank(rank) {
  const face = suit ? { rank, suit } : { rank };
  if (card) finish("PATCH", `/api/cards/${card.id}`, face);
  else finish("POST", "/api/cards", { ...face, ...destination(), known });
}

export function startCardSheet() {
  for (const key of all("[data-rank]", sheet))
    key.addEventListener("click", () => chooseRank(key.dataset.rank));
  for (const key of all("[data-suit]", sheet)) {
    key.append(PIPS[key.dataset.suit]);
    key.addEventListener("click", () => {
      chooseSuit(key.dataset.suit);
      if (card?.rank) attempt("PATCH", `/api/cards/${card.id}`, { rank: card.rank, suit });
    });
  }
  byId("remove-card").addEventListener("click", () => finish("DELETE", `/api/cards/${card.id}`));
  placeChoice.addEventListener(
    "change",
    () => card && finish("PATCH", `/api/cards/${card.id}`, destination()),
  );
  // A correction meant for swept cards must not land on the next round.
  state.watch((now) => {
    if (!now || !sheet.open) return;
    if (card ? !allCards(now).some(({ id }) => id === card.id) : now.round !== round) sheet.close();
  });
}
