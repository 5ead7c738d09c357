// The daemon's settings, what this phone may do, and every control marked data-setting="section.key".

import { request } from "./api.js";
import { all, byId, element, show } from "./dom.js";
import { connected } from "./link.js";
import { signal, watchAll } from "./signal.js";
import { attempt } from "./toast.js";
import { repeat, view } from "./views.js";

// Another phone may change a setting.
const REFRESH_MS = 5000;

export const settings = signal(null);
export const access = signal({ can_change: false, device: null });

let saving = Promise.resolve();
let edits = 0;
let unsaved = 0;

/** Saves `{section: {key: value}}`, in the order asked. Resolves to whether it was taken. */
export function change(changes) {
  edits += 1;
  unsaved += 1;
  saving = saving.then(async () => {
    const saved = await attempt("PATCH", "/api/settings", changes);
    // A change that could not be written to disk may be in force all the same.
    const current = saved ?? (await request("GET", "/api/settings").catch(() => settings.value));
    unsaved -= 1;
    if (!unsaved) settings.set(current);
    return saved !== null;
  });
  return saving;
}

async function refresh() {
  const editsBefore = edits;
  try {
    const [allowed, current] = await Promise.all([
      request("GET", "/api/access"),
      request("GET", "/api/settings"),
    ]);
    if (differs(allowed, access.value)) access.set(allowed);
    show(byId("view-only"), !allowed.can_change);
    if (edits === editsBefore && !unsaved && differs(current, settings.value)) settings.set(current);
  } catch {
    // The link reports a lost daemon, and the next refresh tries again.
  }
}

export const differs = (first, second) => JSON.stringify(first) !== JSON.stringify(second);

/** `own` maps a setting's name to a function that makes its changes, where one key is not enough. */
export function startSettings(own) {
  for (const control of all("[data-setting]")) bind(control, own[control.dataset.setting]);
  access.watch(({ can_change }) => document.body.classList.toggle("view-only", !can_change));
  let stop;
  watchAll([connected, view], () => {
    stop?.();
    stop = connected.value ? repeat(refresh, REFRESH_MS) : null;
  });
}

function bind(control, changesFor) {
  const [section, key] = control.dataset.setting.split(".");
  const isSwitch = control.type === "checkbox";
  control.addEventListener("change", () => {
    const value = isSwitch ? control.checked : control.value;
    change(changesFor?.(value) ?? { [section]: { [key]: value } });
  });
  settings.watch((current) => {
    control.disabled = !current;
    if (!current) return;
    if (isSwitch) control.checked = current[section][key];
    else select(control, String(current[section][key] ?? "off"));
  });
}

// The settings file allows values that the list does not offer.
function select(control, value) {
  if (![...control.options].some((option) => option.value === value))
    control.append(element("option", {}, value));
  control.value = value;
}
