// Paired phones and tokens: the list, revoking one, and a code for another.

import { request } from "../api.js";
import { byId, element, setText, show, syncList } from "../dom.js";
import { connected } from "../link.js";
import { access, settings } from "../settings.js";
import { confirmThen } from "../sheets.js";
import { attempt } from "../toast.js";
import { repeat, whileShowing } from "../views.js";
import { locale, t } from "../words.js";

const REFRESH_MS = 3000;

const day = new Intl.DateTimeFormat(locale, { dateStyle: "medium" });
let listed = null;
let expiry;

export function startDevices() {
  whileShowing("devices", [connected], () => {
    let ask = attempt; // a failure is reported once, not at every refresh
    return repeat(async () => {
      await load(ask);
      ask = request;
    }, REFRESH_MS);
  });
  byId("new-code").addEventListener("click", invite);
}

async function load(ask) {
  const answer = await ask("GET", "/api/devices").catch(() => null);
  if (!answer) return;
  // A code works once, and revoking a device cancels it.
  const ids = answer.devices.map(({ id }) => id).join();
  if (listed !== null && ids !== listed) show(byId("invitation"), false);
  listed = ids;
  syncList(byId("device-list"), answer.devices, {
    key: ({ id }) => `${id}:${access.value.device}`,
    create: deviceRow,
  });
}

function deviceRow({ id, name, kind, created }) {
  const what = t(
    id === access.value.device ? "devices.this" : kind === "token" ? "devices.token" : "devices.phone",
  );
  const about = element("small", {}, `${what} · ${day.format(new Date(created))}`);
  const button = element("button", { class: "danger" }, t("devices.revoke"));
  const question = () => (settings.value?.web.open_viewing ? "devices.revoke_open" : "devices.revoke_question");
  button.addEventListener("click", () =>
    confirmThen(t(question(), { name }), t("devices.revoke"), async () => {
      await attempt("DELETE", `/api/devices/${encodeURIComponent(id)}`);
      load(attempt);
    }),
  );
  return element("li", { class: "row" }, element("span", {}, name, " ", about), button);
}

async function invite() {
  const answer = await attempt("POST", "/api/devices/code");
  if (!answer) return;
  const panel = byId("invitation");
  setText(panel.firstElementChild, answer.code);
  setText(
    panel.lastElementChild,
    t("devices.code_help", { address: location.origin, minutes: Math.round(answer.seconds / 60) }),
  );
  show(panel, true);
  clearTimeout(expiry);
  expiry = setTimeout(() => show(panel, false), answer.seconds * 1000);
}
