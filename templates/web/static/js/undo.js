// The Undo button. The daemon keeps the steps, so it names the same one on every phone.

import { all, setText } from "./dom.js";
import { state } from "./link.js";
import { afterSaving } from "./settings.js";
import { attempt, toast } from "./toast.js";
import { t } from "./words.js";

export function startUndo() {
  for (const button of all("[data-undo]")) {
    button.addEventListener("click", () => undo(state.value.undo));
    state.watch((now) => {
      button.disabled = !now?.undo;
      setText(button.querySelector("small"), now?.undo ? t(`undo.${now.undo.action}`) : "");
    });
  }
}

async function undo({ id, action }) {
  if (await afterSaving(() => attempt("POST", "/api/undo", { id }))) toast(t(`undo.${action}.done`));
}
