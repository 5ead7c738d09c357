// Keeps a view up to date with the stored rounds.

import { connected, state } from "../link.js";
import { whileShowing } from "../views.js";

// The state says when the daemon changes them, but not when a command clears or restores them.
const REFRESH_MS = 30_000;
const RETRY_MS = 3000;

/**
 * While the view shows, calls `draw` with each answer of `fetchAll`, or `fail` with the refusal.
 * Returns a function that asks again at once; an answer that it overtakes is dropped.
 */
export function followStored(view, { fetchAll, draw, fail }) {
  let showing = false;
  let asked = 0;
  let timer, seen;

  async function reload() {
    clearTimeout(timer);
    const mine = ++asked;
    if (!showing) return;
    const [answer, refusal] = await fetchAll().then(
      (found) => [found],
      (error) => [null, error],
    );
    if (mine !== asked) return;
    timer = setTimeout(reload, refusal ? RETRY_MS : REFRESH_MS);
    if (refusal) fail(refusal);
    else draw(answer);
  }

  state.watch((now) => {
    if (!now || now.history === seen) return;
    seen = now.history;
    reload();
  });
  whileShowing(view, [connected], () => {
    showing = true;
    reload();
    return () => {
      showing = false;
      reload();
    };
  });
  return reload;
}
