import type { ComponentChildren } from "preact";

interface Props<T> {
  label: string;
  hint?: string;
  value: T;
  onChange: (value: T) => void;
}

interface FieldProps {
  label: string;
  hint?: string;
  fault?: string;
  children: ComponentChildren;
}

export function Field({ label, hint, fault, children }: FieldProps) {
  return (
    <div class="field">
      <label>
        <span>{label}</span>
        {children}
      </label>
      {fault ? <small class="fault">{fault}</small> : hint && <small>{hint}</small>}
    </div>
  );
}

/** Leads to the first mistyped field, and says whether there is one. */
export function focusMistyped(within: ParentNode): boolean {
  const field = within.querySelector<HTMLElement>('[aria-invalid="true"]');
  field?.closest("details")?.setAttribute("open", "");
  field?.focus();
  return !!field;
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

export function TextArea(props: Props<string> & { placeholder?: string }) {
  return (
    <Field {...props}>
      <textarea
        rows={6}
        spellcheck={false}
        value={props.value}
        placeholder={props.placeholder}
        onInput={(event) => props.onChange(event.currentTarget.value)}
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
