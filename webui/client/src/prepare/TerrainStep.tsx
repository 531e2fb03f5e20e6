import { useState } from "preact/hooks";
import { around, contains, distance, pathOf, type Point } from "../table/geometry";
import type { Drag } from "../table/gestures";
import { Button, focusMistyped, SelectField, Switch, TextField } from "../ui";
import { type Draft, edit, useCameraReport } from "./draft";
import { LengthField, SavedWhenDone, Swatch } from "./inputs";
import { LibraryButton } from "./Library";
import { meanOf, CameraNotices, TableMap, tidy, PictureAndPanel } from "./TableMap";
import { counted, stated } from "./units";
import { unsaved } from "./unsaved";

type Piece = Draft["setup"]["terrain"][number];

interface Tracing {
  kind: string;
  points: Point[];
  /** Null traces around the piece; a width traces along its middle. */
  width: number | null;
  height: number;
}

const WIDTHS: Record<string, number> = { road: 3, river: 4, wall: 0.5 };
const HEIGHTS: Record<string, number> = { hill: 1 };
const REACH = 22; // screen pixels around a handle

const midpoints = (outline: Point[]) =>
  outline.map((point, index) => meanOf([point, outline[(index + 1) % outline.length]!]));

function nearest(points: Point[], to: Point, within: number): number {
  const gaps = points.map((point) => distance(point, to));
  return Math.min(...gaps) <= within ? gaps.indexOf(Math.min(...gaps)) : -1;
}

function spread(outline: Point[]): number {
  const { left, near, right, far } = around(outline);
  return (right - left) * (far - near);
}

const numberInKind = (pieces: { kind: string }[], index: number) =>
  pieces.slice(0, index + 1).filter(({ kind }) => kind === pieces[index]!.kind).length;

export function TerrainStep({ draft }: { draft: Draft }) {
  const { report, refusal } = useCameraReport(draft);
  const [tracing, setTracing] = unsaved<Tracing>(draft, "tracing");
  const [chosen, setChosen] = useState({ piece: -1, corner: -1 });
  const [held, setHeld] = useState<{ outline: Point[]; revision: number }>();
  const { terrain } = draft.setup;
  const on_picture = !!report?.picture;
  const fresh = report?.revision === draft.revision;
  const outlines = terrain.map((piece, index) =>
    // A hill's outline on the picture comes with the next report, so the one just dropped stays until then.
    held && index === chosen.piece && (held.revision === draft.revision || !fresh)
      ? held.outline
      : (fresh && report.outlines[index]) || piece.outline,
  );
  const [piece, outline] = [terrain[chosen.piece], outlines[chosen.piece] ?? []];
  const choose = (piece: number) => (setChosen({ piece, corner: -1 }), setHeld(undefined));
  const hold = (outline: Point[]) => setHeld({ outline, revision: draft.revision });

  const change = async (points: Point[], changes: Partial<Piece> = {}) => {
    const { kind, height, tall, name } = { ...piece!, ...changes };
    hold(points);
    const sent = { piece: chosen.piece, kind, height, tall, name, points: points.map(tidy), on_picture };
    if (!(await edit({ do: "trace", ...sent }))) setHeld(undefined);
  };
  const finish = async () => {
    if (focusMistyped(document)) return;
    const { points, ...rest } = tracing!;
    if (await edit({ do: "trace", ...rest, name: "", points: points.map(tidy), on_picture }))
      setTracing(undefined);
  };
  const moved = (points: Point[], corner: number, to: Point) =>
    points.map((each, index) => (index === corner ? to : each));
  const tap = (point: Point, pixel: number) => {
    if (tracing) {
      const closes =
        tracing.width === null &&
        tracing.points.length > 2 &&
        distance(tracing.points[0]!, point) < 12 * pixel;
      return closes ? finish() : setTracing({ ...tracing, points: [...tracing.points, point] });
    }
    const corner = nearest(outline, point, (REACH / 2) * pixel);
    if (corner >= 0) return setChosen({ ...chosen, corner: corner === chosen.corner ? -1 : corner });
    if (outline[chosen.corner]) {
      setChosen({ ...chosen, corner: -1 });
      return change(moved(outline, chosen.corner, point));
    }
    const under = outlines.filter((each) => contains(each, point)).sort((a, b) => spread(a) - spread(b));
    return choose(under[0] ? outlines.indexOf(under[0]) : -1);
  };
  const grab = (from: Point, pixel: number): Drag | null => {
    if (tracing || !piece) return null;
    const handle = nearest([...outline, ...midpoints(outline)], from, REACH * pixel);
    if (handle < 0 && !contains(outline, from)) return null;
    const after = handle - outline.length + 1;
    const shaped = (to: Point): Point[] =>
      handle < 0
        ? outline.map(([x, y]) => [x + to[0] - from[0], y + to[1] - from[1]])
        : after > 0
          ? [...outline.slice(0, after), to, ...outline.slice(after)]
          : moved(outline, handle, to);
    return {
      move: (to) => hold(shaped(to)),
      drop: (to) => change(shaped(to)),
      cancel: () => setHeld(undefined),
    };
  };

  const picture = (
    <TableMap draft={draft} report={report} flat outlines={outlines} onTap={tap} onGrab={grab}>
      {(pixel) => {
        const points = tracing?.points ?? outline;
        return (
          <g class="tracing">
            {tracing?.width && (
              <path
                class="breadth"
                d={pathOf([points], false)}
                style={{ strokeWidth: `${tracing.width / pixel}px` }}
              />
            )}
            <path d={pathOf([points], !tracing?.width)} />
            {!tracing &&
              midpoints(outline).map(([x, y]) => <circle class="between" cx={x} cy={y} r={3 * pixel} />)}
            {points.map(([x, y], index) => (
              <circle cx={x} cy={y} r={(index === (tracing ? 0 : chosen.corner) ? 10 : 5.5) * pixel} />
            ))}
          </g>
        );
      }}
    </TableMap>
  );
  const kinds = Object.entries(draft.vocabulary.terrain);
  const trace = (kind: string) =>
    setTracing({ kind, points: [], width: WIDTHS[kind] ?? null, height: HEIGHTS[kind] ?? 0 });
  const remove = async (number: number | null) =>
    (await edit({ do: "remove-terrain", piece: number })) && choose(-1);
  return (
    <PictureAndPanel picture={picture}>
      <CameraNotices draft={draft} report={report} refusal={refusal} />
      {tracing ? (
        <TracingPanel
          name={draft.vocabulary.terrain[tracing.kind] ?? tracing.kind}
          tracing={tracing}
          onChange={setTracing}
          onFinish={finish}
        />
      ) : piece ? (
        <>
          <p>Drag a corner to move it, a small dot to add one, or the inside to move it all.</p>
          <div class="row">
            <Button kind="primary" onClick={() => choose(-1)}>
              Done
            </Button>
            <Button kind="danger" onClick={() => remove(chosen.piece)}>
              Remove
            </Button>
            {outline[chosen.corner] && outline.length > 3 && (
              <Button
                onClick={() => (
                  choose(chosen.piece),
                  change(outline.filter((_, index) => index !== chosen.corner))
                )}
              >
                Remove corner
              </Button>
            )}
          </div>
          <SavedWhenDone key={chosen.piece} value={piece} onSave={(changes) => change(outline, changes)}>
            {(value, set) => (
              <div class="fields">
                <SelectField
                  label="Kind"
                  options={kinds}
                  value={value.kind}
                  onChange={(kind) => set({ ...value, kind, height: HEIGHTS[kind] ?? 0 })}
                />
                <LengthField
                  label="Height"
                  hint="If stands go on top"
                  min={0}
                  max={24}
                  value={value.height}
                  onChange={(height) => set({ ...value, height })}
                />
                {(draft.setup.charts.sight as { by_height?: boolean } | undefined)?.by_height && (
                  <LengthField
                    label="How tall"
                    hint="For sight. Leave it empty for the usual"
                    min={0}
                    max={24}
                    value={value.tall ?? null}
                    onChange={(tall) => set({ ...value, tall })}
                    onBlank={() => set({ ...value, tall: null })}
                  />
                )}
                <TextField label="Name" value={value.name} onChange={(name) => set({ ...value, name })} />
              </div>
            )}
          </SavedWhenDone>
        </>
      ) : (
        <>
          {on_picture && terrain.length > 0 && (
            <p>Each outline should match its piece. Move the piece, or tap the outline to change it.</p>
          )}
          <h3>Trace a piece</h3>
          <div class="fields tight">
            {kinds.map(([kind, name]) => (
              <button type="button" class="pick" onClick={() => trace(kind)}>
                <Swatch colour={draft.terrain_colours[kind]} />
                {name}
              </button>
            ))}
          </div>
          <h3>{terrain.length ? "On the table" : "The table is bare"}</h3>
          <div class="picks">
            {terrain.map((each, index) => (
              <button type="button" class="pick" onClick={() => choose(index)}>
                <Swatch colour={draft.terrain_colours[each.kind]} />
                <span class="grow">
                  {each.name ||
                    `${draft.vocabulary.terrain[each.kind]} ${numberInKind(draft.setup.terrain, index)}`}
                </span>
                {each.height > 0 && <small>{stated(each.height)} high</small>}
              </button>
            ))}
          </div>
          <div class="row">
            <LibraryButton draft={draft} shelf="tables" />
            {terrain.length > 0 && (
              <Button kind="danger" onClick={() => remove(null)}>
                Clear all
              </Button>
            )}
          </div>
        </>
      )}
    </PictureAndPanel>
  );
}

interface TracingProps {
  name: string;
  tracing: Tracing;
  onChange: (tracing?: Tracing) => void;
  onFinish: () => unknown;
}

function TracingPanel({ name, tracing, onChange, onFinish }: TracingProps) {
  const { points, width, height, kind } = tracing;
  const set = (changes: Partial<Tracing>) => onChange({ ...tracing, ...changes });
  const where = width
    ? "along its middle"
    : kind in HEIGHTS
      ? "around the edge of its top"
      : "around its foot";
  return (
    <>
      <p aria-live="polite">
        <strong>{name}.</strong> Tap {where}.{" "}
        {points.length > 0 && `${counted(points.length, "point")} so far.`}
      </p>
      <div class="row">
        <Button kind="primary" disabled={points.length < (width ? 2 : 3)} onClick={onFinish}>
          Finish
        </Button>
        <Button disabled={!points.length} onClick={() => set({ points: points.slice(0, -1) })}>
          Back a point
        </Button>
        <Button kind="quiet" onClick={() => onChange(undefined)}>
          Cancel
        </Button>
      </div>
      {kind in HEIGHTS ? (
        <LengthField
          label="Height"
          hint="By ruler. It matters to every range on it."
          min={0}
          max={24}
          value={height}
          onChange={(height) => set({ height })}
        />
      ) : (
        <Switch
          label="Trace as a line"
          value={width !== null}
          onChange={(on) => set({ width: on ? (WIDTHS[kind] ?? 2) : null })}
        />
      )}
      {width !== null && (
        <LengthField label="Width" min={0.1} max={60} value={width} onChange={(width) => set({ width })} />
      )}
    </>
  );
}
