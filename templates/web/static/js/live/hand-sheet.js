// The sheet that says whether a hand was doubled or surrendered.

import { byId, setText, show } from "../dom.js";
import { state } from "../link.js";
import { settings } from "../settings.js";
import { attempt } from "../toast.js";
import { handName } from "./seat.js";

const sheet = byId("hand-sheet");
let handId;

const findHand = (now) => now.hands.find(({ id }) => id === handId);

export function correctHand(id) {
  handId = id;
  const hand = findHand(state.value);
  setText(byId("hand-title"), handName(state.value, hand));
  byId("doubled").checked = hand.doubled;
  byId("surrendered").checked = hand.outcome === "surrender";
  const maySurrender = settings.value?.rules.surrender && hand.cards.length === 2 && !hand.split;
  show(byId("surrendered").closest("label"), maySurrender || hand.outcome === "surrender");
  sheet.showModal();
}

export function startHandSheet() {
  for (const mark of ["doubled", "surrendered"]) {
    byId(mark).addEventListener("change", ({ target }) => {
      sheet.close();
      attempt("PATCH", `/api/hands/${handId}`, { [mark]: target.checked });
    });
  }
  state.watch((now) => now && sheet.open && !findHand(now) && sheet.close());
}
