/** A value that others can watch. A watcher is called at once, and again whenever it is set. */
export function signal(value) {
  const watchers = [];
  return {
    get value() {
      return value;
    },
    set(next) {
      value = next;
      for (const watcher of watchers) watcher(value);
    },
    watch(watcher) {
      watchers.push(watcher);
      watcher(value);
    },
  };
}

/** Calls `react` now, and whenever any of the signals is set. */
export function watchAll(signals, react) {
  for (const each of signals) each.watch(() => react());
}
