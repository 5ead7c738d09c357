// House rules in a line of words.

import { decimal, t } from "./words.js";

const ODDS = { 1: "1:1", 1.2: "6:5", 1.5: "3:2", 2: "2:1" };

export function rulesSummary(rules) {
  return [
    rules.decks === 1 ? t("summary.one_deck") : t("summary.decks", rules),
    t(rules.hit_soft_17 ? "summary.hits_17" : "summary.stands_17"),
    rules.double !== "any" && t("summary.double", rules),
    !rules.double_after_split && t("summary.no_double_after_split"),
    rules.hit_split_aces && t("summary.hit_split_aces"),
    rules.charlie && t("summary.charlie", rules),
    rules.dealer_wins_ties && t("summary.dealer_wins_ties"),
    rules.surrender && t("summary.surrender"),
    !rules.peek && t("summary.no_hole_card"),
    t("summary.pays", { odds: ODDS[rules.blackjack_pays] ?? decimal(rules.blackjack_pays, 2) }),
  ]
    .filter(Boolean)
    .join(", ");
}
