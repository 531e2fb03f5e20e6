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

/** Stops a click that would carry on past a mistyped field in the same dialog or page, and leads to that field. */
export function stoppedByFault(event: Event): boolean {
  const within = (event.currentTarget as Element).closest("dialog, body");
  const field = within?.querySelector<HTMLElement>('[aria-invalid="true"]');
  if (!field) return false;
  event.preventDefault();
  event.stopPropagation();
  field.closest("details")?.setAttribute("open", "");
  field.focus();
  return true;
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
