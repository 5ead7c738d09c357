// Testing each signal on the LEDs.

import { all, byId, show } from "../dom.js";
import { state } from "../link.js";
import { attempt } from "../toast.js";

export function startLedTest() {
  for (const button of all("[data-signal]")) {
    button.addEventListener("click", () =>
      attempt("POST", "/api/leds/test", { signal: button.dataset.signal }),
    );
  }
  state.watch((now) => now && show(byId("no-pins"), now.lights.backend === "none"));
}
