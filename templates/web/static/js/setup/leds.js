// Testing each signal on the LEDs, and choosing their pins.

import { all, byId, showText } from "../dom.js";
import { state } from "../link.js";
import { wanted } from "../settings.js";
import { watchAll } from "../signal.js";
import { attempt } from "../toast.js";
import { t } from "../words.js";

const LIGHTS = ["hit", "stand", "double", "split"];

export function startLedTest() {
  for (const button of all("[data-signal]")) {
    button.addEventListener("click", () =>
      attempt("POST", "/api/leds/test", { signal: button.dataset.signal }),
    );
  }
  watchAll([state, wanted], () => {
    if (state.value && wanted.value) showText(byId("no-pins"), whyUnlit(state.value, wanted.value));
  });
  wanted.watch((current) => current && offerFreePins());
}

function whyUnlit({ lights, faults }, { leds }) {
  if (faults.some(({ part }) => part === "gpio")) return t("lights.failed");
  if (lights.backend !== "none") return "";
  return t(LIGHTS.some((light) => leds[light] !== null) ? "lights.no_pins" : "lights.all_off");
}

function offerFreePins() {
  const choices = all("#pins select");
  for (const choice of choices) {
    const taken = choices.filter((other) => other !== choice).map(({ value }) => value);
    for (const option of choice.options)
      option.disabled = option.value !== "off" && taken.includes(option.value);
  }
}
