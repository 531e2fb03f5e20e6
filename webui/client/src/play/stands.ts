/** Finding and shifting stands under the player's fingers. No rule is judged here. */
import type { Wire } from "../api";
import type { Point } from "../table/geometry";

export type Place = Wire["Place-Output"];
export type Places = Record<string, Place>;
type Stand = Wire["StandView"];

const radians = (degrees: number) => (degrees * Math.PI) / 180;

export const placeAt = ([x, y]: Point, facing: number): Place => ({
  x,
  y,
  facing,
  error: 0,
  facing_error: 0,
  by_hand: true,
  height: null,
  parts: null,
  inferred: false,
});

/** The table point at these distances in a place's own frame. */
export function offset({ x, y, facing }: Place, right: number, ahead: number): Point {
  const [sin, cos] = [Math.sin(radians(facing)), Math.cos(radians(facing))];
  return [x + right * cos + ahead * sin, y - right * sin + ahead * cos];
}

function relative({ x, y, facing }: Place, point: Point): Point {
  const [sin, cos, dx, dy] = [
    Math.sin(radians(facing)),
    Math.cos(radians(facing)),
    point[0] - x,
    point[1] - y,
  ];
  return [dx * cos - dy * sin, dx * sin + dy * cos];
}

export const heading = (from: Place, [x, y]: Point) => (Math.atan2(x - from.x, y - from.y) * 180) / Math.PI;

const CORNERS: Point[] = [
  [-0.3, 1],
  [-1, 1],
  [-1, -1],
  [1, -1],
  [1, 1],
  [0.3, 1],
];
const CURVE = Array.from({ length: 23 }, (_, step): Point => {
  const turn = radians(15 * (step + 1));
  return [-Math.sin(turn), Math.cos(turn)];
});

/** A stand's edge, with a point at its front. */
export function outline(
  { size, round, oval }: Pick<Stand, "size" | "round" | "oval">,
  place: Place,
): Point[] {
  const [frontage, depth] = size;
  const edge: Point[] = [...(round || oval ? CURVE : CORNERS), [0, 1 + 0.5 / depth]];
  return edge.map(([right, ahead]) => offset(place, (right * frontage) / 2, (ahead * depth) / 2));
}

/** The stand nearest to a point, within `reach` of its edge. */
export function standAt(stands: Stand[], point: Point, reach: number): Stand | undefined {
  let nearest: Stand | undefined;
  for (const stand of stands) {
    if (!stand.place) continue;
    const [right, ahead] = relative(stand.place, point);
    const gap = Math.hypot(
      Math.max(Math.abs(right) - stand.size[0] / 2, 0),
      Math.max(Math.abs(ahead) - stand.size[1] / 2, 0),
    );
    if (gap <= reach) [nearest, reach] = [stand, gap];
  }
  return nearest;
}

export function middle(places: Places): Place {
  const all = Object.values(places);
  const mean = (of: (place: Place) => number) => all.reduce((sum, place) => sum + of(place), 0) / all.length;
  const [east, north] = [
    mean(({ facing }) => Math.sin(radians(facing))),
    mean(({ facing }) => Math.cos(radians(facing))),
  ];
  return placeAt([mean(({ x }) => x), mean(({ y }) => y)], heading(placeAt([0, 0], 0), [east, north]));
}

/** The same formation, with its middle at another place. */
export function carriedTo(places: Places, to: Place): Places {
  const from = middle(places);
  const carry = (place: Place) =>
    placeAt(
      offset(to, ...relative(from, [place.x, place.y])),
      (((place.facing + to.facing - from.facing) % 360) + 360) % 360,
    );
  return Object.fromEntries(Object.entries(places).map(([id, place]) => [id, carry(place)]));
}

/** Stands side by side in one rank. */
export function inLine(stands: Stand[]): Places {
  let along = 0;
  return Object.fromEntries(
    stands.map(({ id, size }) => [id, placeAt([(along += size[0]) - size[0] / 2, 0], 0)]),
  );
}

/** The unit under a point: one of its stands, or else its name, or else a stand within `reach`. */
export function unitAt({ stands, overlay }: Wire["View"], point: Point, reach: number): string | undefined {
  const label = overlay.find(
    (shape) =>
      shape.kind === "label" &&
      ([0, 1] as const).every((axis) => Math.abs(point[axis] - shape.centre[axis]) <= shape.box[axis] / 2),
  );
  const named = stands.find((stand) => stand.id === label?.stand);
  const hidden = label?.kind === "label" ? label.unit : null; // it has only its name on the table
  return (standAt(stands, point, 0) ?? named)?.unit ?? hidden ?? standAt(stands, point, reach)?.unit;
}
