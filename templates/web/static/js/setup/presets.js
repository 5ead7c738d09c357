// Common sets of house rules, each set by one tap.

import { byId, element, setAttributes } from "../dom.js";
import { state } from "../link.js";
import { rulesSummary } from "../rules.js";
import { change, settings, wanted } from "../settings.js";
import { confirmThen } from "../sheets.js";
import { t } from "../words.js";

const HOME = {
  decks: 1,
  shuffle: "every-round",
  hit_soft_17: false,
  double: "any",
  double_after_split: true,
  split_hands: 4,
  resplit_aces: false,
  surrender: false,
  peek: true,
  blackjack_pays: 1.5,
  charlie: 0,
  dealer_wins_ties: false,
  hit_split_aces: false,
};
const PRESETS = {
  home: HOME,
  strip: { ...HOME, decks: 6, shuffle: "shoe", surrender: true, resplit_aces: true },
  downtown: { ...HOME, decks: 2, shuffle: "shoe", hit_soft_17: true },
  european: { ...HOME, decks: 6, shuffle: "shoe", double: "9-11", split_hands: 2, peek: false },
};

/** Asks first if the change would throw the count away. */
export function changeRules(rules) {
  const seen = state.value?.shoe.cards_seen;
  const resets = rules.shuffle === "every-round" && wanted.value?.rules.shuffle === "shoe";
  if (!seen || !resets) return change({ rules });
  wanted.set(wanted.value); // the control goes back until the answer is yes
  confirmThen(t("house.reset_question", { seen }), t("house.reset"), () => change({ rules }));
}

export function startPresets() {
  for (const [name, rules] of Object.entries(PRESETS)) {
    const button = element(
      "button",
      {},
      t(`house.preset.${name}`),
      " ",
      element("small", {}, rulesSummary(rules)),
    );
    button.addEventListener("click", () => changeRules(rules));
    settings.watch((current) => {
      setAttributes(button, {
        "aria-pressed": Object.keys(rules).every((key) => current?.rules[key] === rules[key]),
      });
    });
    byId("presets").append(button);
  }
}
