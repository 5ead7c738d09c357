// The table as seen from this phone's seat.

import { seatName } from "../night/names.js";
import { settings } from "../settings.js";
import { t } from "../words.js";

const dealt = { round: null, seats: new Map() }; // by hand id

// A hand that was cleared away still counts, so that a neighbour's move never takes its place.
function lowestSeat({ round, hands, seats }) {
  if (round !== dealt.round) Object.assign(dealt, { round, seats: new Map() });
  for (const { id, seat, cards } of hands)
    if (cards.length > 1 || dealt.seats.has(id)) dealt.seats.set(id, seat);
  const read = hands.filter(({ cards }) => cards.some(({ rank }) => rank));
  const playing = [...dealt.seats.values(), ...(read.length ? read : hands).map(({ seat }) => seat)];
  return playing.length ? Math.min(...playing) : (seats[0]?.seat ?? 1);
}

/** `wanted` is a seat's number, or 0 for the lowest seat in this round. */
export function fromSeat(state, wanted) {
  const seat = wanted || lowestSeat(state);
  const hands = state.hands.filter((hand) => hand.seat === seat);
  const others = state.hands.filter((hand) => hand.seat !== seat).sort((a, b) => a.seat - b.seat);
  const active = hands.find((hand) => hand.active) ?? null;
  return { seat, hands, others, active, deals: !hands.length && state.dealer.seat === seat };
}

export const hasDecision = (hand) => Boolean(hand?.advice || hand?.withheld);

export function handName(state, hand) {
  const siblings = state.hands.filter((other) => other.seat === hand.seat);
  const number = siblings.indexOf(hand) + 1;
  const name = seatName(settings.value?.night, hand.seat);
  return siblings.length > 1 ? t("hand.of_seat", { name, number }) : name;
}

export const allCards = (state) => [state.dealer, ...state.hands].flatMap((holder) => holder.cards);

/** The unread card that matters most to this seat. */
export function firstUnread(state, mine) {
  const holders = [mine.active, state.dealer, ...mine.hands, ...mine.others];
  return holders.flatMap((holder) => holder?.cards ?? []).find((card) => card.rank === null);
}
