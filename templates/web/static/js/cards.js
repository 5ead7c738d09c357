// How cards and totals are drawn and named.

import { element, setAttributes, setText } from "./dom.js";
import { t } from "./words.js";

// U+FE0E asks for the letter-like symbol where a phone would draw an emoji.
export const PIPS = { S: "♠\uFE0E", H: "♥\uFE0E", D: "♦\uFE0E", C: "♣\uFE0E" };

export function drawCard(node, { rank, suit = null, corrected = false }) {
  setText(node, rank ?? "?");
  setAttributes(node, {
    "data-suit": suit,
    "data-pip": rank && PIPS[suit],
    "aria-label": cardName({ rank, suit }),
  });
  node.classList.toggle("unread", rank === null);
  node.classList.toggle("corrected", corrected);
  return node;
}

export const plainCard = (card) => drawCard(element("span", { class: "card", role: "img" }), card);

export const cardBack = () => element("span", { class: "card back", role: "img", "aria-label": t("card.face_down") });

export const rankName = (rank) => (Number(rank) ? rank : t(`rank_name.${rank}`));

export function cardName({ rank, suit }) {
  if (rank === null) return t("card.unread");
  return suit ? t("card.name", { rank: rankName(rank), suit: t(`suit_name.${suit}`) }) : rankName(rank);
}

/** For a hand or the dealer. */
export function totalText({ cards, total, soft }) {
  if (!cards.length) return "–";
  if (total === null) return "?";
  return soft && cards.length > 1 && total < 21 ? t("hand.soft", { total }) : String(total);
}

/** For a hand that has an outcome. */
export function outcomeWords({ outcome, bust, charlie }) {
  if (charlie && outcome === "win") return t("hand.charlie");
  return t(bust && outcome === "lose" ? "hand.bust" : `outcome.${outcome}`);
}

/** The tone and words for a bust or a blackjack, the dealer's too. Otherwise null. */
export function bustOrNatural({ bust, natural }) {
  if (bust) return ["lose", t("hand.bust")];
  return natural ? ["blackjack", t("hand.natural")] : null;
}
