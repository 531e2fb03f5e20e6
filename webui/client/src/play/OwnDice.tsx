import type { ComponentChildren } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import type { Wire } from "../api";
import { Button, NumberField } from "../ui";
import { Face } from "./Dice";
import { entryOrder, inAnswerOrder } from "./diceOrder";
import { bare, useKeys } from "./keys";

interface Props {
  roll: Wire["Roll"];
  send: (answer: { dice: number[] } | { hits: number } | { total: number }) => unknown;
}

const MOST_KEYS = 20;
const TOTAL = { Keys: Total, what: "the total", back: "Enter the total" };

const span = (least: number, most: number) =>
  Array.from({ length: most - least + 1 }, (_, step) => least + step);

/** Entry of real dice: one tap for the hits or the total where that is enough, or else one tap a die. */
export function OwnDice({ roll, send, own }: Props & { own: boolean }) {
  const hits = { Keys: HitCount, what: `the number of ${roll.counted}`, back: `Count ${roll.counted}` };
  const inOneTap = roll.count_is_enough ? hits : roll.total_is_enough ? TOTAL : null;
  const [each, setEach] = useState(false);
  const way = each ? null : inOneTap;
  return (
    <div class="stack own-dice">
      <div class="row">
        <small class="grow">
          {!own && "Rolling your own? "}Tap {way?.what ?? (roll.count > 1 ? "each score" : "the score")}.
        </small>
        {inOneTap && (
          <Button kind="quiet" onClick={() => setEach(!each)}>
            {each ? inOneTap.back : "Enter each die"}
          </Button>
        )}
      </div>
      {way ? <way.Keys roll={roll} send={send} /> : <EachDie roll={roll} send={send} />}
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

function Total({ roll: { count, sides }, send }: Props) {
  return (
    <div class="keypad strip">
      {span(count, count * sides).map((total) => (
        <Button label={`Total ${total}`} onClick={() => send({ total })}>
          {String(total)}
        </Button>
      ))}
    </div>
  );
}

function EachDie({ roll, send }: Props) {
  const { count, sides, needs, labels } = roll;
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
            const die = score ? (
              <Face sides={sides} score={score} hit={need === undefined ? null : score >= need} />
            ) : (
              <span class={index === dice.length ? "die slot next" : "die slot"}>{need && `${need}+`}</span>
            );
            return labels.length ? (
              <span class="labelled">
                {die}
                <small>{labels[place]}</small>
              </span>
            ) : (
              die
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
