// The table as seen from this phone's seat.

import { t } from "../words.js";

/** `wanted` is a seat's number, or 0 for the lowest seat that has cards. */
export function fromSeat(state, wanted) {
  const seats = state.hands.map((hand) => hand.seat);
  const seat = wanted || (seats.length ? Math.min(...seats) : (state.seats[0]?.seat ?? 1));
  const hands = state.hands.filter((hand) => hand.seat === seat);
  const others = state.hands.filter((hand) => hand.seat !== seat).sort((a, b) => a.seat - b.seat);
  return { seat, hands, others, active: hands.find((hand) => hand.active) ?? null };
}

export const hasDecision = (hand) => Boolean(hand?.advice || hand?.withheld);

export function handName(state, hand) {
  const siblings = state.hands.filter((other) => other.seat === hand.seat);
  const number = siblings.indexOf(hand) + 1;
  return t(siblings.length > 1 ? "hand.of_seat" : "live.seat", { seat: hand.seat, number });
}

export const allCards = (state) => [state.dealer, ...state.hands].flatMap((holder) => holder.cards);

/** The unread card that matters most to this seat. */
export function firstUnread(state, mine) {
  const holders = [mine.active, state.dealer, ...mine.hands, ...mine.others];
  return holders.flatMap((holder) => holder?.cards ?? []).find((card) => card.rank === null);
}
