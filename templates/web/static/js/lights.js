// The four lights on the page, blinking as the LEDs do.

import { all, setAttributes } from "./dom.js";
import { state } from "./link.js";
import { hasMessage, t } from "./words.js";

let playing;
let timer;

export function startLights() {
  state.watch((now) => {
    const label = t("lights.showing", { signal: signalName(now?.led ?? "idle") });
    for (const strip of all(".lights")) setAttributes(strip, { "aria-label": label });
    const pattern = now?.lights.pattern ?? [];
    if (JSON.stringify(pattern) === playing) return;
    playing = JSON.stringify(pattern);
    play(pattern, 0);
  });
}

const signalName = (led) => t(hasMessage(`lights.${led}`) ? `lights.${led}` : `action.${led}`);

function play(pattern, place) {
  const step = pattern[place];
  for (const light of all(".light"))
    light.classList.toggle("on", step?.on.includes(light.dataset.light) ?? false);
  clearTimeout(timer);
  if (pattern.length > 1)
    timer = setTimeout(play, step.seconds * 1000, pattern, (place + 1) % pattern.length);
}
