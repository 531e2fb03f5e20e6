import type { Point, Region } from "./geometry";

export type Size = [width: number, height: number];

/** The table point at the middle of the canvas, and screen pixels per inch. */
export interface Viewport {
  centre: Point;
  scale: number;
}

const MOST_ZOOM = 20;

const clamp = (value: number, least: number, most: number) => Math.min(Math.max(value, least), most);

export function fitted({ left, near, right, far }: Region, [width, height]: Size): Viewport {
  const scale = Math.min(width / (right - left), height / (far - near)) || 1;
  return { centre: [(left + right) / 2, (near + far) / 2], scale };
}

export function tableFromScreen({ centre, scale }: Viewport, [width, height]: Size, [x, y]: Point): Point {
  return [centre[0] + (x - width / 2) / scale, centre[1] - (y - height / 2) / scale];
}

export function screenFromTable({ centre, scale }: Viewport, [width, height]: Size, [x, y]: Point): Point {
  return [width / 2 + (x - centre[0]) * scale, height / 2 - (y - centre[1]) * scale];
}

/** The nearest viewport that shows as little beyond the region as it can. */
export function confined(view: Viewport, region: Region, size: Size): Viewport {
  const whole = fitted(region, size);
  const scale = clamp(view.scale, whole.scale, whole.scale * MOST_ZOOM);
  const along = (axis: 0 | 1, span: number) => {
    const play = Math.max(0, (span - size[axis] / scale) / 2);
    return clamp(view.centre[axis], whole.centre[axis] - play, whole.centre[axis] + play);
  };
  return { centre: [along(0, region.right - region.left), along(1, region.far - region.near)], scale };
}

/** Zooms by a factor, and carries what was under one screen point to another. */
export function carried(view: Viewport, region: Region, size: Size, from: Point, to: Point, factor: number) {
  const [x, y] = tableFromScreen(view, size, from);
  const { scale } = confined({ ...view, scale: view.scale * factor }, region, size);
  const centre: Point = [x - (to[0] - size[0] / 2) / scale, y + (to[1] - size[1] / 2) / scale];
  return confined({ centre, scale }, region, size);
}
