// A backup, clearing the history, and switching the device off or restarting it.

import { request } from "../api.js";
import { all, byId, element, setText } from "../dom.js";
import { connected } from "../link.js";
import { confirmThen } from "../sheets.js";
import { attempt, toast } from "../toast.js";
import { whileShowing } from "../views.js";
import { t } from "../words.js";

const PATIENCE_MS = 120_000; // a long history on a slow card
const SAVING_MS = 60_000;

export function startUpkeep() {
  byId("save-backup").addEventListener("click", saveBackup);
  byId("clear-history").addEventListener("click", () =>
    confirmThen(t("upkeep.clear_question"), t("upkeep.clear"), async () => {
      if (await attempt("DELETE", "/api/history", null, PATIENCE_MS)) toast(t("upkeep.cleared"));
    }),
  );
  for (const button of all("[data-power]")) button.addEventListener("click", () => usePower(button.dataset.power));
  whileShowing("upkeep", [connected], async () => {
    const answer = await request("GET", "/api/power").catch(() => null);
    if (answer) offer(answer.actions, t(answer.actions.length ? "upkeep.power_help" : "upkeep.no_power"));
  });
}

// Not a plain link, which would save a refusal as if it were the backup.
async function saveBackup({ currentTarget: button }) {
  button.disabled = true;
  const file = await attempt("GET", "/api/backup", null, PATIENCE_MS);
  button.disabled = false;
  if (!file) return;
  const href = URL.createObjectURL(file);
  element("a", { href, download: file.name }).click();
  setTimeout(() => URL.revokeObjectURL(href), SAVING_MS);
}

function usePower(action) {
  confirmThen(t(`upkeep.${action}_question`), t(`upkeep.${action}`), async () => {
    if (await attempt("POST", "/api/power", { action })) offer([], t(`upkeep.${action}_begun`));
  });
}

function offer(actions, note) {
  for (const button of all("[data-power]")) button.disabled = !actions.includes(button.dataset.power);
  setText(byId("power-note"), note);
}
