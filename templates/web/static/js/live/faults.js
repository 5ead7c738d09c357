// What is wrong with the device: plain words, what to do, and the daemon's own line.

import { byId, element, syncList } from "../dom.js";
import { hasMessage, t } from "../words.js";

export function drawFaults(faults) {
  syncList(byId("faults"), faults, {
    key: ({ part, message }) => `${part}:${message}`,
    create: ({ part, message }) =>
      element(
        "p",
        { class: "notice", "data-tone": "fault", role: "alert" },
        t(hasMessage(`fault.${part}`) ? `fault.${part}` : "fault.pipeline"),
        element("small", { lang: "en" }, message),
      ),
  });
}
