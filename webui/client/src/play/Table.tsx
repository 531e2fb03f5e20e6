import { useRef } from "preact/hooks";
import { around, pathOf, type Point, type Region, tableRegion } from "../table/geometry";
import { TableCanvas } from "../table/TableCanvas";
import { Button, type IconName } from "../ui";
import type { ScreenState, Tool } from "./screenState";
import { Overlay } from "./Overlay";
import { PUBLIC } from "./session";
import { type Place, outline } from "./stands";
import { TableMagnifier } from "./TapePanel";

const TOOLS: [Tool, IconName, string][] = [
  ["measure", "ruler", "Measure"],
  ["dispute", "flag", "Dispute"],
  ["hand", "move", "Place by hand"],
];

const onPhone = () => matchMedia("(max-width: 760px), (max-height: 500px)").matches;

const pointsOf = (places: Place[]) => places.map(({ x, y }): Point => [x, y]);

/** A phone shows too little of the table to play on whole, so it closes in on the business in hand. */
function closeUp({ session }: ScreenState): Region | null {
  if (!onPhone()) return null;
  const { stands, unit_actions, prompt, spotlight } = session.view;
  const { unit, action } = session.focus.value;
  const near = (points: Point[], margin: number) => (points.length ? around(points, margin) : null);
  if (unit) {
    const target = unit_actions.find((each) => each.key === action)?.target;
    const theirs = stands.filter((stand) => stand.unit === unit || stand.unit === target);
    return near(pointsOf(theirs.flatMap((stand) => stand.place ?? [])), target ? 8 : 14);
  }
  const marked = prompt?.marks.flatMap((mark) => mark.points.flat()) ?? [];
  // A point with nothing marked to guide it may be anywhere on the table.
  if (prompt?.kind === "point") return marked.length ? around([...marked, prompt.proposal], 4) : null;
  if (prompt?.kind !== "place") return near(spotlight, 8);
  const proposed = pointsOf(prompt.proposals.flatMap((each) => Object.values(each.places)));
  return near([...spotlight, ...proposed, ...(prompt.arrival ? marked : [])], 8);
}

/** It moves only when the business changes, so that the table stays still under a finger. */
function useCloseUp(ui: ScreenState): Region | null {
  const { view, focus, current } = ui.session;
  const playing = ui.tool === "play" || ui.tool === "path";
  const key = JSON.stringify([focus.value.unit, focus.value.action, view.revision, playing]);
  const shown = useRef({ key: "", region: null as Region | null });
  if (current && key !== shown.current.key) {
    // A question with no place of its own belongs to the business that is already in view.
    const kept = view.waiting && view.prompt?.kind !== "point" ? shown.current.region : null;
    shown.current = { key, region: playing ? (closeUp(ui) ?? kept) : null };
  }
  return shown.current.region;
}

export function Table({ ui }: { ui: ScreenState }) {
  const { session, dragger } = ui;
  const { view } = session;
  const region = tableRegion(view.size);
  const close = useCloseUp(ui);
  const shifts: Record<string, [Place, Place]> = {};
  for (const { id, place } of view.stands) {
    const to = dragger.draft.value[id];
    if (place && to) shifts[id] = [place, to];
  }
  const mayMeasure = session.umpire || !view.settings.hide_ranges;
  const tools = TOOLS.filter(
    ([tool]) => (tool === "hand" || mayMeasure) && (tool === "measure" || view.seat !== PUBLIC),
  );
  return (
    <div class="table">
      <TableCanvas
        label="The table"
        region={region}
        focus={close}
        picture={view.has_picture ? session.picture.value : null}
        magnifier={
          ui.tool === "measure"
            ? (at) => <TableMagnifier session={session} label="Magnifier" at={at} />
            : undefined
        }
        onTap={(point, pixel) => ui.tap(point, pixel)}
        onGrab={(point, pixel) => ui.grab(point, pixel)}
        onScale={(pixel) => session.zoom((onPhone() ? 1.2 : 1) / pixel, (region.right - region.left) / pixel)}
      >
        {(pixel) => (
          <>
            <Overlay shapes={view.overlay} shifts={shifts} />
            <Sketches ui={ui} pixel={pixel} />
          </>
        )}
      </TableCanvas>
      <div class="tools" role="toolbar" aria-label="Tools">
        {tools.map(([tool, icon, name]) => (
          <Button
            icon={icon}
            label={name}
            pressed={ui.tool === tool}
            onClick={() => ui.use(ui.tool === tool ? null : tool)}
          >
            {name}
          </Button>
        ))}
      </div>
    </div>
  );
}

/** What this screen is in the middle of, and the server does not know yet. */
function Sketches({ ui, pixel }: { ui: ScreenState; pixel: number }) {
  const { dragger, session } = ui;
  const { prompt, stands } = session.view;
  const from = ui.from.value;
  const byId = new Map(
    [...stands, ...(prompt?.kind === "place" ? prompt.stands : [])].map((stand) => [stand.id, stand]),
  );
  const starts = stands.flatMap(({ id, unit, place }) =>
    unit === from && place ? [[id, place] as const] : [],
  );
  const held = ui.tool === "hand" || dragger.single.value ? dragger.places : {};
  const outlines = [...Object.entries({ ...held, ...ui.preview.value }), ...starts].flatMap(([id, place]) =>
    byId.has(id) ? [outline(byId.get(id)!, place)] : [],
  );
  const handle = ui.tool === "play" || ui.tool === "hand" ? dragger.handle(pixel) : null;
  const { path } = session.focus.value;
  const dots = [...(ui.aim ? [ui.aim] : path), ...(from && typeof from !== "string" ? [from] : [])];
  const lines = pathOf(outlines, true) + pathOf([path, handle ?? []], false);
  return (
    <g class="sketch">
      <path class="edge" d={lines} />
      <path d={lines} />
      {dots.map(([x, y]) => (
        <circle cx={x} cy={y} r={6 * pixel} />
      ))}
      {handle && (
        <g class="knob" transform={`matrix(${pixel} 0 0 ${-pixel} ${handle[1][0]} ${handle[1][1]})`}>
          <circle r="12" />
          <path d="M6-6v4H2M5.6-2A6 6 0 1 0 5.6 2.5" />
        </g>
      )}
    </g>
  );
}
