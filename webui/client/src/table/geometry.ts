/** Table inches: x runs right, y away from the near edge, and facings turn clockwise from +y. */

export type Point = [x: number, y: number];

export interface Region {
  left: number;
  near: number;
  right: number;
  far: number;
}

export const distance = (a: Point, b: Point) => Math.hypot(a[0] - b[0], a[1] - b[1]);

export function around(points: Point[], margin = 0): Region {
  const [xs, ys] = [points.map(([x]) => x), points.map(([, y]) => y)];
  return {
    left: Math.min(...xs) - margin,
    near: Math.min(...ys) - margin,
    right: Math.max(...xs) + margin,
    far: Math.max(...ys) + margin,
  };
}

/** The table with the margin that its picture has. */
export const tableRegion = (size: Point) => around([[0, 0], size], 2);

export function contains(outline: Point[], [x, y]: Point): boolean {
  let inside = false;
  outline.forEach(([ax, ay], index) => {
    const [bx, by] = outline[(index + 1) % outline.length]!;
    if (ay > y !== by > y && x < ax + ((bx - ax) * (y - ay)) / (by - ay)) inside = !inside;
  });
  return inside;
}

/** SVG path data for runs of points. */
export function pathOf(runs: Point[][], closed: boolean): string {
  return runs.map((run) => (run.length ? `M${run.join("L")}${closed ? "Z" : ""}` : "")).join("");
}
