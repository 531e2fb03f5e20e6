import type { ComponentChildren } from "preact";
import { useEffect, useState } from "preact/hooks";
import type { Refusal, Wire } from "../api";
import { length } from "../lengths";
import { usePicture } from "../prepare/pictures";
import { PictureAndPanel } from "../prepare/TableMap";
import { Button, Notice, Spinner } from "../ui";
import { distance, pathOf, type Point } from "./geometry";
import { missedBy } from "./gestures";
import { Magnifier } from "./Magnifier";
import { CanvasText, TableCanvas } from "./TableCanvas";

type Found = Wire["CornersFound"];

interface Props {
  /** Of the picture as the camera gave it. */
  address: string;
  live: boolean;
  /** Of the table. */
  size: Point;
  centimetres: boolean;
  /** Throws a `Refusal`. */
  fit: (taps: Wire["CornerTaps"]) => Promise<Found>;
  /** What the last button says and does. */
  done: [string, () => unknown];
  before?: ComponentChildren;
  children?: ComponentChildren;
}

const WIDTH = 100; // of the picture, on the canvas
const MOST_POINTS = 20;
const ROUGH = 0.006; // of the picture's width: a miss beyond this widens the error

/** Measures a table that has no anchor cards, by its corners and any points along its edges. */
export function TapCorners({ address, live, size, centimetres, fit, done, before, children }: Props) {
  const [points, setPoints] = useState<Point[]>([]);
  // How far each point may have missed, on the canvas. One set under a magnifier has not.
  const [slops, setSlops] = useState<number[]>([]);
  const [chosen, setChosen] = useState(0);
  const [held, setHeld] = useState<Point>();
  const [turned, setTurned] = useState(false);
  const [height, setHeight] = useState(0);
  const [answer, setAnswer] = useState<{ to?: string; found?: Found; refusal?: Refusal }>({});
  const picture = usePicture(address, 500, live && points.length === 0);
  useEffect(() => {
    const image = Object.assign(new Image(), { src: picture ?? "" });
    image.onload = () => setHeight((WIDTH * image.naturalHeight) / image.naturalWidth);
  }, [picture]);
  const slop = Math.max(0, ...slops.slice(0, points.length)) / WIDTH;
  const asked = JSON.stringify([points, turned, size, slop]);
  useEffect(() => {
    if (points.length < 4) return setAnswer({});
    let wanted = true;
    fit({ points: points.map(([x, y]) => [x / WIDTH, 1 - y / height]), turned, slop }).then(
      (found) => wanted && setAnswer({ to: asked, found }),
      (refusal: Refusal) => wanted && setAnswer({ to: asked, refusal }),
    );
    return () => void (wanted = false);
  }, [asked]);

  const { found, refusal } = answer;
  const region = { left: 0, near: 0, right: WIDTH, far: height };
  const inside = ([x, y]: Point): Point => [
    Math.min(Math.max(x, 0), WIDTH),
    Math.min(Math.max(y, 0), height),
  ];
  const shown = points.map((point, index) => (index === chosen && held) || point);
  const near = (point: Point, pixel: number) =>
    points.findIndex((each) => distance(each, point) < 22 * pixel);
  const put = (index: number, point: Point, missed = 0) => {
    setSlops(Object.assign([...slops], { [index]: missed }));
    setPoints(Object.assign([...points], { [index]: inside(point) }));
    setChosen(index);
    setHeld(undefined);
  };
  const tap = (point: Point, pixel: number) => {
    const index = near(point, pixel);
    if (index >= 0) setChosen(index);
    else if (points.length < MOST_POINTS) put(points.length, point, missedBy() * pixel);
  };
  const grab = (point: Point, pixel: number) => {
    const index = near(point, pixel);
    if (index < 0) return null;
    setChosen(index);
    return { move: setHeld, drop: (to: Point) => put(index, to), cancel: () => setHeld(undefined) };
  };
  const drawn = (run: Point[]) => run.map(([x, y]): Point => [x * WIDTH, (1 - y) * height]);
  const magnifier = (at: Point, onMove?: (to: Point) => void) =>
    picture && (
      <Magnifier label="Magnifier" at={at} span={7} picture={picture} region={region} onMove={onMove} />
    );
  const canvas = height ? (
    <TableCanvas
      label="The picture"
      region={region}
      picture={picture}
      magnifier={magnifier}
      onTap={tap}
      onGrab={grab}
    >
      {(pixel) => (
        <g class="corner-taps">
          {found && <path class="feet" d={pathOf(found.feet.map(drawn), false)} />}
          {found && <path d={pathOf(found.edges.map(drawn), false)} />}
          {found?.edges.slice(0, 2).map((edge, axis) => (
            <CanvasText at={drawn(edge)[5]!} pixel={pixel}>
              {length(size[axis]!, centimetres, 0)}
            </CanvasText>
          ))}
          {shown.map(([x, y], index) => (
            <circle class={index === chosen ? "chosen" : undefined} cx={x} cy={y} r={9 * pixel} />
          ))}
        </g>
      )}
    </TableCanvas>
  ) : (
    <Spinner text="Waiting for the picture…" />
  );
  return (
    <PictureAndPanel picture={canvas}>
      {before}
      <p class="question" role="status">
        {points.length < 4
          ? `Tap the table's four corners${points.length ? `: ${4 - points.length} to go` : ""}.`
          : found
            ? `A range of ${length(12, centimetres, 0)} will be good to ±${length(found.error, centimetres, 1)}.`
            : !refusal && "Working it out…"}
      </p>
      {refusal && <Notice tone="bad">{refusal.worded(centimetres)}</Notice>}
      {points.length >= 4 && (
        <div class="row">
          <Button kind="primary" icon="ruler" disabled={!found || answer.to !== asked} onClick={done[1]}>
            {done[0]}
          </Button>
          <Button onClick={() => setTurned(!turned)}>Swap the sides</Button>
        </div>
      )}
      {shown[chosen] && (
        <div class="magnifiers">
          {magnifier(shown[chosen], (to) => put(chosen, to))}
          <div class="stack">
            <small>
              {slop > ROUGH
                ? "For closer ranges, tap each ring and drag this picture until the cross is on the very corner."
                : found && points.length < 8
                  ? "For closer ranges, also tap the middle of each edge. That shows how the lens bends."
                  : "Drag the picture until the cross is on the very corner or edge."}
            </small>
            <Button
              icon="undo"
              onClick={() => (setPoints(points.slice(0, -1)), setChosen(points.length - 2))}
            >
              Take back
            </Button>
          </div>
        </div>
      )}
      {children}
    </PictureAndPanel>
  );
}
