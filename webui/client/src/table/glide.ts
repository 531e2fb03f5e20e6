import { useEffect, useRef, useState } from "preact/hooks";
import type { Viewport } from "./viewport";

const GLIDE = 350; // milliseconds

/** The viewport to draw: the goal, or on the way to it just after `key` has changed, so that the eye can follow. */
export function useGlide(goal: Viewport, key: unknown): Viewport {
  const trip = useRef({ key, from: goal, drawn: goal, began: -Infinity }).current;
  const [, redraw] = useState(0);
  if (key !== trip.key) {
    const calm = matchMedia("(prefers-reduced-motion: reduce)").matches;
    Object.assign(trip, { key, from: trip.drawn, began: calm ? -Infinity : performance.now() });
  }
  const left = Math.max(0, 1 - (performance.now() - trip.began) / GLIDE) ** 3;
  useEffect(() => {
    const frame = left ? requestAnimationFrame(redraw) : 0;
    return () => cancelAnimationFrame(frame);
  });
  const blend = (to: number, from: number) => to + (from - to) * left;
  return (trip.drawn = {
    centre: [blend(goal.centre[0], trip.from.centre[0]), blend(goal.centre[1], trip.from.centre[1])],
    scale: blend(goal.scale, trip.from.scale),
  });
}
