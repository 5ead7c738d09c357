// The scoreboard: who is winning, who sits where, and where a night begins.

import { request } from "../api.js";
import { byId, element, setText, show, showText, syncList } from "../dom.js";
import { state } from "../link.js";
import { afterSaving, settings } from "../settings.js";
import { watchAll } from "../signal.js";
import { attempt } from "../toast.js";
import { view } from "../views.js";
import { decimal, locale, t } from "../words.js";
import { SEATS, seatName } from "./names.js";
import { drawStandings } from "./standings.js";
import { followStored } from "./stored.js";

const MOST_STAKE = 100_000;

const day = new Intl.DateTimeFormat(locale, { weekday: "long", day: "numeric", month: "long" });
let steps = []; // the `before` of each night that was stepped back to
let totals = null;
let savePath; // for the player that the sheet is open for

export function startScoreboard() {
  view.watch(() => (steps = []));
  const reload = followStored("score", {
    fetchAll: () => request("GET", steps.length ? `/api/totals?before=${steps.at(-1)}` : "/api/totals"),
    draw,
    fail: (refusal) => showText(byId("score-problem"), `${t("history.failed")} ${refusal.message}`),
  });
  const stepTo = (next) => {
    steps = next;
    byId("earlier-night").disabled = true;
    reload();
  };
  byId("earlier-night").addEventListener("click", () => stepTo([...steps, totals.earlier]));
  byId("later-night").addEventListener("click", () => stepTo(steps.slice(0, -1)));
  byId("new-night").addEventListener("click", () => attempt("POST", "/api/night"));
  byId("rejoin-night").addEventListener("click", () => attempt("DELETE", "/api/night"));
  byId("player-form").addEventListener("submit", savePlayer);
  setText(byId("tv-address"), t("score.tv_address", { address: `${location.origin}/tv` }));
  watchAll([state, settings, view], () => view.value === "score" && drawSeating());
}

function draw(answer) {
  totals = answer;
  show(byId("score-problem"), false);
  drawStandings(totals, { edit: totals.over && editPastPlayer });
  setText(byId("night-date"), totals.began ? day.format(new Date(totals.began)) : t("score.tonight"));
  byId("earlier-night").disabled = !totals.earlier;
  byId("later-night").disabled = !steps.length;
  show(byId("new-night"), !steps.length && totals.rounds);
  show(byId("rejoin-night"), !steps.length && totals.begun_by_tap);
}

// Every seat that is known or named, and one more for whoever comes next.
function drawSeating() {
  const [now, night] = [state.value, settings.value?.night];
  if (!now || !night) return;
  const named = [night.names, night.stakes].flatMap((list) => list.map((entry, at) => (entry ? at + 1 : 0)));
  const last = Math.max(0, ...named, ...[...now.seats, ...now.hands].map((each) => each.seat));
  const seats = SEATS.slice(0, last + 1);
  syncList(byId("seating"), seats, { key: (each) => each, create: seatNode, update: updateSeat });
}

function seatNode(number) {
  const words = element("span", {}, element("span"), element("small"));
  const button = element("button", { class: "row" }, words, element("small"));
  button.addEventListener("click", () => editSeat(number));
  return button;
}

// The cards that lie there show which seat is whose.
function updateSeat(button, number) {
  const [[name, about], cards] = [button.firstChild.children, button.lastChild];
  const { names, stakes } = settings.value.night;
  const stake = stakes[number - 1];
  const notes = [
    names[number - 1] ? t("live.seat", { seat: number }) : t("player.unnamed"),
    stake && t("player.chips_a_bet", { stake: decimal(stake, 0, { maximumFractionDigits: 2 }) }),
  ];
  const held = [state.value.dealer, ...state.value.hands].filter((holder) => holder.seat === number);
  setText(name, seatName(settings.value?.night, number));
  setText(about, notes.filter(Boolean).join(" · "));
  setText(cards, held.map((holder) => holder.cards.map(({ rank }) => rank ?? "?").join(" ")).join(" | "));
}

function editSeat(seat) {
  const { names, stakes } = settings.value.night;
  openSheet(`/api/players/${seat}`, { seat, name: names[seat - 1], stake: stakes[seat - 1] }, true);
}

function editPastPlayer(player) {
  openSheet(`/api/history/${player.last_round}/players/${player.seat}`, player, false);
}

function openSheet(path, { seat, name, stake }, isTonight) {
  savePath = path;
  const title = t("live.seat", { seat });
  setText(byId("player-title"), isTonight ? title : `${title} · ${byId("night-date").textContent}`);
  setText(byId("player-problem"), "");
  byId("player-name").value = name ?? "";
  byId("player-stake").value = stake || "";
  byId("whole-night").checked = true;
  show(byId("whole-night").closest(".rows"), isTonight);
  byId("player-sheet").showModal();
}

async function savePlayer(event) {
  event.preventDefault();
  const typed = byId("player-stake").value.trim();
  // "1,000" is a thousand to some and one to others, so three decimals are refused.
  const stake = /^\d*([.,]\d{1,2})?$/.test(typed) ? Number(typed.replace(",", ".")) : NaN;
  if (!(stake <= MOST_STAKE)) return setText(byId("player-problem"), t("player.bad_stake", { most: MOST_STAKE }));
  const body = { name: byId("player-name").value, stake };
  if (!byId("whole-night").checked) body.whole_night = false;
  const failed = (refusal) => setText(byId("player-problem"), refusal.message);
  if (await afterSaving(() => request("PATCH", savePath, body).catch(failed)))
    byId("player-sheet").close();
}
