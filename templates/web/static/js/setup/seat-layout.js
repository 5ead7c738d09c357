// Where a new seat goes, and which seats lie over the dealer's area.

import { differs } from "../settings.js";
import { bounds, box, overlap, shifted } from "./polygons.js";

const SCALES = [1, 0.75, 0.5, 0.3];
const STEPS = 20; // places tried each way
const NARROWEST = 0.025;

const dealersArea = ({ find_dealer, dealer_zone, dealer_line }) =>
  find_dealer ? [] : dealer_zone.length ? dealer_zone : box(0, 0, 1, dealer_line);

export const seatsOverDealer = (table) =>
  table.seats.flatMap((seat, place) => (overlap(seat, dealersArea(table)) ? [place + 1] : []));

/** Seats share the players' side evenly until one has been moved; after that they are left alone. */
export function withSeatAdded(table) {
  const count = table.seats.length;
  const even = evenSeats(table, count + 1);
  if (!differs(table.seats, evenSeats(table, count))) return even;
  const free = freePlace(table, even[0]);
  return free ? [...table.seats, free] : withWidestHalved(table.seats);
}

function playersSide({ region, dealer_zone, dealer_line }) {
  const [left, top, right, bottom] = region.length ? bounds(region) : [0, 0, 1, 1];
  const line = dealer_zone.length ? bounds(dealer_zone)[3] : dealer_line;
  return [left, top < line && line < bottom - 0.1 ? line : top, right, bottom];
}

function evenSeats(table, count) {
  const [left, top, right, bottom] = playersSide(table);
  const width = Math.max(NARROWEST, (right - left) / count);
  return Array.from({ length: count }, (_, place) =>
    shifted(box(left + place * width, top, left + (place + 1) * width, bottom), [0, 0]),
  );
}

function freePlace(table, model) {
  const [left, top, right, bottom] = playersSide(table);
  const taken = [...table.seats, table.discard, dealersArea(table)];
  const [x0, y0, x1, y1] = bounds(model);
  for (const scale of SCALES) {
    const [width, height] = [x1 - x0, y1 - y0].map((side) => Math.max(NARROWEST, side * scale));
    for (let across = 0; across <= STEPS; across++) {
      for (let up = 0; up <= STEPS; up++) {
        const x = left + ((right - left - width) * across) / STEPS;
        const y = bottom - height - ((bottom - top - height) * up) / STEPS;
        const place = shifted(box(x, y, x + width, y + height), [0, 0]);
        if (!taken.some((zone) => overlap(place, zone))) return place;
      }
    }
  }
  return null;
}

function withWidestHalved(seats) {
  const width = (seat) => bounds(seat)[2] - bounds(seat)[0];
  const widest = seats.reduce((best, seat) => (width(seat) > width(best) ? seat : best));
  const [left, top, right, bottom] = bounds(widest);
  const middle = (left + right) / 2;
  const kept = seats.map((seat) => (seat === widest ? box(left, top, middle, bottom) : seat));
  return [...kept, box(middle, top, right, bottom)];
}
