import type { ComponentChildren } from "preact";
import { useEffect, useRef, useState } from "preact/hooks";
import { around, distance, type Point, type Region } from "./geometry";

interface Props {
  label: string;
  at: Point;
  /** How much is shown from side to side. */
  span: number;
  picture: string;
  /** What the picture covers. */
  region: Region;
  /** The address of a sharper picture of a square. */
  sharper?: (middle: Point, span: number) => string;
  /** With this it can be dragged, tapped and nudged. It is also given what one screen pixel covers. */
  onMove?: (to: Point, pixel: number) => void;
  children?: ComponentChildren;
}

const AT_REST = 120; // milliseconds
const NUDGES: Record<string, Point> = {
  ArrowLeft: [-1, 0],
  ArrowRight: [1, 0],
  ArrowUp: [0, 1],
  ArrowDown: [0, -1],
};

/** A close look at one point, which stays under the cross while the picture is slid beneath it. */
export function Magnifier({ label, span, picture, region, sharper, onMove, children, ...props }: Props) {
  const [held, setHeld] = useState<Point>();
  const [sharp, setSharp] = useState<{ address: string; region: Region }>();
  const press = useRef<Point | undefined>(undefined);
  const at = held ?? props.at;
  useEffect(() => {
    if (!sharper) return;
    const image = new Image();
    image.onload = () => setSharp({ address: image.src, region: around([props.at], span) });
    const timer = setTimeout(() => (image.src = sharper(props.at, 2 * span)), AT_REST);
    return () => (clearTimeout(timer), void (image.onload = null));
  }, [...props.at, span, picture]);

  const share = (length: number) => `${(100 * length) / span}%`;
  const layer = (address: string, { left, near, right, far }: Region) => (
    <img
      src={address}
      alt=""
      style={{
        left: share(left - at[0] + span / 2),
        top: share(at[1] + span / 2 - far),
        width: share(right - left),
        height: share(far - near),
      }}
    />
  );
  const pixelOf = (event: Event) => span / (event.currentTarget as Element).clientWidth;
  const shifted = (right: number, up: number, pixel: number): Point => [
    Math.min(Math.max(props.at[0] + right * pixel, region.left), region.right),
    Math.min(Math.max(props.at[1] + up * pixel, region.near), region.far),
  ];
  const slide = (event: PointerEvent) => {
    const from = press.current;
    if (from && (held || distance(from, [event.clientX, event.clientY]) > 4))
      setHeld(shifted(from[0] - event.clientX, event.clientY - from[1], pixelOf(event)));
  };
  const drop = (event: PointerEvent) => {
    const { left, top, width } = (event.currentTarget as Element).getBoundingClientRect();
    const tapped = shifted(event.clientX - left - width / 2, top + width / 2 - event.clientY, pixelOf(event));
    if (press.current) onMove?.(held ?? tapped, pixelOf(event));
    cancel();
  };
  const cancel = () => setHeld((press.current = undefined));
  const nudge = (event: KeyboardEvent) => {
    const way = NUDGES[event.key];
    if (!way) return;
    event.preventDefault();
    onMove?.(shifted(...way, pixelOf(event)), pixelOf(event));
  };
  return (
    <div
      class="magnifier"
      role="application"
      aria-label={label}
      aria-description="Drag the picture under the cross, or use the arrow keys."
      tabIndex={onMove && 0}
      onPointerDown={(event) => {
        event.currentTarget.setPointerCapture(event.pointerId);
        press.current = [event.clientX, event.clientY];
      }}
      onPointerMove={slide}
      onPointerUp={drop}
      onPointerCancel={cancel}
      onKeyDown={nudge}
    >
      {layer(picture, region)}
      {sharp && layer(sharp.address, sharp.region)}
      <svg viewBox="-50 -50 100 100" aria-hidden="true">
        {["edge", "cross"].map((look) => (
          <path class={look} d="M-22 0h18M4 0h18M0-22v18M0 4v18" />
        ))}
      </svg>
      {children && <small>{children}</small>}
    </div>
  );
}
