// The pairing page.

import { request } from "./api.js";
import { byId, setText } from "./dom.js";
import { startLanguageChoice } from "./preferences.js";
import { t } from "./words.js";

// The QR code brings the code after the #, which is never sent or logged. It need not stay in the history.
function takeCodeFromAddress() {
  const code = new URLSearchParams(location.hash.slice(1)).get("code");
  if (!code) return;
  byId("code").value = code;
  history.replaceState(null, "", location.pathname + location.search);
}

async function pair(event) {
  event.preventDefault();
  setText(byId("problem"), "");
  try {
    await request("POST", "/pair", {
      code: byId("code").value.replace(/[\s-]/g, ""),
      name: byId("name").value,
    });
    location.replace(location.search === "?then=tv" ? "/tv" : "/");
  } catch (refusal) {
    setText(byId("problem"), refusal.message);
  }
}

byId("name").value = navigator.userAgent.match(/iPhone|iPad|Android/)?.[0] ?? t("pair.default_name");
byId("pair").addEventListener("submit", pair);
addEventListener("hashchange", takeCodeFromAddress);
takeCodeFromAddress();
startLanguageChoice();
