// A bar for each move's expected value, to the left of the middle for a loss.

import { byId, element, setText, syncList } from "../dom.js";
import { signed, t } from "../words.js";

const ORDER = ["hit", "stand", "double", "split", "surrender"];

export function drawBars(advice, parent = byId("bars")) {
  const moves = ORDER.filter((move) => move in (advice?.ev ?? {}));
  // One bet fills half the track, unless a double or split is worth more than that.
  const reach = Math.max(1, ...moves.map((move) => Math.abs(advice.ev[move])));
  syncList(parent, moves, {
    key: (move) => move,
    create: (move) =>
      element(
        "div",
        { class: "bar", "data-tone": move },
        element("span", {}, t(`action.${move}`)),
        element("span", { class: "track" }, element("i")),
        element("span"),
      ),
    update: (bar, move) => {
      const value = advice.ev[move];
      const width = (50 * Math.abs(value)) / reach;
      bar.classList.toggle("best", move === advice.action);
      Object.assign(bar.querySelector("i").style, {
        left: `${value < 0 ? 50 - width : 50}%`,
        width: `${width}%`,
      });
      setText(bar.lastChild, signed(value, 3));
    },
  });
}
