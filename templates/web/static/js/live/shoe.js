// The count, and the questions that the shoe can raise.

import { rankName } from "../cards.js";
import { all, byId, setText, show, showText } from "../dom.js";
import { state } from "../link.js";
import { attempt, toast } from "../toast.js";
import { decimal, signed, t } from "../words.js";
import { correctCard } from "./card-sheet.js";
import { allCards } from "./seat.js";

export function startShoe() {
  for (const button of all("#shuffle, [data-command=shuffle]")) button.addEventListener("click", shuffle);
  byId("confirm-shoe").addEventListener("click", () => attempt("POST", "/api/shoe/confirm"));
  byId("impossible-fix").addEventListener("click", () => correctCard(suspect(state.value).id));
}

async function shuffle() {
  const before = state.value.shoe.cards_seen;
  const after = (await attempt("POST", "/api/shoe/shuffle"))?.shoe.cards_seen;
  if (after === undefined) return;
  toast(t(after >= before ? "live.count_same" : after ? "live.count_from_round" : "live.count_reset"));
}

// The newest card of the rank that there are too many of.
function suspect(now) {
  return allCards(now)
    .filter(({ rank }) => rank === now.shoe.impossible)
    .sort((a, b) => b.id - a.id)[0];
}

function nextRound({ edge, bet }) {
  if (edge == null) return "";
  const figure = decimal(edge, 2, { style: "percent", signDisplay: "exceptZero" });
  return t(bet === 1 ? "shoe.bet_least" : "shoe.bet_more", { edge: figure, bet });
}

export function drawShoe(now, rules) {
  const shoe = now?.shoe;
  show(byId("shoe"), shoe);
  show(byId("impossible"), shoe?.impossible || now?.status === "impossible-shoe");
  show(byId("unconfirmed"), shoe && !shoe.confirmed && !shoe.impossible);
  if (!shoe) return;
  const question = shoe.impossible
    ? t("shoe.impossible", { rank: rankName(shoe.impossible) })
    : t("shoe.used_up");
  setText(byId("impossible-question"), question);
  show(byId("impossible-fix"), shoe.impossible && suspect(now));
  setText(byId("running_count"), shoe.running_count === null ? "•••" : signed(shoe.running_count));
  setText(byId("true_count"), shoe.true_count === null ? "•••" : signed(shoe.true_count, 1));
  setText(byId("cards_seen"), shoe.cards_seen);
  setText(byId("cards_left"), shoe.cards_left);
  showText(byId("next-round"), nextRound(shoe));
  showText(byId("shoe-note"), shoe.unread && t("shoe.unread", { count: shoe.unread }));
  show(byId("every-round"), rules?.shuffle === "every-round");
}
