import { useState } from "preact/hooks";
import { distance, pathOf, type Point } from "../table/geometry";
import { CanvasText } from "../table/TableCanvas";
import { Button, Notice } from "../ui";
import { type Draft, edit, useCameraReport } from "./draft";
import { Figure, LengthField, SavedWhenDone } from "./inputs";
import { meanOf, CameraNotices, TableMap, tidy, PictureAndPanel } from "./TableMap";
import { measured } from "./units";

/** Inches by which two careful taps and a tape may differ with nothing wrong. */
export const TAPE_SLACK = 0.25;

export function tapeDifference({ tape: { ends, reading } }: Draft): number | undefined {
  return ends.length === 2 && reading ? distance(ends[0]!, ends[1]!) - reading : undefined;
}

export function TapeStep({ draft }: { draft: Draft }) {
  const { report, refusal } = useCameraReport(draft);
  const [held, setHeld] = useState<Point[]>();
  const ends = held ?? draft.tape.ends;
  const save = async (next: Point[], reading = draft.tape.reading) => {
    setHeld(next);
    await edit({ do: "tape", tape: { ends: next.map(tidy), reading } });
    setHeld((now) => (now === next ? undefined : now));
  };
  const nearest = (point: Point) =>
    ends.length === 2 && distance(ends[1]!, point) < distance(ends[0]!, point) ? 1 : 0;
  const moved = (end: number, point: Point) => ends.map((each, index) => (index === end ? point : each));
  const tap = (point: Point) =>
    report?.picture && save(ends.length < 2 ? [...ends, point] : moved(nearest(point), point));
  const grab = (point: Point, pixel: number) => {
    const end = nearest(point);
    if (!ends[end] || distance(ends[end], point) > 24 * pixel) return null;
    return {
      move: (to: Point) => setHeld(moved(end, to)),
      drop: (to: Point) => save(moved(end, to)),
      cancel: () => setHeld(undefined),
    };
  };
  const length = ends.length === 2 ? distance(ends[0]!, ends[1]!) : undefined;
  const difference = tapeDifference(draft);
  const picture = (
    <TableMap draft={draft} report={report} flat outlines={[]} onTap={tap} onGrab={grab}>
      {(pixel) => (
        <g class="tape">
          <path d={pathOf([ends], false)} />
          {ends.map(([x, y]) => (
            <circle cx={x} cy={y} r={11 * pixel} />
          ))}
          {length !== undefined && (
            <CanvasText at={meanOf(ends)} pixel={pixel}>
              {measured(length, 2)}
            </CanvasText>
          )}
        </g>
      )}
    </TableMap>
  );
  return (
    <PictureAndPanel picture={picture}>
      <CameraNotices draft={draft} report={report} refusal={refusal} />
      <p>
        {length === undefined
          ? "Pick two small marks on the table top, a long way apart: two coins will do. Zoom in, and tap each on the picture."
          : "Now lay a tape between the same two marks. Drag an end, or tap again, to correct it."}
      </p>
      {length !== undefined && (
        <>
          <SavedWhenDone value={draft.tape.reading ?? null} onSave={(reading) => save(ends, reading)}>
            {(reading, set) => <LengthField label="The tape reads" value={reading} onChange={set} />}
          </SavedWhenDone>
          <dl class="key-figures">
            <Figure value={measured(length, 2)} of="by camera" />
            {difference !== undefined && <Figure value={measured(Math.abs(difference), 2)} of="difference" />}
          </dl>
          <div role="status">
            {difference === undefined ? null : Math.abs(difference) <= TAPE_SLACK ? (
              <Notice tone="good">The camera and the tape agree.</Notice>
            ) : (
              <Notice tone="warn">
                The camera reads {Math.abs((100 * difference) / draft.tape.reading!).toFixed(1)}%{" "}
                {difference > 0 ? "long" : "short"}. Check that both taps are on their marks, that each corner
                card is pushed into its corner, and the <a href="/set-up/table">table's size</a>.
              </Notice>
            )}
          </div>
          <div class="row">
            <Button onClick={() => save([], null)}>Check another length</Button>
          </div>
        </>
      )}
    </PictureAndPanel>
  );
}
