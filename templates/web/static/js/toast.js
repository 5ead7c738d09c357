// Short messages above the buttons: what was done, or why it was not.

import { request } from "./api.js";
import { byId, element } from "./dom.js";

const SHOWN_MS = 7000;
let timer;

export function toast(text, { detail = "", tone = "idle" } = {}) {
  const words = element("span", {}, text, element("small", { lang: "en" }, detail));
  byId("toast").replaceChildren(element("div", { class: "row", "data-tone": tone }, words));
  clearTimeout(timer);
  timer = setTimeout(dismiss, SHOWN_MS);
}

function dismiss() {
  byId("toast").replaceChildren();
}

/** A request whose failure is shown. Resolves to the answer, or to null. */
export async function attempt(...parts) {
  try {
    return await request(...parts);
  } catch (refusal) {
    toast(refusal.message, { detail: refusal.detail, tone: "fault" });
    return null;
  }
}
