// What to call a seat.

import { t } from "../words.js";

/** For anything that the daemon gives with a `seat` and perhaps a `name`. */
export const playerName = ({ seat, name }) => name || t("live.seat", { seat });

/** Who sits there now. `settings` is null until they have been loaded. */
export const seatName = (settings, seat) => playerName({ seat, name: settings?.night.names[seat - 1] });
