import { useState } from "preact/hooks";
import { Button, NumberField, SelectField } from "../../ui";
import { Dice } from "../Dice";
import type { ScreenState } from "../screenState";
import { send } from "./tray";

const upTo = (most: number) => Array.from({ length: most }, (_, index) => index + 1);
const USUAL_DICE = [3, 4, 6, 8, 10, 12, 20, 100];

/** A tap on a number rolls that many. */
export function DicePanel({ ui: { session, tray } }: { ui: ScreenState }) {
  const { view } = session;
  const { die } = view.tools!.box;
  const { sides = die, need, side } = tray.dice.value;
  const [many, setMany] = useState<number | null>(null);
  const set = (change: Partial<typeof tray.dice.value>) =>
    (tray.dice.value = { ...tray.dice.value, ...change });
  const roll = (count: number) =>
    send(session, { tool: "dice", count, sides, need, side: side || null, note: "" });
  const last = view.log.filter((line) => line.topic === "dice").at(-1);
  const [hits, misses] = [true, false].map(
    (hit) => last?.dice.filter((each) => each.hit === hit).length ?? 0,
  );
  const needs = upTo(sides).slice(1);
  return (
    <>
      {sides <= 6 && (
        <div class="keys" role="group" aria-label="Score needed">
          {[null, ...needs].map((score) => (
            <Button pressed={need === score} onClick={() => set({ need: score })}>
              {score ? `${score}+` : "Sum"}
            </Button>
          ))}
        </div>
      )}
      <div class="keys counts" role="group" aria-label="Dice to roll">
        {upTo(12).map((count) => (
          <Button label={`Roll ${count}d${sides}`} onClick={() => roll(count)}>
            {count}
            <small>d{sides}</small>
          </Button>
        ))}
      </div>
      {last && (
        <section class="prompt stack" aria-label="Last roll" aria-live="polite">
          <b>{last.text}</b>
          <Dice dice={last.dice} />
          <div class="row even">
            {!!hits && <Button onClick={() => roll(hits)}>Roll the {hits} that hit</Button>}
            {!!misses && <Button onClick={() => roll(misses)}>Re-roll {misses}</Button>}
          </div>
        </section>
      )}
      <div class="row ends">
        <NumberField
          label="More dice"
          whole
          min={1}
          max={200}
          value={many}
          onChange={setMany}
          onBlank={() => setMany(null)}
        />
        <Button icon="dice" disabled={!many} onClick={() => roll(many!)}>
          Roll
        </Button>
      </div>
      <div class="row ends">
        <SelectField
          label="Die"
          value={String(sides)}
          options={[...new Set([...USUAL_DICE, die])].sort((a, b) => a - b).map((n) => [String(n), `d${n}`])}
          onChange={(n) => set({ sides: Number(n), need: need && need <= Number(n) ? need : null })}
        />
        {sides > 6 && (
          <SelectField
            label="Score needed"
            value={String(need ?? "")}
            options={[["", "Sum"], ...needs.map((score): [string, string] => [String(score), `${score}+`])]}
            onChange={(score) => set({ need: Number(score) || null })}
          />
        )}
        {session.umpire && view.seats.length > 0 && (
          <SelectField
            label="Rolled by"
            value={side}
            options={[
              ["", "The umpire"],
              ...view.seats.map((seat): [string, string] => [seat.side, seat.name]),
            ]}
            onChange={(side) => set({ side })}
          />
        )}
      </div>
    </>
  );
}
