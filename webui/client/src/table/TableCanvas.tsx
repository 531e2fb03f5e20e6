import "./canvas.css";
import type { ComponentChildren } from "preact";
import { useEffect, useLayoutEffect, useRef, useState } from "preact/hooks";
import { Button } from "../ui";
import type { Point, Region } from "./geometry";
import { useGlide } from "./glide";
import { type Drag, Gestures, type Surface } from "./gestures";
import {
  carried,
  confined,
  fitted,
  screenFromTable,
  type Size,
  tableFromScreen,
  type Viewport,
} from "./viewport";

interface Props {
  label: string;
  /** All that can be shown, and what the picture covers. */
  region: Region;
  picture?: string | null;
  /** A part to close in on whenever it changes. Null goes back to the whole. */
  focus?: Region | null;
  /** Leaves out the controls, for a screen that nobody touches. */
  still?: boolean;
  /** Each callback is given a table point, and the inches that one screen pixel covers. */
  onTap?: (point: Point, pixel: number) => void;
  /** Asked when a finger starts to move. Without a `Drag`, the table pans. */
  onGrab?: (point: Point, pixel: number) => Drag | null | undefined;
  onScale?: (pixel: number) => void;
  /** Follows the mouse, with a close look at the point under it. */
  magnifier?: (point: Point) => ComponentChildren;
  /** SVG in table inches, y up. Stroke widths are in screen pixels. */
  children?: (pixel: number) => ComponentChildren;
}

const KEYS: Record<string, [right: number, down: number, factor: number]> = {
  ArrowLeft: [40, 0, 1],
  ArrowRight: [-40, 0, 1],
  ArrowUp: [0, 40, 1],
  ArrowDown: [0, -40, 1],
  "+": [0, 0, 1.5],
  "=": [0, 0, 1.5],
  "-": [0, 0, 1 / 1.5],
};

/** The table from above, with pan and zoom by touch, wheel and keyboard. It fills its parent. */
export function TableCanvas({ label, region, picture, focus, still, magnifier, children, ...on }: Props) {
  const box = useRef<HTMLDivElement>(null);
  const [gestures] = useState(() => new Gestures());
  const [size, setSize] = useState<Size>([0, 0]);
  const [moved, setMoved] = useState<Viewport | null>(null);
  const [cursor, setCursor] = useState<Point>([0, 0]);
  const [mouse, setMouse] = useState<Point | null>(null);
  const settle = (wanted: Viewport | null) => confined(wanted ?? fitted(focus ?? region, size), region, size);
  const goal = settle(moved);
  const view = useGlide(goal, JSON.stringify(focus));
  const pixel = 1 / view.scale;

  useLayoutEffect(() => {
    const observer = new ResizeObserver(() => setSize([box.current!.clientWidth, box.current!.clientHeight]));
    observer.observe(box.current!);
    return () => observer.disconnect();
  }, []);
  useEffect(() => setMoved(null), [JSON.stringify(focus)]);
  useEffect(() => void (size[0] && on.onScale?.(1 / goal.scale)), [goal.scale, size[0]]);

  const onTable = (point: Point) => tableFromScreen(view, size, point);
  const surface: Surface = {
    tap: (point) => on.onTap?.(onTable(point), pixel),
    grab: (point) => {
      const drag = on.onGrab?.(onTable(point), pixel);
      return drag && { ...drag, move: (to) => drag.move(onTable(to)), drop: (to) => drag.drop(onTable(to)) };
    },
    carry: (from, to, factor) => setMoved((last) => carried(settle(last), region, size, from, to, factor)),
  };
  const at = (event: MouseEvent): Point => {
    const { left, top } = box.current!.getBoundingClientRect();
    return [event.clientX - left, event.clientY - top];
  };
  const middle: Point = [size[0] / 2, size[1] / 2];
  const aim: Point = [middle[0] + cursor[0], middle[1] + cursor[1]];
  const press = (event: KeyboardEvent) => {
    const step = KEYS[event.key];
    if (event.ctrlKey || event.metaKey || event.altKey) return;
    if (event.key === "Enter") surface.tap(aim);
    else if (event.key === "0") setMoved(fitted(region, size));
    else if (!step) return;
    else if (event.shiftKey || step[2] !== 1)
      surface.carry(aim, [aim[0] + step[0], aim[1] + step[1]], step[2]);
    else {
      const next = (axis: 0 | 1) =>
        Math.max(-middle[axis], Math.min(middle[axis], cursor[axis] - step[axis] / 4));
      setCursor([next(0), next(1)]);
    }
    event.preventDefault();
  };

  const [x, y] = screenFromTable(view, size, [0, 0]);
  const [left, top] = screenFromTable(view, size, [region.left, region.far]);
  const [width, height] = [(region.right - region.left) / pixel, (region.far - region.near) / pixel];
  return (
    <div class={still ? "canvas still" : "canvas"}>
      <div
        ref={box}
        class="canvas-surface"
        role="application"
        aria-label={label}
        aria-description="Arrow keys move the sight and Enter taps. Shift with an arrow pans; plus and minus zoom."
        tabIndex={still ? undefined : 0}
        onPointerDown={(event) => {
          if (event.button) return;
          event.currentTarget.setPointerCapture(event.pointerId);
          gestures.down(event.pointerId, at(event));
        }}
        onPointerMove={(event) => {
          gestures.move(event.pointerId, at(event), surface);
          setMouse(magnifier && event.pointerType === "mouse" ? at(event) : null);
        }}
        onPointerLeave={() => setMouse(null)}
        onPointerUp={(event) => gestures.up(event.pointerId, at(event), surface)}
        onPointerCancel={(event) => gestures.cancel(event.pointerId)}
        onWheel={(event) => {
          event.preventDefault();
          surface.carry(
            at(event),
            at(event),
            Math.exp(-event.deltaY * (event.deltaMode || event.ctrlKey ? 0.01 : 0.002)),
          );
        }}
        onKeyDown={press}
      >
        {picture && size[0] > 0 && (
          <img
            src={picture}
            alt=""
            style={{ left: `${left}px`, top: `${top}px`, width: `${width}px`, height: `${height}px` }}
          />
        )}
        <svg>
          {size[0] > 0 && (
            <g transform={`matrix(${view.scale} 0 0 ${-view.scale} ${x} ${y})`}>{children?.(pixel)}</g>
          )}
        </svg>
        <span class="canvas-sight" style={{ left: `${aim[0]}px`, top: `${aim[1]}px` }} />
      </div>
      {magnifier && mouse && (
        <div
          class="canvas-magnifier"
          aria-hidden="true"
          style={{
            left: `${mouse[0] + (mouse[0] > size[0] - 160 ? -150 : 18)}px`,
            top: `${mouse[1] + (mouse[1] < 160 ? 18 : -150)}px`,
          }}
        >
          {magnifier(onTable(mouse))}
        </div>
      )}
      {!still && (
        <div class="canvas-zoom">
          <Button icon="plus" label="Zoom in" onClick={() => surface.carry(middle, middle, 1.6)} />
          <Button icon="minus" label="Zoom out" onClick={() => surface.carry(middle, middle, 1 / 1.6)} />
          <Button icon="fit" label="Show the whole table" onClick={() => setMoved(fitted(region, size))} />
        </div>
      )}
    </div>
  );
}

/** Upright text at a table point, of a fixed size on the screen. */
export function CanvasText({
  at,
  pixel,
  children,
}: {
  at: Point;
  pixel: number;
  children: ComponentChildren;
}) {
  return (
    <text class="canvas-text" transform={`matrix(${pixel} 0 0 ${-pixel} ${at[0]} ${at[1]})`}>
      {children}
    </text>
  );
}
