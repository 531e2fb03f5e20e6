import { useState } from "preact/hooks";
import type { Wire } from "../../api";
import { length, reading } from "../../lengths";
import { Button, Switch, TextField } from "../../ui";
import { SideMark } from "../Books";
import type { ScreenState } from "../screenState";
import type { Session } from "../session";
import { ChartLink } from "./ChartLink";
import { Stepper } from "./Stepper";
import { capital, keepsBooksOf, send } from "./tray";

type Card = Wire["UnitCard"];

const ZONES = { front: "front", left: "left flank", right: "right flank", rear: "rear" };

/** A tapped unit's ranges and numbers. Where the rules keep them, they are folded away. */
export function UnitTools({ ui, card }: { ui: ScreenState; card: Card }) {
  const { session } = ui;
  const { tools } = session.view;
  if (!tools?.box.tally || tools.box.tally.unit !== card.id) return null;
  const own = keepsBooksOf(session, card.side);
  const parts = (
    <>
      {own && <Numbers session={session} card={card} tally={tools.box.tally} />}
      <Ranges ui={ui} card={card} ranges={tools.ranges} />
      {own && <MoreNumbers session={session} card={card} tally={tools.box.tally} />}
      <div class="row">
        <ChartLink session={session} chart="rings" label="Rings" />
        <ChartLink session={session} chart="command" label="Command" />
        <ChartLink session={session} chart="sight" label="Sight" />
      </div>
    </>
  );
  return tools.free ? (
    parts
  ) : (
    <details>
      <summary>Ranges{own && ", casualties and counters"}</summary>
      <div class="stack">{parts}</div>
    </details>
  );
}

function Ranges({ ui, card, ranges }: { ui: ScreenState; card: Card; ranges: Wire["EnemyRange"][] }) {
  const { session } = ui;
  const measure = (enemy: string) => {
    ui.use("measure");
    ui.from.value = null;
    session.pick({ tape: [card.id, enemy] });
  };
  return (
    <section class="list" aria-label="Ranges">
      {ranges.map(({ unit, distance, error, zone, zone_is_close, unseen }) => (
        <button class="item range" onClick={() => measure(unit)}>
          <span class="grow">
            <SideMark view={session.view} side={session.card(unit)!.side} /> {session.card(unit)!.name}{" "}
            <small>
              showing its {ZONES[zone]}
              {zone_is_close && " (close)"}
              {unseen && "; a stand is unseen"}
            </small>
          </span>
          <b>
            {error ? reading(distance, error, session.centimetres) : length(distance, session.centimetres, 2)}
          </b>
        </button>
      ))}
    </section>
  );
}

interface NumbersProps {
  session: Session;
  card: Card;
  tally: Wire["Tally"];
}

function Numbers({ session, card, tally }: NumbersProps) {
  const { markers_on_units } = session.view.tools!.box;
  const add = (name: string, add: number) =>
    send(session, { tool: "counter", unit: card.id, name, add, marker: false });
  const [counters, busy] = [Object.entries(tally.counters), !!session.view.waiting];
  return (
    <div class="list">
      {tally.strength > 0 && (
        <Stepper
          name="Figures"
          value={tally.figures}
          least={0}
          most={tally.strength}
          disabled={busy}
          onAdd={(step) => send(session, { tool: "casualties", unit: card.id, add: -step, stands: [] })}
        />
      )}
      {counters
        .filter(([name]) => !markers_on_units.includes(name))
        .map(([name, value]) => (
          <Stepper
            key={name}
            name={capital(name)}
            value={value}
            least={0}
            disabled={busy}
            onAdd={(step) => add(name, step)}
          />
        ))}
      {markers_on_units.length > 0 && (
        <div class="row even">
          {markers_on_units.map((name) => (
            <Button
              pressed={!!tally.counters[name]}
              disabled={busy}
              onClick={() => add(name, tally.counters[name] ? -1 : 1)}
            >
              {capital(name)}
            </Button>
          ))}
        </div>
      )}
    </div>
  );
}

function MoreNumbers({ session, card, tally }: NumbersProps) {
  const [name, setName] = useState("");
  const add = async (marker: boolean) =>
    (await send(session, { tool: "counter", unit: card.id, name, add: 1, marker })) &&
    setName((now) => (now === name ? "" : now));
  return (
    <>
      <details>
        <summary>New counter or marker</summary>
        <div class="row ends">
          <TextField
            label="Name"
            placeholder="Pins, Shaken…"
            maxLength={60}
            value={name}
            onChange={setName}
          />
          <Button disabled={!name.trim()} onClick={() => add(false)}>
            Counter
          </Button>
          <Button disabled={!name.trim()} onClick={() => add(true)}>
            Marker
          </Button>
        </div>
      </details>
      {tally.leader !== null && (
        <Switch
          label="A leader"
          hint="Its side's units keep within its command radius."
          value={tally.leader}
          onChange={(leads) => send(session, { tool: "leader", unit: card.id, leads })}
        />
      )}
    </>
  );
}
