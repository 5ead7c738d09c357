// The live view: draws each state, and sends what the thumb's buttons say.

import { byId, setText, show, showText } from "../dom.js";
import { connected, lost, state } from "../link.js";
import { playVideo } from "../picture.js";
import { bindSwitch, chosenSeat, wantsVideo } from "../preferences.js";
import { access, settings } from "../settings.js";
import { watchAll } from "../signal.js";
import { attempt } from "../toast.js";
import { keepScreenOn, whileShowing } from "../views.js";
import { t } from "../words.js";
import { drawBars } from "./bars.js";
import { correctCard, startCardSheet } from "./card-sheet.js";
import { drawFaults } from "./faults.js";
import { startHandSheet } from "./hand-sheet.js";
import { drawHands } from "./hands.js";
import { drawHeadline, offlineHeadline, tableHeadline } from "./headline.js";
import { drawPractice, startPractice } from "./practice.js";
import { firstUnread, fromSeat, hasDecision } from "./seat.js";
import { drawShoe, startShoe } from "./shoe.js";
import { announce, headlineTopic, startVoice } from "./voice.js";

const lightsSeat = () => fromSeat(state.value, settings.value?.leds.seat ?? 0);
const mySeat = () => (chosenSeat.value ? fromSeat(state.value, chosenSeat.value) : lightsSeat());
const isVoid = (now) => now.hands.some(({ outcome }) => outcome === "void");

export function startLive() {
  startCardSheet();
  startHandSheet();
  startShoe();
  startPractice();
  startVoice();
  startButtons();
  startVideo();
  whileShowing("live", [], keepScreenOn);
  watchAll([state, lost, chosenSeat, settings, access], draw);
}

function startButtons() {
  byId("seat").value = chosenSeat.value;
  byId("seat").addEventListener("change", ({ target }) => chosenSeat.set(Number(target.value)));
  byId("name-card").addEventListener("click", () => correctCard(firstUnread(state.value, mySeat()).id));
  byId("next").addEventListener("click", () => attempt("POST", "/api/next", { seat: mySeat().seat }));
  byId("void").addEventListener("click", () => attempt("POST", "/api/round/void"));
}

function startVideo() {
  bindSwitch(byId("show-video"), wantsVideo);
  wantsVideo.watch((wanted) => show(byId("video"), wanted));
  whileShowing("live", [connected, wantsVideo], () => playVideo(byId("video")));
}

function draw() {
  const now = state.value;
  const mine = now && mySeat();
  const headline = now ? tableHeadline(now, mine) : offlineHeadline(lost.value);
  drawHeadline(headline);
  drawHands(now, mine, access.value.can_change);
  show(byId("values"), now && !now.practice);
  drawBars(mine?.active?.advice);
  drawShoe(now, settings.value?.rules);
  drawFaults(now?.faults ?? []);
  drawButtons(now, mine);
  const lit = now && lightsSeat().seat;
  showText(byId("lights-seat"), now && lit !== mine.seat && t("live.seat", { seat: lit }));
  const practiceTopics = drawPractice(now?.practice, mine?.seat, access.value.can_change);
  announce({ ...practiceTopics, headline: headlineTopic(headline) });
}

function drawButtons(now, mine) {
  showText(byId("name-card"), now && firstUnread(now, mine) && t("live.name_card"));
  const split = mine?.hands.length > 1;
  setText(byId("next"), t(split ? "live.next_hand" : "live.stood"));
  // Beside advice to hit, a bright "I stand" would look like advice too.
  byId("next").classList.toggle("primary", split || Boolean(now?.practice));
  byId("next").disabled = !hasDecision(mine?.active);
  byId("void").disabled = !now?.hands.length || isVoid(now);
  byId("shuffle").disabled = !now;
}
