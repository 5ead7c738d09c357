// What each phone chooses for itself.

import { byId } from "./dom.js";
import { signal } from "./signal.js";

const YEAR_SECONDS = 365 * 24 * 3600;

function remembered(name, initial) {
  const key = `upcard.${name}`;
  const stored = orNothing(() => JSON.parse(localStorage.getItem(key)));
  const preference = signal(typeof stored === typeof initial ? stored : initial);
  preference.watch((value) => orNothing(() => localStorage.setItem(key, JSON.stringify(value))));
  return preference;
}

// A browser may refuse storage; the choice then lasts until the page is closed.
function orNothing(useStorage) {
  try {
    return useStorage();
  } catch {
    return null;
  }
}

export const chosenSeat = remembered("seat", 0); // 0 follows the lights
export const wantsVideo = remembered("video", true);
export const wantsSpeech = remembered("speech", false);
export const phoneId = remembered("id", Math.random().toString(36).slice(2));

export function bindSwitch(input, preference) {
  input.checked = preference.value;
  input.addEventListener("change", () => preference.set(input.checked));
}

export function startLanguageChoice() {
  byId("language").addEventListener("change", ({ target }) => {
    document.cookie = `upcard_lang=${target.value}; path=/; max-age=${YEAR_SECONDS}; samesite=lax`;
    location.reload();
  });
}
