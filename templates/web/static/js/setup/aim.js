// Advice on the camera's picture, while it is being aimed.

import { request } from "../api.js";
import { byId, element, syncList } from "../dom.js";
import { connected } from "../link.js";
import { repeat, whileShowing } from "../views.js";
import { t } from "../words.js";

const PAUSE_MS = 1000;

export function startAim() {
  whileShowing("camera", [connected], () => {
    draw(["aim.checking"]);
    return repeat(async () => draw(await findings()), PAUSE_MS);
  });
}

async function findings() {
  try {
    const { problems } = await request("GET", "/api/aim");
    return problems.length ? problems.map((problem) => `aim.${problem}`) : ["aim.good"];
  } catch {
    return ["aim.no-picture"];
  }
}

function draw(keys) {
  const tones = { "aim.good": "good", "aim.checking": "idle" };
  syncList(byId("aim"), keys, {
    key: (key) => key,
    create: (key) => element("p", { class: "notice", "data-tone": tones[key] ?? "unsure" }, t(key)),
  });
}
