// The table's zones: which there are, and how each is set and cleared.

import { all, byId, element, setAttributes, setText, showText, syncList } from "../dom.js";
import { connected, state } from "../link.js";
import { SEATS } from "../night/names.js";
import { playPlain } from "../picture.js";
import { change, wanted } from "../settings.js";
import { signal, watchAll } from "../signal.js";
import { attempt, toast } from "../toast.js";
import { view, whileShowing } from "../views.js";
import { t } from "../words.js";
import { box, rounded, shifted, turned, withCornerMoved } from "./polygons.js";
import { seatsOverDealer, withSeatAdded } from "./seat-layout.js";
import { showZones } from "./zone-editor.js";

const WHOLE_PICTURE = box(0, 0, 1, 1);
const FIRST_DISCARD = box(0.78, 0.06, 0.95, 0.34);
const LINE_LIMITS = [0.05, 0.95];

const tool = signal("region");
const selectedSeat = signal(0); // its place in table.seats
const setTable = (changes) => change({ table: changes });

export function startZones() {
  for (const button of all("[data-tool]")) {
    button.addEventListener("click", () => tool.set(button.dataset.tool));
    tool.watch((name) => setAttributes(button, { "aria-pressed": name === button.dataset.tool }));
  }
  whileShowing("camera", [connected], () => playPlain(byId("zone-picture")));
  watchAll(
    [wanted, state, tool, selectedSeat, view],
    () => view.value === "camera" && wanted.value && draw(),
  );
}

/** Zones turn with the picture, so that each stays on its piece of table. */
export function rotate(degrees) {
  const { camera, table } = wanted.value;
  const turn = (points) => turned(points, ((degrees - camera.rotate + 360) % 360) / 90);
  const zones = Object.fromEntries(
    ["region", "dealer_zone", "discard"].map((key) => [key, turn(table[key])]),
  );
  change({ camera: { rotate: degrees }, table: { ...zones, seats: table.seats.map(turn) } });
}

function draw() {
  const { table } = wanted.value;
  const dealers = table.find_dealer ? [] : [dealerZone(table)];
  const unused = table.find_dealer && tool.value === "dealer";
  showZones([regionZone(table), ...dealers, ...seatZones(table), ...discardZones(table)]);
  setText(byId("zone-help"), t(unused ? "zone.dealer.found" : `zone.${tool.value}.help`));
  const over = seatsOverDealer(table);
  showText(byId("zone-warning"), over.length && t("zone.over_dealer", { seats: over.join(", ") }));
  syncList(
    byId("zone-actions"),
    Object.entries(unused ? {} : ACTIONS[tool.value](table)).filter(([, act]) => act),
    {
      key: ([key]) => key,
      create: () => element("button"),
      update: (button, [key, act]) => {
        setText(button, t(key, { seat: seatInHand(table) + 1 }));
        button.onclick = act;
      },
    },
  );
}

function polygonZone(zone, points, store) {
  const editable = tool.value === zone.kind;
  return {
    editable,
    ...zone,
    points,
    handles: editable && zone.selected !== false ? points : [],
    save: () => store(points),
    move(handle, delta) {
      const moved = handle === null ? shifted(points, delta) : withCornerMoved(points, handle, delta);
      return moved && polygonZone({ ...zone, selected: true }, moved, store);
    },
  };
}

function regionZone({ region }) {
  const zone = { id: "region", kind: "region", automatic: !region.length };
  return polygonZone(zone, region.length ? region : WHOLE_PICTURE, (points) => setTable({ region: points }));
}

function dealerZone({ dealer_zone, dealer_line }) {
  const zone = { id: "dealer", kind: "dealer", label: t("zone.dealer") };
  if (!dealer_zone.length) return lineZone(zone, dealer_line);
  return polygonZone(zone, dealer_zone, (points) => setTable({ dealer_zone: points }));
}

function lineZone(zone, height) {
  const editable = tool.value === zone.kind;
  const [highest, lowest] = LINE_LIMITS;
  return {
    ...zone,
    editable,
    points: box(0, 0, 1, height),
    handles: editable ? [[0.5, height]] : [],
    save: () => setTable({ dealer_line: height }),
    move: (_, [, down]) => lineZone(zone, rounded(Math.min(lowest, Math.max(highest, height + down)))),
  };
}

const seatInHand = ({ seats }) => Math.min(selectedSeat.value, seats.length - 1);
const foundSeats = () => state.value?.seats ?? [];

function seatZones(table) {
  if (!table.seats.length) {
    const found = { kind: "seats", automatic: true, editable: false, handles: [] };
    return foundSeats().map(({ seat, zone }) => ({
      ...found,
      id: `found${seat}`,
      label: seat,
      points: zone,
    }));
  }
  return table.seats.map((points, place) => {
    const zone = {
      id: `seat${place}`,
      kind: "seats",
      label: place + 1,
      selected: place === seatInHand(table),
    };
    const store = (moved) =>
      setTable({ seats: wanted.value.table.seats.map((other, at) => (at === place ? moved : other)) });
    return polygonZone({ ...zone, select: () => selectedSeat.set(place) }, points, store);
  });
}

function discardZones({ discard }) {
  const zone = { id: "discard", kind: "discard", label: t("zone.discard") };
  return discard.length ? [polygonZone(zone, discard, (points) => setTable({ discard: points }))] : [];
}

// Each tool's buttons, by message; one that does not apply now is left out.
const ACTIONS = {
  region: ({ region }) => ({ "zone.whole_picture": region.length && (() => setTable({ region: [] })) }),
  dealer: ({ dealer_zone, dealer_line }) =>
    dealer_zone.length
      ? { "zone.use_line": () => setTable({ dealer_zone: [] }) }
      : { "zone.use_area": () => setTable({ dealer_zone: box(0.2, 0.01, 0.8, dealer_line) }) },
  seats: (table) => ({
    "zone.add_seat": table.seats.length < SEATS.length && (() => addSeat(table)),
    "zone.remove_seat": table.seats.length && (() => removeSeat(table)),
    "zone.automatic_seats": table.seats.length && (() => setTable({ seats: [] })),
    "zone.forget_seats": !table.seats.length && forgetSeats,
  }),
  discard: ({ discard }) =>
    discard.length
      ? { "zone.remove_discard": () => setTable({ discard: [] }) }
      : { "zone.add_discard": () => setTable({ discard: FIRST_DISCARD }) },
};

function addSeat(table) {
  setTable({ seats: withSeatAdded(table) });
  selectedSeat.set(table.seats.length);
}

function removeSeat(table) {
  setTable({ seats: table.seats.filter((_, place) => place !== seatInHand(table)) });
}

async function forgetSeats() {
  if (await attempt("DELETE", "/api/seats")) toast(t("zone.seats_forgotten"));
}
