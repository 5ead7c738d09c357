// The link to the daemon. `state` holds the newest state only while that is known to be fresh.

import { request } from "./api.js";
import { signal } from "./signal.js";
import { inFront, repeat } from "./views.js";

// The daemon speaks at least every 0.6 s, and a lost one must be noticed within 2 s.
const SILENCE_MS = 1800;
const POLL_MS = 400;
const RETRY_EVENTS_MS = 5000;
const WITHOUT_FRAMES = ["no-camera", "error"];

export const state = signal(null);
export const connected = signal(false);
/** True once the silence has lasted; until then the page is only connecting. */
export const lost = signal(false);

let hangUp = () => {};
let deadline;
let lastFrame = null;

export function startLink() {
  inFront.watch((visible) => {
    drop();
    lost.set(false);
    if (visible) listen();
  });
}

function listen() {
  const events = new EventSource("/api/events");
  events.onmessage = ({ data }) => receive(JSON.parse(data));
  events.onerror = () => {
    events.close();
    poll();
  };
  hangUp = () => events.close();
  deadline ??= setTimeout(giveUp, SILENCE_MS);
}

// For when the events are refused: the daemon is restarting, has all the streams it can serve,
// or no longer knows this phone (which `request` answers by opening the pairing page).
function poll() {
  let current = true;
  const stop = repeat(async () => {
    const answer = await request("GET", "/api/state", null, SILENCE_MS).catch(() => null);
    if (answer && current) receive(answer);
  }, POLL_MS);
  const retry = setTimeout(() => {
    hangUp();
    listen();
  }, RETRY_EVENTS_MS);
  hangUp = () => {
    current = false;
    stop();
    clearTimeout(retry);
  };
}

// A daemon whose camera loop is stuck can still answer, so only a new frame is a sign of life.
function receive(next) {
  const alive = WITHOUT_FRAMES.includes(next.status) || (lastFrame !== null && next.frame !== lastFrame);
  lastFrame = next.frame;
  if (alive) {
    clearTimeout(deadline);
    deadline = setTimeout(giveUp, SILENCE_MS);
    if (lost.value) lost.set(false);
  }
  if (alive || connected.value) state.set(next);
  if (alive && !connected.value) connected.set(true);
}

// A fresh connection, because states held up in the old one would arrive late and look new.
function giveUp() {
  drop();
  lost.set(true);
  listen();
}

function drop() {
  hangUp();
  clearTimeout(deadline);
  deadline = lastFrame = null;
  state.set(null);
  connected.set(false);
}
