// What the large panel says: the move, or why there is none.

import { rankName, totalText } from "../cards.js";
import { byId, setAttributes, setText, showText } from "../dom.js";
import { dealerName, seatName } from "../night/names.js";
import { settings } from "../settings.js";
import { hasMessage, signed, t } from "../words.js";
import { handName } from "./seat.js";

const TONES = {
  "no-camera": "fault",
  error: "fault",
  starting: "idle",
  thinking: "idle",
  practice: "split",
  "no-upcard": "idle",
};

export function offlineHeadline(isLost) {
  if (isLost) return { tone: "fault", title: t("link.lost"), detail: t("link.lost.about") };
  return { tone: "idle", title: t("link.connecting"), detail: "", passing: true };
}

export function tableHeadline(state, mine) {
  return { ...mainWords(state, mine), insurance: insuranceWords(state, mine) };
}

function mainWords(state, mine) {
  const { active, hands, seat } = mine;
  if (active?.advice) return move(state, active);
  if (state.status === "no-camera" && !state.faults.some(({ part }) => part === "camera"))
    return reason("starting");
  if (state.status !== "ok") return reason(state.status === "impossible-table" ? state.hint : state.status);
  if (active?.withheld === "practice")
    return { ...reason("practice"), detail: situation(state, active), loud: true };
  if (active?.withheld) return reason(active.withheld);
  if (mine.deals) {
    const [title, detail] = [dealerName(settings.value?.night, seat), totalText(state.dealer)];
    return { tone: "idle", title, detail, passing: true };
  }
  if (!hands.length)
    return { tone: "idle", title: t("live.no_cards"), detail: seatName(settings.value?.night, seat), passing: true };
  if (hands.every((hand) => hand.outcome)) return result(state, mine);
  return waiting(state, mine);
}

function move(state, hand) {
  const { action, basic, deviates } = hand.advice;
  return {
    tone: action,
    title: t(`action.${action}`),
    detail: situation(state, hand),
    deviation: deviates && t("live.deviates", { basic: t(`action.${basic}`) }),
    loud: true,
    solid: true,
  };
}

function reason(word) {
  const key = hasMessage(`why.${word}`) ? `why.${word}` : "why.error";
  const passing = ["starting", "thinking", "no-upcard"].includes(word);
  return {
    tone: TONES[word] ?? "unsure",
    title: t(key),
    detail: t(`${key}.about`),
    passing,
    thinking: word === "thinking",
  };
}

const situation = (state, hand) => againstUpcard(state, handName(state, hand), totalText(hand));

function againstUpcard(state, name, total) {
  const upcard = state.dealer.cards[0]?.rank;
  return `${name} · ${upcard ? t("live.against", { total, upcard: rankName(upcard) }) : total}`;
}

function result(state, { seat, hands }) {
  const [hand] = hands;
  const same = hands.every(({ outcome }) => outcome === hand.outcome);
  const totals = { total: hands.map(finalTotal).join(", "), upcard: finalTotal(state.dealer) };
  const detail =
    state.dealer.cards.length > 1
      ? t("live.against", totals)
      : againstUpcard(state, seatName(settings.value?.night, seat), totals.total);
  if (same && hand.outcome === "win" && hands.every(({ charlie }) => charlie))
    return { tone: "win", title: t("hand.charlie"), detail: t("hand.charlie.about"), loud: true };
  if (same) return { tone: hand.outcome, title: t(`outcome.${hand.outcome}`), detail, loud: true };
  return { tone: "idle", title: hands.map(({ outcome }) => t(`outcome.${outcome}`)).join(" · "), detail };
}

const finalTotal = ({ total, bust }) => (bust ? t("hand.bust_with", { total }) : (total ?? "?"));

function waiting(state, { seat, hands }) {
  if ([state.dealer, ...hands].some(({ cards }) => cards.some(({ rank }) => rank === null)))
    return reason("unread");
  if (state.dealer.cards.length > 1 && hands.some(({ withheld }) => withheld)) return reason("unclear");
  const finished = state.dealer.cards.length > 1 ? "live.dealer_plays" : "live.hand_done";
  const title = t(hands.some(({ cards }) => cards.length < 2) ? "live.dealing" : finished);
  return {
    tone: "idle",
    title,
    detail: `${seatName(settings.value?.night, seat)} · ${hands.map(totalText).join(", ")}`,
    passing: true,
  };
}

function insuranceWords({ insurance }, { hands }) {
  if (!insurance || !hands.length) return null;
  return {
    take: insurance.take,
    text: t(insurance.take ? "live.insure" : "live.no_insurance"),
    ev: insurance.ev,
  };
}

export function drawHeadline({ tone, title, detail, deviation, insurance, loud = false, solid = false }) {
  const panel = byId("headline");
  setAttributes(panel, { "data-tone": tone });
  panel.classList.toggle("loud", loud);
  panel.classList.toggle("solid", solid);
  panel.style.setProperty("--letters", title.length);
  setText(byId("move"), title);
  setText(byId("move-detail"), detail);
  showText(byId("deviation"), deviation);
  showText(byId("insurance"), insurance && `${insurance.text} (${signed(insurance.ev, 2)})`);
  byId("insurance").classList.toggle("urgent", Boolean(insurance?.take));
}
