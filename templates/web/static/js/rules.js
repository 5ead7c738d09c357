// House rules in a line of words.

import { decimal, t } from "./words.js";

const ODDS = { 1: "1:1", 1.2: "6:5", 1.5: "3:2", 2: "2:1" };

/** The usual choices go unsaid, unless it is `complete`. */
export function rulesSummary(rules, complete = false) {
  const splits = rules.split_hands > 1;
  const either = (rule, usual) =>
    (complete || rules[rule] !== usual) && t(`summary.${rules[rule] ? "" : "no_"}${rule}`);
  return [
    rules.decks === 1 ? t("summary.one_deck") : t("summary.decks", rules),
    t(rules.hit_soft_17 ? "summary.hits_17" : "summary.stands_17"),
    rules.double === "any" ? complete && t("summary.double_any") : t("summary.double", rules),
    splits ? (complete || rules.split_hands < 4) && t("summary.split_hands", rules) : t("summary.no_splits"),
    splits && either("double_after_split", true),
    rules.split_hands > 2 && either("resplit_aces", false),
    splits && either("hit_split_aces", false),
    rules.charlie && t("summary.charlie", rules),
    rules.dealer_wins_ties && t("summary.dealer_wins_ties"),
    either("surrender", false),
    either("peek", true),
    t("summary.pays", { odds: ODDS[rules.blackjack_pays] ?? decimal(rules.blackjack_pays, 2) }),
  ]
    .filter(Boolean)
    .join(", ");
}
