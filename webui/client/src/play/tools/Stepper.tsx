import type { ComponentChildren } from "preact";
import { useEffect, useRef, useState } from "preact/hooks";
import { Button } from "../../ui";

const PAUSE = 800; // milliseconds after the last tap, so that three casualties are one line of the log

interface Props {
  name: string;
  value: number;
  least?: number;
  most?: number;
  disabled?: boolean;
  onAdd: (step: number) => Promise<unknown>;
  children?: ComponentChildren;
}

/** A number with minus and plus. A run of taps is sent as one change. */
export function Stepper({ name, value, least = -Infinity, most = Infinity, disabled, ...props }: Props) {
  // While anything is unsent or unanswered, what was tapped is shown instead of the game's value.
  const [wanted, setWanted] = useState<number | null>(null);
  const own = useRef({ unsent: 0, sending: 0, timer: 0, onAdd: props.onAdd }).current;
  own.onAdd = props.onAdd;
  const flush = async () => {
    const step = own.unsent;
    clearTimeout(own.timer);
    own.unsent = 0;
    own.sending++;
    if (step) await own.onAdd(step);
    if (!--own.sending && !own.unsent) setWanted(null);
  };
  useEffect(() => () => void flush(), []);
  const shown = wanted ?? value;
  const step = (by: number) => {
    own.unsent += by;
    setWanted(shown + by);
    clearTimeout(own.timer);
    own.timer = window.setTimeout(flush, PAUSE);
  };
  return (
    <div class="stepper" role="group" aria-label={name}>
      <span class="grow">{props.children ?? name}</span>
      <Button
        icon="minus"
        label={`${name}: one less`}
        disabled={disabled || shown <= least}
        onClick={() => step(-1)}
      />
      <output aria-busy={wanted !== null}>{shown}</output>
      <Button
        icon="plus"
        label={`${name}: one more`}
        disabled={disabled || shown >= most}
        onClick={() => step(1)}
      />
    </div>
  );
}
