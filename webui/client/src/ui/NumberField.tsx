import { useLayoutEffect, useState } from "preact/hooks";
import type { LengthUnit } from "../lengths";
import { Field } from "./fields";
import {
  type Bounds,
  entered,
  type Entry,
  lengthNotation,
  type Notation,
  numberNotation,
} from "./numberEntry";

export interface NumberProps<T> extends Bounds {
  label: string;
  hint?: string;
  unit?: string;
  value: T;
  /** Gives the number typed. While the text is at fault, it gives back the value from before the first key. */
  onChange: (value: number | NoInfer<T>) => void;
  /** Lets the field be empty. It is called instead of `onChange` while the field holds no number. */
  onBlank?: () => void;
}

function Typed<T extends number | null>(
  props: NumberProps<T> & { notation: Notation; keys: "text" | "numeric" | "decimal" },
) {
  const { value, notation, onChange, onBlank } = props;
  const [entry, setEntry] = useState<Entry<T>>();
  useLayoutEffect(() => setEntry(undefined), [props.unit]);
  const fault = entry?.text.trim() ? entry.fault : "";
  const type = (text: string) => {
    const next = entered(text, entry ? entry.before : value, notation);
    setEntry(next);
    if (next.fault && onBlank) onBlank();
    else onChange(next.value);
  };
  // Mistyped text stays, with its fault, until it is mended or emptied.
  const finish = () => fault || setEntry(undefined);
  // A chart's own label may name the unit already.
  const named = !props.unit || props.label.includes(`(${props.unit})`);
  return (
    <Field label={named ? props.label : `${props.label} (${props.unit})`} hint={props.hint} fault={fault}>
      <input
        type="text"
        inputMode={props.keys}
        autocomplete="off"
        value={entry?.text ?? (value === null ? "" : notation.write(value))}
        aria-invalid={!!fault}
        onInput={(event) => type(event.currentTarget.value)}
        onKeyDown={(event) => event.key === "Enter" && finish()}
        onBlur={finish}
      />
    </Field>
  );
}

export function NumberField<T extends number | null>(props: NumberProps<T> & { whole?: boolean }) {
  // A phone's number pad has no minus sign.
  const keys = (props.min ?? -1) < 0 ? "text" : props.whole ? "numeric" : "decimal";
  return <Typed {...props} keys={keys} notation={numberNotation(props, props.whole)} />;
}

/** Its value and bounds are inches. It shows `unit`, and takes any unit that is typed. */
export function LengthField<T extends number | null>(props: NumberProps<T> & { unit: LengthUnit }) {
  const keys = (props.min ?? 0) < 0 ? "text" : "decimal";
  return <Typed {...props} keys={keys} notation={lengthNotation(props, props.unit)} />;
}
