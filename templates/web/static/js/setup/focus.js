// The button that focuses the camera again. It shows only for a lens that Upcard drives.

import { request } from "../api.js";
import { byId, setText, show } from "../dom.js";
import { connected } from "../link.js";
import { attempt } from "../toast.js";
import { repeat, whileShowing } from "../views.js";
import { t } from "../words.js";

const PAUSE_MS = 1000;

export function startFocus() {
  byId("find-focus").addEventListener("click", async () => draw(await attempt("POST", "/api/focus")));
  whileShowing("camera", [connected], () =>
    repeat(async () => draw(await request("GET", "/api/focus").catch(() => null)), PAUSE_MS),
  );
}

function draw(answer) {
  if (!answer) return;
  show(byId("focus"), answer.focus);
  byId("find-focus").disabled = answer.focus === "scanning";
  if (answer.focus) setText(byId("focus-state"), t(`focus.${answer.focus}`));
}
