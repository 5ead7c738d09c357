// The seats, and what to call them.

import { all } from "../dom.js";
import { t } from "../words.js";

/** Every seat's number, as the phone's page lists them. */
export const SEATS = all("#seat [data-seat]").map(({ value }) => Number(value));

/** Who has that seat in `lists`: a stored round, or the `night` settings once they have been loaded. */
export const seatName = (lists, seat) => playerName({ seat, name: lists?.names?.[seat - 1] });

/** `seat` is null unless the deal passes on. */
export const dealerName = (lists, seat) => (seat ? t("hand.deals", { name: seatName(lists, seat) }) : t("hand.dealer"));

/** For anything that the daemon gives with a `seat` and perhaps a `name`. */
export const playerName = ({ seat, name }) => name || t("live.seat", { seat });
