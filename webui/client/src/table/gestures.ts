import { distance, type Point } from "./geometry";

/** Something that is being dragged. */
export interface Drag {
  move: (point: Point) => void;
  drop: (point: Point) => void;
  cancel?: () => void;
}

/** What the fingers can do, in screen pixels. */
export interface Surface {
  tap: (point: Point) => void;
  grab: (point: Point) => Drag | null | undefined;
  carry: (from: Point, to: Point, factor: number) => void;
}

export const byFinger = () => matchMedia("(pointer: coarse)").matches;

/** Screen pixels by which a tap may miss. A mouse has the magnifier beside it. */
export const missedBy = () => (byFinger() ? 8 : 1.5);

const TAP_SLOP = 7; // pixels that a finger may wander and still tap

const between = (a: Point, b: Point): Point => [(a[0] + b[0]) / 2, (a[1] + b[1]) / 2];

/** Tells taps, drags, pans and pinches apart. */
export class Gestures {
  private fingers = new Map<number, Point>();
  private mayTap = false;
  private drag?: Drag | null;

  down(id: number, point: Point) {
    this.fingers.set(id, point);
    this.mayTap = this.fingers.size === 1;
    this.drag?.cancel?.();
    this.drag = null;
  }

  move(id: number, point: Point, surface: Surface) {
    const last = this.fingers.get(id);
    if (!last || (this.mayTap && distance(last, point) < TAP_SLOP)) return;
    if (this.mayTap) this.drag = surface.grab(last);
    this.mayTap = false;
    this.fingers.set(id, point);
    const other = [...this.fingers].find(([key]) => key !== id)?.[1];
    if (this.drag) this.drag.move(point);
    else if (!other) surface.carry(last, point, 1);
    else {
      const factor = Math.max(distance(point, other), 1) / Math.max(distance(last, other), 1);
      surface.carry(between(last, other), between(point, other), factor);
    }
  }

  up(id: number, point: Point, surface: Surface) {
    if (!this.fingers.delete(id)) return;
    if (this.mayTap) surface.tap(point);
    this.drag?.drop(point);
    this.drag = null;
  }

  cancel(id: number) {
    this.fingers.delete(id);
    this.mayTap = false;
    this.drag?.cancel?.();
    this.drag = null;
  }
}
