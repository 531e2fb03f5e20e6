import type { ComponentChildren } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import type { Wire } from "../api";
import { Button, NumberField } from "../ui";
import { Face } from "./Dice";
import { entryOrder, inAnswerOrder } from "./diceOrder";
import { bare, useKeys } from "./keys";

interface Props {
  roll: Wire["Roll"];
  send: (answer: { dice: number[] } | { hits: number }) => unknown;
}

const MOST_KEYS = 20;

const span = (least: number, most: number) =>
  Array.from({ length: most - least + 1 }, (_, step) => least + step);

/** Entry of real dice: one tap for the count of hits where that is enough, or else one tap a die. */
export function OwnDice({ roll, send }: Props) {
  const [each, setEach] = useState(!roll.count_is_enough);
  return (
    <div class="stack own-dice">
      <div class="row">
        <small class="grow">
          Rolling your own? Tap {!each ? "the number of hits" : roll.count > 1 ? "each score" : "the score"}.
        </small>
        {roll.count_is_enough && (
          <Button kind="quiet" onClick={() => setEach(!each)}>
            {each ? "Count hits" : "Enter each die"}
          </Button>
        )}
      </div>
      {each ? <EachDie roll={roll} send={send} /> : <HitCount roll={roll} send={send} />}
    </div>
  );
}

function HitCount({ roll, send }: Props) {
  const reached = (score: number) => (roll.needs ?? []).filter((need) => need <= score).length;
  return (
    <div class="keypad strip">
      {span(reached(1), reached(roll.sides)).map((hits) => (
        <Button label={hits === 1 ? "1 hit" : `${hits} hits`} onClick={() => send({ hits })}>
          {String(hits)}
        </Button>
      ))}
    </div>
  );
}

function EachDie({ roll, send }: Props) {
  const { count, sides, needs } = roll;
  const order = entryOrder(roll);
  const [dice, setDice] = useState<number[]>([]);
  const full = dice.length === count;
  const add = (score: number) =>
    count === 1 ? send({ dice: [score] }) : setDice((last) => [...last, score].slice(0, count));
  const finish = () => send({ dice: inAnswerOrder(dice, order) });
  const takeBack = () => setDice((last) => last.slice(0, -1));
  const erase = count > 1 && (
    <Button icon="erase" label="Take one back" disabled={!dice.length} onClick={takeBack} />
  );
  useKeys((event) => {
    const key = bare(event);
    const score = key === "0" ? 10 : Number(key);
    if (key === "Backspace") takeBack();
    else if (key === "Enter" && full) finish();
    else if (score >= 1 && score <= sides && sides <= 10) add(score);
    else return false;
    return true;
  });
  return (
    <>
      {count > 1 && (
        <div class="dice tray">
          {order.map((place, index) => {
            const [score, need] = [dice[index], needs?.[place]];
            if (score)
              return <Face sides={sides} score={score} hit={need === undefined ? null : score >= need} />;
            return (
              <span class={index === dice.length ? "die slot next" : "die slot"}>{need && `${need}+`}</span>
            );
          })}
        </div>
      )}
      {full ? (
        <div class="row even">
          <Button kind="primary" onClick={finish}>
            Use these dice
          </Button>
          {erase}
        </div>
      ) : sides <= MOST_KEYS ? (
        <div class="keypad">
          {span(1, sides).map((score) => (
            <Button label={`Score ${score}`} onClick={() => add(score)}>
              {String(score)}
            </Button>
          ))}
          {erase}
        </div>
      ) : (
        <TypedScore sides={sides} entered={dice.length} onScore={add}>
          {erase}
        </TypedScore>
      )}
    </>
  );
}

interface TypedScoreProps {
  sides: number;
  entered: number;
  onScore: (score: number) => unknown;
  children: ComponentChildren;
}

/** For a die with too many sides for a key each. The field keeps the keyboard from one die to the next. */
function TypedScore({ sides, entered, onScore, children }: TypedScoreProps) {
  const [typed, setTyped] = useState<number | null>(null);
  const row = useRef<HTMLDivElement>(null);
  useLayoutEffect(() => void (entered && row.current!.querySelector("input")!.focus()), [entered]);
  const enter = () => typed && (setTyped(null), onScore(typed));
  const press = (event: KeyboardEvent) => {
    if (event.key !== "Enter" || !(event.target instanceof HTMLInputElement)) return;
    event.preventDefault(); // or the last die's Enter would also send them all, unread
    enter();
  };
  return (
    <div class="row ends" ref={row} onKeyDown={press}>
      <NumberField
        key={entered}
        label="Score"
        min={1}
        max={sides}
        whole
        value={typed}
        onChange={setTyped}
        onBlank={() => setTyped(null)}
      />
      <Button disabled={!typed} onClick={enter}>
        Enter
      </Button>
      {children}
    </div>
  );
}
