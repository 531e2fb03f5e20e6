import { useState } from "preact/hooks";
import type { Wire } from "../api";
import { Button, NumberField, SelectField, Switch, TextField } from "../ui";
import { Settled } from "./inputs";

type Form = Wire["Form"];
export type Values = Record<string, unknown>;

interface Props {
  form: Form;
  label: string;
  value: unknown;
  /** Whether a map's keys may be added and removed. */
  open?: boolean;
  onChange: (value: unknown) => void;
}

function named(word: unknown): string {
  const text = typeof word === "boolean" ? (word ? "yes" : "no") : String(word).replace(/[_-]+(?=\D)/g, " ");
  return text.charAt(0).toUpperCase() + text.slice(1);
}

/** A first value for something that has just been added. */
function blank(form: Form): unknown {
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

const isGroup = (form: Form) => ["record", "row", "list", "map"].includes(form.kind);

/** Edits any value that the server can describe. */
export function FormField(props: Props) {
  const { form, label, value, onChange } = props;
  if (!form.optional || form.kind === "choice") return <Present {...props} />;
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
      };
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

/** The fields of a record, row, list or map. */
export function Parts({ form, label, value, open, onChange }: Props) {
  const [key, setKey] = useState("");
  const isList = form.kind === "list" || form.kind === "row";
  const entries: [string, unknown][] =
    form.kind === "record"
      ? form.fields.map((field) => [field.key, (value as Values)[field.key]])
      : Object.entries((value ?? {}) as Values);
  const put = (next: typeof entries) =>
    onChange(isList ? next.map(([, each]) => each) : Object.fromEntries(next));
  const grows = form.kind === "list" || (form.kind === "map" && !!open);
  const like = () => entries.at(-1)?.[1] ?? blank(form.item!);
  const plain =
    form.kind !== "record" && (form.item ? [form.item] : form.fields).every((each) => !isGroup(each));
  return (
    <div
      class={plain && form.item?.kind !== "text" && form.item?.kind !== "choice" ? "fields tight" : "fields"}
    >
      {entries.map(([name, each], index) => {
        const part = form.item ?? form.fields[index]!;
        const without = () => put(entries.filter((_, other) => other !== index));
        return (
          <Removable
            key={name}
            form={part}
            label={part.label || (isList ? String(index + 1) : named(name))}
            value={each}
            open={open}
            onChange={(next) => put(entries.map((entry, other) => (other === index ? [name, next] : entry)))}
            onRemove={
              grows && (isGroup(part) || !isList) && entries.length > (form.least ?? 0) ? without : undefined
            }
          />
        );
      })}
      {form.kind === "list" && form.least !== (form.most ?? -1) && (
        <div class="row adding">
          {!isGroup(form.item!) && entries.length > (form.least ?? 0) && (
            <Button icon="minus" label={`Shorten ${label}`} onClick={() => put(entries.slice(0, -1))} />
          )}
          {entries.length < (form.most ?? Infinity) && (
            <Button icon="plus" label={`Add to ${label}`} onClick={() => put([...entries, ["", like()]])} />
          )}
        </div>
      )}
      {form.kind === "map" && open && (
        <div class="removable">
          <TextField label={`New in ${label}`} value={key} onChange={setKey} />
          <Button
            icon="plus"
            label={`Add to ${label}`}
            disabled={!key.trim() || entries.some(([name]) => name === key.trim())}
            onClick={() => (put([...entries, [key.trim(), like()]]), setKey(""))}
          />
        </div>
      )}
    </div>
  );
}

/** A model's fields, each saved by itself as soon as it is settled. */
export function SavedFields(props: { forms: Form[]; values: Values; onSave: (changed: Values) => unknown }) {
  const field = (form: Form) => (
    <Settled
      key={form.key}
      value={props.values[form.key] ?? form.default}
      onSettle={(value) => props.onSave({ [form.key]: value })}
    >
      {(value, onChange) => <FormField form={form} label={form.label} value={value} onChange={onChange} />}
    </Settled>
  );
  const groups = [false, true].map((flags) => props.forms.filter((form) => (form.kind === "flag") === flags));
  return <>{groups.map((forms) => forms.length > 0 && <div class="fields roomy">{forms.map(field)}</div>)}</>;
}
