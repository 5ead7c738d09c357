// Keeps something that the daemon works out from the house rules up to date with them.
import { differs, settings } from "./settings.js";
import { watchAll } from "./signal.js";
import { attempt } from "./toast.js";

/**
 * While all the conditions (signals) hold, fetches `path` once for each set of rules. It calls `wait`,
 * and then `draw` with the answer or `fail`. An answer for rules that have changed since is dropped.
 */
export function followRules(conditions, { path, patienceMs, wait, draw, fail }) {
  let askedFor = null;
  watchAll([...conditions, settings], async () => {
    const rules = settings.value?.rules;
    if (!rules || !conditions.every((each) => each.value) || !differs(rules, askedFor)) return;
    askedFor = rules;
    wait();
    const answer = await attempt("GET", path, null, patienceMs);
    if (askedFor !== rules) return;
    if (answer) return draw(answer);
    askedFor = null;
    fail();
  });
}
