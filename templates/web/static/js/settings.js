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
/** The settings as they will be once every change has been saved. */
export const wanted = signal(null);
export const access = signal({ can_change: false, device: null });

let saving = Promise.resolve();
let edits = 0;
let unsaved = 0;

/** Saves `{section: {key: value}}`, in the order asked. Resolves to whether it was taken. */
export async function change(changes) {
  const merged = ([section, values]) => [section, { ...values, ...changes[section] }];
  if (wanted.value) wanted.set(Object.fromEntries(Object.entries(wanted.value).map(merged)));
  return (await afterSaving(() => attempt("PATCH", "/api/settings", changes))) !== null;
}

/** Queues a request that may change the settings. Resolves to its answer. */
export function afterSaving(send) {
  edits += 1;
  unsaved += 1;
  saving = saving.then(async () => {
    const answer = await send();
    // A change that could not be written to disk may be in force all the same.
    const current = answer?.rules ? answer : await request("GET", "/api/settings").catch(() => settings.value);
    unsaved -= 1;
    if (!unsaved) settings.set(current);
    return answer;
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

/** `own` maps a setting's name to a function that saves its value, where that takes more than one change. */
export function startSettings(own) {
  settings.watch((current) => wanted.set(current));
  for (const control of all("[data-setting]")) bind(control, own[control.dataset.setting]);
  access.watch(({ can_change }) => document.body.classList.toggle("view-only", !can_change));
  let stop;
  watchAll([connected, view], () => {
    stop?.();
    stop = connected.value ? repeat(refresh, REFRESH_MS) : null;
  });
}

function bind(control, save) {
  const [section, key] = control.dataset.setting.split(".");
  const isSwitch = control.type === "checkbox";
  control.addEventListener("change", () => {
    const value = isSwitch ? control.checked : control.value;
    if (save) save(value);
    else change({ [section]: { [key]: value } });
  });
  wanted.watch((current) => {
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
