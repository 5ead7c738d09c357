// A double tap counts once. Its second half would land on whatever the first has put under the finger.

const QUICK_MS = 400;
const SAME_SPOT_PX = 24;
const GUARDED = "dialog, .felt, .toolbar, .headline, [data-undo]";

export function startTapGuard() {
  let last = null;
  let isRepeat = false;
  addEventListener("pointerdown", judge, { capture: true });
  addEventListener("click", swallow, { capture: true });

  function judge({ clientX: x, clientY: y, timeStamp: time, target }) {
    isRepeat = last && time - last.time < QUICK_MS && Math.hypot(x - last.x, y - last.y) < SAME_SPOT_PX;
    if (!isRepeat) last = target.closest(GUARDED) && { x, y, time };
  }

  function swallow(click) {
    if (!isRepeat || !click.detail) return; // the keyboard's clicks have no count
    click.preventDefault();
    click.stopPropagation();
  }
}
