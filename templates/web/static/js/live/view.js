// The live view: draws each state, and sends what the thumb's buttons say.

import { byId, setText, show, showText } from "../dom.js";
import { connected, lost, state } from "../link.js";
import { playVideo } from "../picture.js";
import { bindSwitch, chosenSeat, wantsVideo } from "../preferences.js";
import { access, settings } from "../settings.js";
import { watchAll } from "../signal.js";
import { attempt, toast } from "../toast.js";
import { whileShowing } from "../views.js";
import { t } from "../words.js";
import { drawBars } from "./bars.js";
import { correctCard, startCardSheet } from "./card-sheet.js";
import { drawFaults } from "./faults.js";
import { startHandSheet } from "./hand-sheet.js";
import { drawHands } from "./hands.js";
import { drawHeadline, offlineHeadline, tableHeadline } from "./headline.js";
import { drawPractice, startPractice } from "./practice.js";
import { firstUnread, fromSeat, hasDecision, mayUndoStand } from "./seat.js";
import { drawShoe, startShoe } from "./shoe.js";
import { announce, headlineTopic, startVoice } from "./voice.js";

const lightsSeat = () => fromSeat(state.value, settings.value?.leds.seat ?? 0);
const mySeat = () => (chosenSeat.value ? fromSeat(state.value, chosenSeat.value) : lightsSeat());
const isVoid = (now) => now.hands.some(({ outcome }) => outcome === "void");
const offersUndo = (mine) => Boolean(mine && !mine.active && mine.hands.some(mayUndoStand));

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
  byId("next").addEventListener("click", () => standOrUndo(mySeat()));
  byId("void").addEventListener("click", () =>
    attempt(isVoid(state.value) ? "DELETE" : "POST", "/api/round/void"),
  );
}

async function standOrUndo(mine) {
  const send = (method) => attempt(method, "/api/next", { seat: mine.seat });
  if (offersUndo(mine)) return send("DELETE");
  const after = await send("POST");
  // While a split hand is left the button goes on to that one, so the undo needs another place.
  if (after && fromSeat(after, mine.seat).active) toast(t("hand.stood"), { undo: () => send("DELETE") });
}

function startVideo() {
  bindSwitch(byId("show-video"), wantsVideo);
  wantsVideo.watch((wanted) => show(byId("video"), wanted));
  whileShowing("live", [connected, wantsVideo], () => playVideo(byId("video")));
}

// Browsers offer this only over HTTPS.
function keepScreenOn() {
  const lock = navigator.wakeLock?.request("screen").catch(() => null);
  return async () => (await lock)?.release();
}

function draw() {
  const now = state.value;
  const mine = now && mySeat();
  const headline = now ? tableHeadline(now, mine) : offlineHeadline(lost.value);
  drawHeadline(headline);
  drawHands(now, mine, access.value.can_change);
  show(byId("values"), now && !now.practice);
  drawBars(mine?.active?.advice);
  drawShoe(now);
  drawFaults(now?.faults ?? []);
  drawButtons(now, mine);
  const lit = now && lightsSeat().seat;
  showText(byId("lights-seat"), now && lit !== mine.seat && t("live.seat", { seat: lit }));
  const practiceTopics = drawPractice(now?.practice, mine?.seat);
  announce({ ...practiceTopics, headline: headlineTopic(headline) });
}

function drawButtons(now, mine) {
  showText(byId("name-card"), now && firstUnread(now, mine) && t("live.name_card"));
  const [undoes, split] = [offersUndo(mine), mine?.hands.length > 1];
  setText(byId("next"), t(undoes ? "live.undo_stand" : split ? "live.next_hand" : "live.stood"));
  // Beside advice to hit, a bright "I stand" would look like advice too.
  byId("next").classList.toggle("primary", !undoes && (split || Boolean(now?.practice)));
  byId("next").disabled = !undoes && !hasDecision(mine?.active);
  setText(byId("void"), t(now && isVoid(now) ? "live.restore" : "live.void"));
  byId("void").disabled = !now?.hands.length;
  byId("shuffle").disabled = !now;
}
