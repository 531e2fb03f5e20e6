import { useState } from "preact/hooks";
import { api, useLoad, type Wire } from "../api";
import type { Point } from "../table/geometry";
import { Button, Card, Loading, Notice, NumberField, Page, SelectField, Spinner } from "../ui";
import { edit, useDraft } from "./draft";
import { Fold, LengthField } from "./inputs";
import { useLocation } from "preact-iso/router";
import { counted, measured, stated, UnitsButton } from "./units";

type Layout = Wire["Layout"];
type Table = Layout["table"];

export const USUAL_TABLE: Table = { size: [72, 48], tag_family: "tag36h11" };

const addressed = (layout: Layout) => `plan=${encodeURIComponent(JSON.stringify(layout))}`;

/** The plan that a link from the planner carries. The server checks it. */
export function plannedLayout(query: Record<string, string>): Layout | undefined {
  try {
    const layout = JSON.parse(query.plan ?? "") as Layout;
    return layout.table.size.every(Number.isFinite) ? layout : undefined;
  } catch {
    return undefined;
  }
}

export function SizeFields({ table, onChange }: { table: Table; onChange: (table: Table) => void }) {
  const [length, depth] = table.size;
  const bounds = { min: 12, max: 600 };
  return (
    <>
      <LengthField
        label="Length"
        {...bounds}
        value={length}
        onChange={(x) => onChange({ ...table, size: [x, depth] })}
      />
      <LengthField
        label="Depth"
        {...bounds}
        value={depth}
        onChange={(y) => onChange({ ...table, size: [length, y] })}
      />
    </>
  );
}

export function FamilyField({ table, onChange }: { table: Table; onChange: (table: Table) => void }) {
  return (
    <SelectField
      label="Tag family"
      options={[
        ["tag36h11", "tag36h11"],
        ["tagStandard41h12", "tagStandard41h12"],
      ]}
      value={table.tag_family}
      onChange={(tag_family) => onChange({ ...table, tag_family })}
    />
  );
}

interface DiagramProps {
  size: Point;
  anchors: readonly { tag: number; at: Point }[];
  found?: Set<number>;
  plan?: Wire["Plan"];
}

/** The table from above: where each anchor card goes and, for a plan, what each camera covers. */
export function TableDiagram({ size: [length, depth], anchors, found, plan }: DiagramProps) {
  const unit = Math.min(Math.max(length, depth * 1.3) / 72, depth / 30);
  const [wide, deep] = plan?.covers ?? [0, 0];
  const spots = plan?.cameras ?? [];
  const beyond = (half: number, places: number[]) => Math.max(2 * unit, half - Math.min(...places) + unit);
  const [left, top] = [
    beyond(
      wide / 2,
      spots.map(([x]) => x),
    ),
    beyond(
      deep / 2,
      spots.map(([, y]) => y),
    ),
  ];
  const card = (plan ? 4 : 7) * unit;
  const inside = (value: number, span: number) => Math.min(Math.max(value, card / 2), span - card / 2);
  return (
    <svg
      class="diagram"
      role="img"
      aria-label="Where the anchor cards go"
      viewBox={`${-left} ${-top} ${length + 2 * left} ${depth + 2 * top}`}
      font-size={card * 0.6}
    >
      <rect class="cloth" width={length} height={depth} />
      {spots.map(([x, y]) => (
        <g transform={`translate(${x} ${depth - y})`}>
          <rect class="covered" x={-wide / 2} y={-deep / 2} width={wide} height={deep} />
          <circle class="lens" r={1.8 * unit} />
          <text y={4.5 * unit}>{`${stated(x)}, ${stated(y)}`}</text>
        </g>
      ))}
      {anchors.map(({ tag, at: [x, y] }) => (
        <g
          class={found?.has(tag) ? "anchor found" : found ? "anchor sought" : "anchor"}
          transform={`translate(${inside(x, length)} ${inside(depth - y, depth)})`}
        >
          <rect x={-card / 2} y={-card / 2} width={card} height={card} />
          <text>{found?.has(tag) ? "✓" : tag}</text>
        </g>
      ))}
      {!plan && (
        <text x={length / 2} y={depth - card * 1.7}>
          your side
        </text>
      )}
    </svg>
  );
}

export function Planner() {
  const kinds = useLoad(() => api.GET("/api/planner/cameras"));
  const draft = useDraft();
  const unfinished = draft.data && !draft.data.started ? draft.data : undefined;
  const table = unfinished?.setup.table ?? USUAL_TABLE;
  return (
    <Page title="Plan the cameras" back={unfinished ? "/set-up" : "/"} actions={<UnitsButton />}>
      <Loading of={kinds}>
        {(list) =>
          draft.data === undefined && !draft.refusal ? (
            <Spinner />
          ) : (
            <Planning kinds={list} first={table} inSetUp={!!unfinished} />
          )
        }
      </Loading>
    </Page>
  );
}

function Planning({
  kinds,
  first,
  inSetUp,
}: {
  kinds: Wire["CameraKind-Output"][];
  first: Table;
  inSetUp: boolean;
}) {
  const { route } = useLocation();
  const [asked, setAsked] = useState({ table: first, ceiling: 108, table_height: 30, camera: kinds[0]! });
  const ask = (changes: Partial<typeof asked>) => setAsked({ ...asked, ...changes });
  const { camera, table } = asked;
  const other = (changes: Partial<typeof camera>) => ask({ camera: { ...camera, ...changes, name: "" } });
  const pixels = { whole: true, min: 240, max: 32000 };
  const { data: plan, refusal } = useLoad(() => api.POST("/api/planner", { body: asked }), [asked]);
  const layout = plan && {
    table,
    cameras: plan.cameras.length,
    anchor_size: plan.anchors[0]!.size,
    tag_size: plan.tag_size,
  };
  const use = async () => (await edit({ do: "lay-table", layout: layout! })) && route("/set-up/table");
  return (
    <div class="beside">
      <Card title="Your hall">
        <div class="fields">
          <SizeFields table={table} onChange={(table) => ask({ table })} />
          <LengthField
            label="Ceiling"
            hint="From the floor"
            min={12}
            max={1200}
            value={asked.ceiling}
            onChange={(ceiling) => ask({ ceiling })}
          />
          <LengthField
            label="Table top"
            hint="From the floor"
            min={0}
            max={60}
            value={asked.table_height}
            onChange={(table_height) => ask({ table_height })}
          />
        </div>
        <SelectField
          label="Camera"
          options={[...kinds.map(({ name }): [string, string] => [name, name]), ["", "Another camera"]]}
          value={camera.name}
          onChange={(name) =>
            ask({ camera: kinds.find((kind) => kind.name === name) ?? { ...camera, name } })
          }
        />
        {!camera.name && (
          <div class="fields">
            <NumberField
              label="Pixels across"
              {...pixels}
              value={camera.pixels[0]}
              onChange={(x) => other({ pixels: [x, camera.pixels[1]] })}
            />
            <NumberField
              label="Pixels down"
              {...pixels}
              value={camera.pixels[1]}
              onChange={(y) => other({ pixels: [camera.pixels[0], y] })}
            />
            <NumberField
              label="Field of view"
              unit="°"
              hint="Across the diagonal"
              min={20}
              max={140}
              value={camera.field_of_view}
              onChange={(field_of_view) => other({ field_of_view })}
            />
          </div>
        )}
        <Fold title="More">
          <FamilyField table={table} onChange={(table) => ask({ table })} />
        </Fold>
      </Card>
      <Card title="The plan">
        {refusal && (
          <div role="alert">
            <Notice tone="bad">{refusal.message}</Notice>
          </div>
        )}
        {plan && layout && (
          <>
            <dl class="key-figures" aria-live="polite">
              <Figure
                value={counted(plan.cameras.length, "camera")}
                of={`picture's long side ${plan.turned ? "across" : "along"} the table`}
              />
              <Figure value={measured(plan.height, 0)} of="from table top to lens" />
              <Figure value={stated(plan.tag_size)} of="smallest reliable tag" />
            </dl>
            <TableDiagram size={table.size} anchors={plan.anchors} plan={plan} />
            <p class="muted">
              Hang a camera over each dot, measured from the near left corner. The numbered squares are the
              anchor cards. {plan.advice.join(" ")}
            </p>
            <div class="row">
              {inSetUp ? (
                <Button kind="primary" onClick={use}>
                  Use it in my set-up
                </Button>
              ) : (
                <Button kind="primary" href={`/new?${addressed(layout)}`}>
                  Set up a game with it
                </Button>
              )}
              <Button icon="print" href={`/sheets?${addressed(layout)}`}>
                Print its anchor cards
              </Button>
            </div>
          </>
        )}
      </Card>
    </div>
  );
}

export function Figure({ value, of }: { value: string; of: string }) {
  return (
    <div>
      <dt>{of}</dt>
      <dd>{value}</dd>
    </div>
  );
}
