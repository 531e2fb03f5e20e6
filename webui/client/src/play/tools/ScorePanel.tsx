import { useState } from "preact/hooks";
import type { Wire } from "../../api";
import { unitName } from "../../lengths";
import type { Point } from "../../table/geometry";
import { Button, LengthField, NumberField, SelectField, Switch, TextField } from "../../ui";
import { SideMark } from "../Books";
import type { ScreenState } from "../screenState";
import { Stepper } from "./Stepper";
import { keepsBooksOf, send, useTableTaps } from "./tray";

type Objective = Wire["Objective"];

const USUAL = { radius: 3, points: 1, held_by: "figures", stays_held: false } as const;
const HELD_BY: [Objective["held_by"], string][] = [
  ["figures", "The most figures"],
  ["stands", "The most stands"],
  ["units", "The most units"],
  ["alone", "A side that is there alone"],
];

const onTable = ([width, depth]: Point, [x, y]: Point): Point => [
  Math.min(Math.max(x, 0), width),
  Math.min(Math.max(y, 0), depth),
];

export function ScorePanel({ ui }: { ui: ScreenState }) {
  const { session } = ui;
  const { view } = session;
  const { score, objectives } = view.tools!.box;
  const [editing, setEditing] = useState<string>();
  const edited = objectives.find(({ key }) => key === editing);
  if (edited) return <ObjectiveForm ui={ui} held={edited} onDone={() => setEditing(undefined)} />;
  return (
    <>
      <div class="list">
        {Object.entries(score).map(([side, points]) => (
          <Stepper
            key={side}
            name={view.sides[side]?.name ?? side}
            value={points}
            disabled={!keepsBooksOf(session, side)}
            onAdd={(add) => send(session, { tool: "score", side, add, note: "" })}
          >
            <SideMark view={view} side={side} /> {view.sides[side]?.name ?? side}
          </Stepper>
        ))}
      </div>
      <AddObjective ui={ui} />
      <section class="list" aria-label="Objectives">
        {objectives.map(({ key, objective, side, text }) => (
          <button class="item" onClick={() => setEditing(key)}>
            <span class="row">
              <b class="grow">{objective.name}</b>
              <small>
                {side && <SideMark view={view} side={side} />} {text}
              </small>
            </span>
          </button>
        ))}
      </section>
    </>
  );
}

/** A new one is like the last, since a scenario's objectives are mostly alike. */
function AddObjective({ ui: { session, tray } }: { ui: ScreenState }) {
  const { objectives } = session.view.tools!.box;
  const [adding, setAdding] = useState(false);
  const add = (at: Point) => {
    setAdding(false);
    const objective = {
      ...(objectives.at(-1)?.objective ?? USUAL),
      name: "",
      at: onTable(session.view.size, at),
    };
    return send(session, { tool: "objective", objective });
  };
  useTableTaps(tray, adding ? add : null);
  return (
    <>
      <div class="row even">
        {objectives.some(({ side }) => side) && (
          <Button onClick={() => send(session, { tool: "score-objectives" })}>Score the objectives</Button>
        )}
        <Button icon="plus" pressed={adding} onClick={() => setAdding(!adding)}>
          Objective
        </Button>
      </div>
      {adding && <p class="question">Tap where the objective is.</p>}
    </>
  );
}

function ObjectiveForm({
  ui,
  held,
  onDone,
}: {
  ui: ScreenState;
  held: Wire["HeldObjective"];
  onDone: () => void;
}) {
  const { session } = ui;
  const [objective, setObjective] = useState(held.objective);
  const set = (change: Partial<Objective>) => setObjective({ ...objective, ...change });
  const close = () => {
    ui.from.value = null;
    onDone();
  };
  const put = async (objective: Objective | null) =>
    (await send(session, { tool: "objective", key: held.key, objective })) && close();
  useTableTaps(ui.tray, (at) => set({ at: (ui.from.value = onTable(session.view.size, at)) }));
  return (
    <>
      <TextField label="Name" maxLength={60} value={objective.name} onChange={(name) => set({ name })} />
      <div class="row ends">
        <LengthField
          label="Held from within"
          unit={unitName(session.centimetres)}
          min={0}
          max={100}
          value={objective.radius}
          onChange={(radius) => set({ radius })}
        />
        <NumberField
          label="Points"
          whole
          min={0}
          max={1000}
          value={objective.points}
          onChange={(points) => set({ points })}
        />
      </div>
      <SelectField
        label="Held by"
        options={HELD_BY}
        value={objective.held_by}
        onChange={(held_by) => set({ held_by })}
      />
      <Switch
        label="Stays held when its holders leave"
        value={objective.stays_held}
        onChange={(stays_held) => set({ stays_held })}
      />
      <small>Tap the table to move it.</small>
      <div class="row even">
        <Button kind="primary" onClick={() => put(objective)}>
          Save
        </Button>
        <Button onClick={close}>Cancel</Button>
        <Button kind="danger" icon="trash" label="Take the objective away" onClick={() => put(null)} />
      </div>
    </>
  );
}
