// News for the ear: the screen reader's live region, and the phone's voice when that is on.

import { byId, setText, show } from "../dom.js";
import { bindSwitch, wantsSpeech } from "../preferences.js";
import { locale, t } from "../words.js";

const synthesiser = window.speechSynthesis;
let told = {};

export function startVoice() {
  const toggle = byId("speak");
  bindSwitch(toggle, wantsSpeech);
  toggle.disabled = !synthesiser;
  toggle.addEventListener("change", () => speak(t("setup.speech_on")));
  // iOS lets a page speak only after it has once done so in answer to a tap. Any tap will do.
  show(byId("allow-speech"), synthesiser && wantsSpeech.value);
  addEventListener("click", ({ target }) => allowSpeech(target === byId("allow-speech")), { once: true });
}

function allowSpeech(aloud) {
  show(byId("allow-speech"), false);
  speak(aloud ? t("setup.speech_on") : "");
}

/** `topics` maps a name to `{key, text, spoken}` or null. A topic is told when its key changes. */
export function announce(topics) {
  const changed = Object.keys(topics).filter((name) => topics[name]?.key !== told[name]?.key);
  const withdrawn = changed.includes("headline") && told.headline?.isMove;
  told = topics;
  const news = changed.map((name) => topics[name]).filter(Boolean);
  // Sentences wait their turn, but a move must not be heard once it no longer holds.
  if (withdrawn) synthesiser?.cancel();
  if (withdrawn || news.length) setText(byId("announcer"), news.map(({ text }) => text).join(" "));
  if (news.length) speak(news.map(({ text, spoken }) => spoken ?? text).join(" "));
}

function speak(text) {
  if (!synthesiser || !wantsSpeech.value) return;
  const utterance = new SpeechSynthesisUtterance(text);
  utterance.lang = locale;
  synthesiser.speak(utterance);
}

export function headlineTopic({ title, detail, deviation, insurance, passing, thinking, solid }) {
  // The advice is worked out again whenever a neighbour draws, and is not news if it comes out the same.
  if (thinking) return told.headline;
  const spoken = sentences(insurance?.text, !passing && title);
  const text = passing ? spoken : sentences(spoken, detail, deviation);
  return spoken ? { key: solid ? text : spoken, text, spoken, isMove: solid } : null;
}

function sentences(...parts) {
  const stopped = (part) => (/[.?!…]$/.test(part) ? part : `${part}.`);
  return parts.filter(Boolean).map(stopped).join(" ");
}
