import type { Wire } from "../api";
import { unitName } from "../lengths";
import { Button, LengthField, NumberField, SelectField, Switch, TextField } from "../ui";
import { SavedWhenDone } from "./inputs";
import { Entries, OneName, Pairs, type Path, Settings, Words, Written } from "./OwnFields";
import { centimetres } from "./units";

export type Form = Wire["Form"];
export type Values = Record<string, unknown>;

export interface Props {
  form: Form;
  label: string;
  value: unknown;
  /** It is part of a club's own game, whose entries may be added and removed. */
  open?: boolean;
  /** Its place in that game, from the chart's key down. */
  path?: Path;
  onChange: (value: unknown) => void;
}

export function named(word: unknown): string {
  const text = typeof word === "boolean" ? (word ? "yes" : "no") : String(word).replace(/[_-]+(?=\D)/g, " ");
  return text.charAt(0).toUpperCase() + text.slice(1);
}

/** A first value for something that has just been added. */
export function blank(form: Form): unknown {
  if (form.default !== null && form.default !== undefined) return form.default;
  const part = (field: Form) => (field.optional ? null : blank(field));
  switch (form.kind) {
    case "whole":
    case "number":
      return Math.min(Math.max(1, form.least ?? 1), form.most ?? Infinity);
    case "record":
      return Object.fromEntries(form.fields.map((field) => [field.key, part(field)]));
    case "row":
      return form.fields.map(part);
    default:
      return { flag: false, choice: form.choices[0], list: [], map: {}, text: "", any: "" }[form.kind];
  }
}

export const isGroup = (form: Form) => ["record", "row", "list", "map"].includes(form.kind);

/** Edits any value that the server can describe. */
export function FormField(props: Props) {
  const { form, label, value, onChange } = props;
  if (form.written) return <Written {...props} />;
  if (form.names && form.kind === "text") return <OneName {...props} />;
  if (form.optional && form.kind === "flag")
    return <Present {...props} form={{ ...form, kind: "choice", choices: [true, false] }} />;
  if (!form.optional || form.kind === "choice" || (props.open && !isGroup(form)))
    return <Present {...props} />;
  if (value === null || value === undefined) {
    return (
      <div class="field">
        <span>{label}</span>
        <Button label={`Set ${label}`} onClick={() => onChange(blank(form))}>
          Not set
        </Button>
        {form.help && <small>{form.help}</small>}
      </div>
    );
  }
  return <Removable {...props} onRemove={() => onChange(null)} />;
}

function Removable({ onRemove, ...props }: Props & { onRemove?: () => void }) {
  if (!onRemove) return <FormField {...props} />;
  return (
    <div class={isGroup(props.form) ? "removable whole-row" : "removable"}>
      <Present {...props} />
      <Button kind="quiet" icon="close" label={`Remove ${props.label}`} onClick={onRemove} />
    </div>
  );
}

function Present(props: Props) {
  const { form, label, value, onChange } = props;
  const shared = { label, hint: form.help, onChange };
  switch (form.kind) {
    case "whole":
    case "number": {
      const bounds = {
        min: form.least ?? undefined,
        max: form.most ?? undefined,
        whole: form.kind === "whole",
        onBlank: props.open && form.optional ? () => onChange(null) : undefined,
      };
      if (form.length)
        return (
          <LengthField
            {...shared}
            {...bounds}
            unit={unitName(!!props.open && centimetres.value)}
            value={value as number}
          />
        );
      return <NumberField {...shared} {...bounds} value={value as number} />;
    }
    case "text":
      return <TextField {...shared} maxLength={500} value={value as string} />;
    case "flag":
      return <Switch {...shared} value={value as boolean} />;
    case "choice": {
      const choices = form.optional ? [null, ...form.choices] : form.choices;
      return (
        <SelectField
          {...shared}
          options={choices.map((choice) => [
            JSON.stringify(choice),
            choice === null ? "Not set" : named(choice),
          ])}
          value={JSON.stringify(value ?? null)}
          onChange={(choice) => onChange(JSON.parse(choice))}
        />
      );
    }
    case "any":
      return (
        <TextField
          {...shared}
          maxLength={2000}
          value={typeof value === "string" ? value : JSON.stringify(value)}
          onChange={(text) => onChange(parsed(text))}
        />
      );
    default:
      return (
        <fieldset class="whole-row">
          <legend>{label}</legend>
          {form.help && <small>{form.help}</small>}
          <Parts {...props} />
        </fieldset>
      );
  }
}

function parsed(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return text;
  }
}

const isRun = (form: Form) => form.kind === "list" || form.kind === "row";

/** A group's parts, each with the change to the whole group that changing or removing it makes. */
function partsOf({ form, value, open, onChange }: Props) {
  const entries: [string, unknown][] =
    form.kind === "record"
      ? form.fields.map((field) => [field.key, (value as Values)[field.key]])
      : Object.entries((value ?? {}) as Values);
  const put = (next: typeof entries) =>
    onChange(isRun(form) ? next.map(([, each]) => each) : Object.fromEntries(next));
  const shrinks = form.kind === "list" && entries.length > (form.least ?? 0);
  const parts = entries.map(([name, each], index) => {
    const part = form.item ?? form.fields[index]!;
    return {
      name,
      form: part,
      label: (!form.item && part.label) || (isRun(form) ? String(index + 1) : named(name)),
      value: each,
      open,
      onChange: (next: unknown) =>
        put(entries.map((entry, other) => (other === index ? [name, next] : entry))),
      onRemove: shrinks ? () => put(entries.filter((_, other) => other !== index)) : undefined,
    };
  });
  return {
    parts,
    add: (name: string) => put([...entries, [name, entries.at(-1)?.[1] ?? blank(form.item!)]]),
  };
}

type Part = ReturnType<typeof partsOf>["parts"][number];

/** Whether the parts are alike and flat, so that they can be the rows of a table. */
function isTable(parts: Part[]): boolean {
  const columns = ({ form }: Part) => form.fields.map((field) => field.key).join();
  const flat = ({ form }: Part) => form.fields.length > 0 && !form.optional && !form.fields.some(isGroup);
  return parts.length > 0 && parts.every((part) => flat(part) && columns(part) === columns(parts[0]!));
}

function Rows({ rows }: { rows: Part[] }) {
  return (
    <div class="chart-rows whole-row">
      <table>
        <tr>
          <td />
          {rows[0]!.form.fields.map((field) => (
            <th scope="col">
              {field.label}
              <small>{field.help}</small>
            </th>
          ))}
        </tr>
        {rows.map((row) => (
          <tr key={row.name}>
            <th scope="row">{row.label}</th>
            {partsOf(row).parts.map((cell) => (
              <td data-kind={cell.form.kind}>
                <FormField
                  {...cell}
                  form={{ ...cell.form, help: "" }}
                  label={`${row.label}: ${cell.label}`}
                />
              </td>
            ))}
            {row.onRemove && (
              <td>
                <Button kind="quiet" icon="trash" label={`Remove ${row.label}`} onClick={row.onRemove} />
              </td>
            )}
          </tr>
        ))}
      </table>
    </div>
  );
}

/** The fields of a record, row, list or map. */
export function Parts(props: Props) {
  const { form, label, open } = props;
  if (open && form.kind === "record") return <Settings {...props} />;
  if (open && form.item?.kind === "record") return <Entries {...props} />;
  if (open && form.kind === "map") return <Pairs {...props} />;
  if (open && form.kind === "list") return <Words {...props} />;
  const { parts, add } = partsOf(props);
  const numbers =
    form.kind !== "record" && parts.every((part) => ["whole", "number"].includes(part.form.kind));
  // A plain list is shortened from its end, which spares a button for each value.
  const shorten = form.kind === "list" && !isGroup(form.item!) ? parts.at(-1)?.onRemove : undefined;
  const lengthens = form.kind === "list" && parts.length < (form.most ?? Infinity);
  return (
    <div class={numbers ? "fields tight" : "fields"}>
      {isTable(parts) ? (
        <Rows rows={parts} />
      ) : (
        parts.map((part) => (
          <Removable key={part.name} {...part} onRemove={shorten ? undefined : part.onRemove} />
        ))
      )}
      {(shorten || lengthens) && (
        <div class="row adding">
          {shorten && <Button icon="minus" label={`Shorten ${label}`} onClick={shorten} />}
          {lengthens && <Button icon="plus" label={`Add to ${label}`} onClick={() => add("")} />}
        </div>
      )}
    </div>
  );
}

/** A model's fields, each saved by itself as soon as it is settled. */
export function SavedFields(props: { forms: Form[]; values: Values; onSave: (changed: Values) => unknown }) {
  const field = (form: Form) => (
    <SavedWhenDone
      key={form.key}
      value={props.values[form.key] ?? form.default}
      onSave={(value) => props.onSave({ [form.key]: value })}
    >
      {(value, onChange) => <FormField form={form} label={form.label} value={value} onChange={onChange} />}
    </SavedWhenDone>
  );
  const groups = [false, true].map((flags) => props.forms.filter((form) => (form.kind === "flag") === flags));
  return <>{groups.map((forms) => forms.length > 0 && <div class="fields roomy">{forms.map(field)}</div>)}</>;
}
