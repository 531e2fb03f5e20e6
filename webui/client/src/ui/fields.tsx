import type { ComponentChildren } from "preact";
import { useState } from "preact/hooks";

interface Props<T> {
  label: string;
  hint?: string;
  value: T;
  onChange: (value: T) => void;
}

function Field({ label, hint, children }: { label: string; hint?: string; children: ComponentChildren }) {
  return (
    <div class="field">
      <label>
        <span>{label}</span>
        {children}
      </label>
      {hint && <small>{hint}</small>}
    </div>
  );
}

export function TextField(props: Props<string> & { placeholder?: string; maxLength?: number }) {
  return (
    <Field {...props}>
      <input
        type="text"
        value={props.value}
        placeholder={props.placeholder}
        maxLength={props.maxLength ?? 80}
        onInput={(event) => props.onChange(event.currentTarget.value)}
      />
    </Field>
  );
}

interface Bounds {
  min?: number;
  max?: number;
  whole?: boolean;
  unit?: string;
}

function faultOf(text: string, { min = -Infinity, max = Infinity, whole }: Bounds): string {
  const value = Number(text);
  if (!text.trim() || !Number.isFinite(value)) return "Type a number.";
  if (whole && !Number.isInteger(value)) return "Type a whole number.";
  return value < min ? `The least is ${min}.` : value > max ? `The most is ${max}.` : "";
}

/** Reports only numbers within its bounds, and takes a decimal comma. */
export function NumberField(
  props: Omit<Props<number>, "value"> & Bounds & { value: number | null; onFault?: () => void },
) {
  const [draft, setDraft] = useState<string | null>(null);
  const fault = draft === null ? "" : faultOf(draft.replace(",", "."), props);
  const type = (text: string) => {
    setDraft(text);
    const plain = text.replace(",", ".");
    if (faultOf(plain, props)) props.onFault?.();
    else props.onChange(Number(plain));
  };
  return (
    <Field label={props.unit ? `${props.label} (${props.unit})` : props.label} hint={fault || props.hint}>
      <input
        type="text"
        // A phone's number pad has no minus sign.
        inputMode={(props.min ?? -1) < 0 ? "text" : props.whole ? "numeric" : "decimal"}
        value={draft ?? (props.value === null ? "" : String(Number(props.value.toFixed(3))))}
        aria-invalid={!!fault}
        onInput={(event) => type(event.currentTarget.value)}
        onBlur={() => setDraft(null)}
      />
    </Field>
  );
}

export function SelectField<T extends string>(props: Props<T> & { options: [key: T, label: string][] }) {
  return (
    <Field {...props}>
      <select
        aria-label={props.label}
        value={props.value}
        onChange={(event) => props.onChange(event.currentTarget.value as T)}
      >
        {props.options.map(([key, label]) => (
          <option value={key}>{label}</option>
        ))}
      </select>
    </Field>
  );
}

export function Switch({ label, hint, value, onChange }: Props<boolean>) {
  return (
    <label class="switch">
      <span>
        {label}
        {hint && <small>{hint}</small>}
      </span>
      <input type="checkbox" role="switch" checked={value} onChange={() => onChange(!value)} />
    </label>
  );
}
