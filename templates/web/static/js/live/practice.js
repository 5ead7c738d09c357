// Practice mode: the verdict on each move, and the question about the count.

import { byId, setAttributes, setText, show, showText } from "../dom.js";
import { attempt } from "../toast.js";
import { decimal, signed, t } from "../words.js";

let guess = 0;

export function startPractice() {
  const step = (by) => {
    guess += by;
    setText(byId("count-guess"), signed(guess));
  };
  step(0);
  byId("count-down").addEventListener("click", () => step(-1));
  byId("count-up").addEventListener("click", () => step(1));
  byId("count-check").addEventListener("click", async () => {
    if (await attempt("POST", "/api/practice/count", { count: guess })) step(-guess);
  });
}

/** Returns what there is to announce, each with a key that changes when it is news. */
export function drawPractice(practice, seat) {
  show(byId("count-question"), practice?.ask_count);
  const verdict = practice?.verdicts.find((each) => each.seat === seat);
  const answer = practice?.ask_count ? null : practice?.count_answer;
  return {
    verdict: drawVerdict(verdict),
    answer: drawCountAnswer(answer),
    question: practice?.ask_count ? { key: "ask", text: t("practice.ask") } : null,
  };
}

function drawVerdict(verdict) {
  const panel = byId("verdict");
  show(panel, verdict);
  if (!verdict) return null;
  const { id, cards, upcard, move, best, right, cost } = verdict;
  const title = t(right ? "practice.right" : "practice.wrong");
  const played = t("practice.played", { cards: cards.join("-"), upcard, move: t(`action.${move}`) });
  const better = right ? "" : t("practice.better", { best: t(`action.${best}`), cost: decimal(cost, 3) });
  setAttributes(panel, { "data-tone": right ? "good" : "unsure" });
  setText(panel.firstElementChild, `${right ? "✓" : "✗"} ${title}`);
  setText(panel.lastElementChild, `${played} ${better}`);
  return { key: id, text: `${title}. ${better}` };
}

function drawCountAnswer(answer) {
  const values = answer && { said: signed(answer.said), count: signed(answer.count) };
  const text = answer && t(answer.right ? "practice.count_right" : "practice.count_wrong", values);
  showText(byId("count-answer"), text);
  setAttributes(byId("count-answer"), { "data-tone": answer?.right ? "good" : "unsure" });
  return text ? { key: text, text } : null;
}
