// The dialogs that rise from the bottom of the screen.

import { all, byId, setText } from "./dom.js";

export function startSheets() {
  for (const sheet of all("dialog")) {
    sheet.addEventListener("click", ({ target }) => {
      // Its contents cover a sheet, so a click on the sheet itself is one on the backdrop.
      if (target === sheet || target.closest("[data-close]")) sheet.close();
    });
  }
}

/** Asks before something that cannot be undone. */
export function confirmThen(question, verb, act) {
  const sheet = byId("confirm-sheet");
  setText(byId("confirm-title"), question);
  setText(byId("confirm-yes"), verb);
  byId("confirm-yes").onclick = () => {
    sheet.close();
    act();
  };
  sheet.showModal();
}
