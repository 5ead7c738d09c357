// Draws zones over the picture, and lets a finger or the arrow keys move them.
// A finger moves a zone by its label or a corner, so that a swipe anywhere else scrolls the page.
//
// A zone is {id, kind, label, points, automatic, editable, handles, move, save}: `handles` are
// points to grip, `move(handle, delta)` gives the zone moved by one (null is the whole zone) or
// null if it cannot go there, and `save()` stores a moved zone.

import { byId, element, setAttributes, setText, shape, syncList } from "../dom.js";
import { t } from "../words.js";
import { centre } from "./polygons.js";

const KEY_STEP = 0.01;
const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };

let zones = [];
let held = null; // the zone being moved

export function showZones(next) {
  zones = next;
  draw();
}

const current = (id) => (held?.id === id ? held : zones.find((zone) => zone.id === id));

function draw() {
  const shown = zones.map(({ id }) => current(id));
  syncList(byId("zone-shapes"), shown, {
    key: ({ id }) => id,
    create: ({ id }) => grippable(shape("polygon"), id, null),
    update: (node, { kind, points, automatic, editable }) => {
      const classes = [automatic && "automatic", editable && "editable"].filter(Boolean).join(" ");
      setAttributes(node, { points: points.join(" "), "data-zone": kind, class: classes });
    },
  });
  syncList(
    byId("zone-labels"),
    shown.filter(({ label }) => label),
    {
      key: ({ id }) => id,
      create: ({ id, kind }) => grippable(element("span", { "data-zone": kind }), id, null),
      update: (node, { label, points, editable }) => {
        node.classList.toggle("editable", editable);
        setText(placed(node, centre(points)), label);
      },
    },
  );
  const handles = shown.flatMap((zone) => zone.handles.map((point, handle) => ({ zone, point, handle })));
  syncList(byId("zone-handles"), handles, {
    key: ({ zone, handle }) => `${zone.id}:${handle}`,
    create: createHandle,
    update: (node, { point }) => placed(node, point),
  });
}

function placed(node, [x, y]) {
  Object.assign(node.style, { left: `${100 * x}%`, top: `${100 * y}%` });
  return node;
}

function createHandle({ zone, handle }) {
  const label = t("zone.handle", { zone: t(`zone.${zone.kind}`), number: handle + 1 });
  const button = element("button", { class: "handle", "data-zone": zone.kind, "aria-label": label });
  button.addEventListener("keydown", (event) => {
    if (!(event.key in ARROWS)) return;
    event.preventDefault();
    move(
      current(zone.id),
      handle,
      ARROWS[event.key].map((sign) => sign * KEY_STEP),
    );
  });
  button.addEventListener("keyup", ({ key }) => key in ARROWS && release());
  return grippable(button, zone.id, handle);
}

function grippable(node, id, handle) {
  node.addEventListener("pointerdown", (down) => {
    const start = current(id);
    const { width, height } = byId("zone-picture").getBoundingClientRect();
    start.select?.();
    if (node instanceof SVGElement && down.pointerType !== "mouse") return;
    node.setPointerCapture(down.pointerId);
    node.onpointermove = ({ clientX, clientY }) => {
      move(start, handle, [(clientX - down.clientX) / width, (clientY - down.clientY) / height]);
    };
  });
  node.addEventListener("lostpointercapture", () => {
    node.onpointermove = null;
    release();
  });
  return node;
}

function move(zone, handle, delta) {
  held = zone.move(handle, delta) ?? held;
  draw();
}

function release() {
  const moved = held;
  held = null;
  moved?.save();
  draw();
}
