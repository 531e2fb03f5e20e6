import { useLocation } from "preact-iso/router";
import { useState } from "preact/hooks";
import { api, useLoad, type Wire } from "../api";
import { Button, Card, Loading, Notice, NumberField, Page, SelectField, Spinner, Tabs } from "../ui";
import { applyPlan, useDraft } from "./draft";
import { Figure, Fold, LengthField } from "./inputs";
import { addressed, FamilyField, SizeFields, type Table, USUAL_TABLE } from "./layouts";
import { TableDiagram } from "./TableDiagram";
import { counted, measured, stated, UnitsButton } from "./units";

const USUAL_CAMERA = "Phone streaming 4K";
export const USUAL_ROOM = { ceiling: 108, table_height: 30, side_height: 84 };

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
  const [asked, setAsked] = useState({
    table: first,
    ...USUAL_ROOM,
    camera: kinds.find(({ name }) => name === USUAL_CAMERA) ?? kinds[0]!,
  });
  const [mount, setMount] = useState<"side" | "above">("side");
  const beside = mount === "side";
  const ask = (changes: Partial<typeof asked>) => setAsked({ ...asked, ...changes });
  const { camera, table } = asked;
  const other = (changes: Partial<typeof camera>) => ask({ camera: { ...camera, ...changes, name: "" } });
  const pixels = { whole: true, min: 240, max: 32000 };
  const { data: plan, refusal } = useLoad(
    () => api.POST("/api/planner", { body: { ...asked, side_height: beside ? asked.side_height : null } }),
    [asked, beside],
  );
  const setBack = plan?.aims.length ? -Math.min(...plan.cameras[0]!) : 0;
  const layout = plan && {
    table,
    cameras: plan.cameras.length,
    anchor_size: plan.anchors[0]!.size,
    tag_size: plan.tag_size,
    slim_flags: plan.aims.length > 0,
  };
  const use = async () => (await applyPlan(layout!)) && route("/set-up/table");
  return (
    <div class="beside">
      <Card title="Your table and camera">
        <Tabs
          label="Where the camera goes"
          tabs={[
            ["side", "At the table's side"],
            ["above", "Over the table"],
          ]}
          value={mount}
          onChange={setMount}
        />
        <div class="fields">
          <SizeFields table={table} onChange={(table) => ask({ table })} />
          {beside ? (
            <LengthField
              key="side"
              label="Tripod or shelf"
              hint="From the floor to the lens"
              min={12}
              max={1200}
              value={asked.side_height}
              onChange={(side_height) => ask({ side_height })}
            />
          ) : (
            <LengthField
              key="above"
              label="Ceiling"
              hint="From the floor"
              min={12}
              max={1200}
              value={asked.ceiling}
              onChange={(ceiling) => ask({ ceiling })}
            />
          )}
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
                of={
                  setBack
                    ? `${measured(setBack, 0)} back from the long edge`
                    : `picture's long side ${plan.turned ? "across" : "along"} the table`
                }
              />
              <Figure value={measured(plan.height, 0)} of="from table top to lens" />
              <Figure value={stated(plan.tag_size)} of="smallest reliable tag" />
            </dl>
            <TableDiagram size={table.size} anchors={plan.anchors} plan={plan} />
            <p class="muted">
              {setBack
                ? `Stand a camera at each dot, and tilt it ${Math.round(plan.tilt)}° down to centre it on its ring.`
                : "Hang a camera over each dot, measured from the near left corner."}{" "}
              The numbered squares are the anchor cards. {plan.advice.join(" ")}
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
