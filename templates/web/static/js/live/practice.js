// Practice mode: the verdict on each move, and the question about the count.

import { byId, setAttributes, setText, show, showText } from "../dom.js";
import { phoneId } from "../preferences.js";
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
    if (await attempt("POST", "/api/practice/count", { count: guess, phone: phoneId.value })) step(-guess);
  });
}

/** Returns what there is to announce, each with a key that changes when it is news. */
export function drawPractice(practice, seat, canAnswer) {
  const answer = practice?.count_answers?.[phoneId.value];
  const asking = canAnswer && practice?.count_answers && !answer;
  show(byId("count-question"), asking);
  return {
    verdict: drawVerdict(practice?.verdicts.find((each) => each.seat === seat)),
    answer: drawCountAnswer(answer),
    question: asking ? { key: "ask", text: t("practice.ask") } : null,
  };
}

export const playedWords = ({ cards, upcard, move }) =>
  t("practice.played", { cards: cards.join("-"), upcard, move: t(`action.${move}`) });

/** For a move that was not the best. */
export function betterWords({ move, basic, best, cost }) {
  const values = { best: t(`action.${best}`), cost: decimal(cost, 3) };
  return t(move === basic ? "practice.cards_left" : "practice.better", values);
}

function drawVerdict(verdict) {
  const panel = byId("verdict");
  show(panel, verdict);
  byId("headline").classList.toggle("judged", Boolean(verdict));
  if (!verdict) return null;
  const { id, move, basic, right } = verdict;
  const [key, sign, tone] = right
    ? ["practice.right", "✓", "good"]
    : move === basic
      ? ["practice.by_chart", "★", "split"]
      : ["practice.wrong", "✗", "unsure"];
  const better = right ? "" : betterWords(verdict);
  setAttributes(panel, { "data-tone": tone });
  setText(panel.firstElementChild, `${sign} ${t(key)}`);
  setText(panel.lastElementChild, `${playedWords(verdict)} ${better}`);
  return { key: id, text: `${t(key)}. ${better}` };
}

function drawCountAnswer(answer) {
  const values = answer && { said: signed(answer.said), count: signed(answer.count) };
  const text = answer && t(answer.right ? "practice.count_right" : "practice.count_wrong", values);
  showText(byId("count-answer"), text);
  setAttributes(byId("count-answer"), { "data-tone": answer?.right ? "good" : "unsure" });
  return text ? { key: text, text } : null;
}
