// The switch that keeps recent video, its clip, and the pictures of how rounds ended.

import { request } from "./api.js";
import { byId, element, show, syncList } from "./dom.js";
import { roundLines } from "./history.js";
import { connected } from "./link.js";
import { access, change, settings } from "./settings.js";
import { signal, watchAll } from "./signal.js";
import { repeat, whileShowing } from "./views.js";
import { locale, t } from "./words.js";

const KEPT_SECONDS = 60;
const REFRESH_MS = 2000;

const when = new Intl.DateTimeFormat(locale, { timeStyle: "medium" });
const available = signal(false);

export function startLookBack() {
  const keep = byId("keep-video");
  keep.addEventListener("change", () => change({ camera: { keep_seconds: keep.checked ? KEPT_SECONDS : 0 } }));
  watchAll([settings, access], () => {
    keep.disabled = !settings.value;
    keep.checked = settings.value?.camera.keep_seconds > 0;
    available.set(keep.checked && access.value.can_change);
  });
  available.watch((isOn) => {
    show(byId("clip"), isOn);
    show(byId("endings"), isOn);
    if (!isOn) draw([]);
  });
  whileShowing("look-back", [connected, available], () =>
    repeat(async () => {
      const answer = await request("GET", "/api/endings").catch(() => null);
      if (answer && available.value) draw(answer.endings);
    }, REFRESH_MS),
  );
}

function draw(endings) {
  syncList(byId("endings"), endings, { key: ({ id, ended }) => `${id}:${ended}`, create: endingNode });
}

// The drawing can cover the very card in dispute, so the picture opens without it.
function endingNode(ending) {
  const path = `/api/endings/${ending.id}`;
  const picture = element("img", { loading: "lazy", alt: t("look.picture"), src: path });
  return element(
    "li",
    { class: "panel round" },
    element("h2", {}, when.format(new Date(ending.ended))),
    element("a", { href: `${path}?overlay=0`, target: "_blank", "aria-label": t("look.plain") }, picture),
    ...roundLines(ending),
  );
}
