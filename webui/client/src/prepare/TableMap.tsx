import type { ComponentChildren, ComponentProps } from "preact";
import type { Refusal } from "../api";
import { pathOf, type Point, tableRegion } from "../table/geometry";
import { TableCanvas } from "../table/TableCanvas";
import { Button, Notice } from "../ui";
import { type Draft, gameInHand, isTagged, ofDraft, type CameraReport, type Stand } from "./draft";
import { usePicture } from "./pictures";
import { worded } from "./units";

export interface Placed {
  stand: Stand;
  at: Point;
  facing: number;
  /** A guide is where a scenario wants a tagged stand that the camera has not found. */
  by: "camera" | "hand" | "guide";
}

export function placeOf(draft: Draft, report: CameraReport | undefined, stand: Stand): Placed | undefined {
  const watched = draft.seen_by !== "map" && (isTagged(draft, stand) || draft.followers.includes(stand.id));
  const fix = watched && report?.fixes[stand.id];
  if (fix) return { stand, at: [fix.x, fix.y], facing: fix.facing, by: "camera" };
  return stand.at ? { stand, at: stand.at, facing: stand.facing, by: watched ? "guide" : "hand" } : undefined;
}

export const sizeOf = (stand: Stand): Point => stand.size ?? [stand.diameter!, stand.diameter!];

export const meanOf = (points: Point[]) =>
  ([0, 1] as const).map(
    (axis) => points.reduce((sum, point) => sum + point[axis], 0) / points.length,
  ) as Point;

export const tidy = ([x, y]: Point): Point => [Math.round(x * 100) / 100, Math.round(y * 100) / 100];

export function StandShape({
  placed,
  colour,
  chosen,
}: {
  placed: Placed;
  colour?: string;
  chosen?: boolean;
}) {
  const [width, depth] = sizeOf(placed.stand);
  const curved = placed.stand.oval || !placed.stand.size;
  const nose = Math.min(width, depth) * 0.3;
  return (
    <g
      class={`stand by-${placed.by}${chosen ? " chosen" : ""}`}
      fill={colour}
      transform={`translate(${placed.at.join(" ")}) rotate(${-placed.facing})`}
    >
      <rect
        x={-width / 2}
        y={-depth / 2}
        width={width}
        height={depth}
        rx={curved ? width / 2 : 0}
        ry={curved ? depth / 2 : 0}
      />
      <path d={`M${-nose} ${depth / 2 - nose}L0 ${depth / 2}L${nose} ${depth / 2 - nose}`} />
    </g>
  );
}

interface Props extends Pick<ComponentProps<typeof TableCanvas>, "onTap" | "onGrab" | "children" | "still"> {
  draft: Draft;
  report?: CameraReport;
  /** Ignores the hills, so that the picture stays still while they are traced. */
  flat?: boolean;
  /** In place of the terrain's own. */
  outlines?: Point[][];
}

/** The draft's table: its picture from above if there is one, and otherwise a drawn map. */
export function TableMap({ draft, report, flat, outlines, children, ...canvas }: Props) {
  const { table, terrain } = draft.setup;
  const picture = usePicture(
    report?.picture ? ofDraft(`/api/draft/picture?flat=${!!flat}&seen=${report.picture}`) : null,
    1500,
  );
  const [length, depth] = table.size;
  const feet = (span: number) =>
    Array.from({ length: Math.ceil(span / 12) - 1 }, (_, step) => 12 * (step + 1));
  const grid = [
    ...feet(length).map((x) => `M${x} 0V${depth}`),
    ...feet(depth).map((y) => `M0 ${y}H${length}`),
  ];
  return (
    <TableCanvas label="The table" region={tableRegion(table.size)} picture={picture} {...canvas}>
      {(pixel) => (
        <g class={picture ? "on-picture" : "on-map"}>
          <rect class="cloth" width={length} height={depth} />
          {!picture && <path class="feet" d={grid.join("")} />}
          {terrain.map((piece, index) => (
            <path
              class="piece"
              style={{ color: draft.terrain_colours[piece.kind] }}
              d={pathOf([outlines ? (outlines[index] ?? []) : piece.outline], true)}
            />
          ))}
          {children?.(pixel)}
        </g>
      )}
    </TableCanvas>
  );
}

/** A picture with its controls beside it, or under it on a phone. */
export function PictureAndPanel({
  picture,
  children,
}: {
  picture: ComponentChildren;
  children: ComponentChildren;
}) {
  return (
    <div class="picture-and-panel">
      <div class="picture-pane">{picture}</div>
      <div class="picture-panel stack">{children}</div>
    </div>
  );
}

/** Why there is no picture from above, or what is wrong with it. */
export function CameraNotices({
  draft,
  report,
  refusal,
}: {
  draft: Draft;
  report?: CameraReport;
  refusal?: Refusal;
}) {
  if (refusal) return <Notice tone="bad">{refusal.message}</Notice>;
  if (draft.seen_by === "map") return null;
  if (!report?.picture) {
    return !report || report.busy ? (
      <Notice>Reading the picture…</Notice>
    ) : (
      <Notice tone="warn">
        <div class="row">
          <span class="grow">There is no picture until the anchor cards are found.</span>
          {!gameInHand() && <Button href="/set-up/camera">See why</Button>}
        </div>
      </Notice>
    );
  }
  return (
    <>
      {report.warnings.map((warning) => (
        <Notice tone="warn">{worded(warning)}</Notice>
      ))}
    </>
  );
}
