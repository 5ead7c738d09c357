// Which view is showing. It follows the address's #name, so the phone's Back button works.

import { all, setAttributes, show } from "./dom.js";
import { signal, watchAll } from "./signal.js";

export const view = signal(null);

/** False while the screen is locked or another app or tab is in front. */
export const inFront = signal(!document.hidden);

let replacing = false;

export function startViews() {
  if (!history.state) history.replaceState({ cameFromView: false }, "");
  for (const arrow of all("[data-back]")) arrow.addEventListener("click", goBack);
  addEventListener("hashchange", () => {
    if (!history.state) history.replaceState({ cameFromView: !replacing }, "");
    replacing = false;
    route();
    scrollTo(0, 0);
    document.querySelector("[data-view]:not([hidden]) h1").focus();
  });
  route();
  document.addEventListener("visibilitychange", () => inFront.set(!document.hidden));
  addEventListener("pagehide", () => inFront.set(false));
  addEventListener("pageshow", ({ persisted }) => persisted && inFront.set(true));
}

// Like the phone's own Back, the arrow adds nothing to the history.
function goBack(click) {
  click.preventDefault();
  replacing = !history.state?.cameFromView;
  if (replacing) location.replace(click.currentTarget.href);
  else history.back();
}

function route() {
  const sections = all("[data-view]");
  const current = sections.find((section) => `#${section.dataset.view}` === location.hash) ?? sections[0];
  const name = current.dataset.view;
  const tabs = all(".tabs a");
  const parent = current.querySelector("[data-back]")?.hash ?? `#${name}`;
  const tab = tabs.find((link) => link.hash === parent);
  for (const section of sections) show(section, section === current);
  for (const link of tabs) setAttributes(link, { "aria-current": link === tab ? "page" : null });
  for (const sheet of all("dialog[open]")) sheet.close();
  document.body.dataset.showing = name;
  view.set(name);
}

/**
 * Calls `start` when a view is being looked at and all the conditions (signals) hold, and the
 * function that it returns, if any, when that ends.
 */
export function whileShowing(name, conditions, start) {
  let running = false;
  let stop;
  watchAll([view, inFront, ...conditions], () => {
    const wanted = view.value === name && inFront.value && conditions.every((each) => each.value);
    if (wanted === running) return;
    running = wanted;
    if (wanted) stop = start();
    else if (typeof stop === "function") stop();
  });
}

/** Runs `task` again and again with a pause between runs. Returns the function that stops it. */
export function repeat(task, pauseMs) {
  let timer;
  let stopped = false;
  (async function run() {
    await task();
    if (!stopped) timer = setTimeout(run, pauseMs);
  })();
  return () => {
    stopped = true;
    clearTimeout(timer);
  };
}

/** Browsers offer this only over HTTPS. Returns the function that ends it. */
export function keepScreenOn() {
  const lock = navigator.wakeLock?.request("screen").catch(() => null);
  return async () => (await lock)?.release();
}
