/** The fields of a club's own game. It has many keys, so only those that are in use take up room. */

import { createContext } from "preact";
import { useContext, useLayoutEffect, useState } from "preact/hooks";
import type { Wire } from "../api";
import { inUnit, unitName } from "../lengths";
import { Mistyped, parseLength } from "../numbers";
import { Badge, Button, SelectField, TextField } from "../ui";
import { blank, type Form, FormField, isGroup, named, type Props, type Values } from "./FormField";
import { centimetres, stated } from "./units";

export type Fault = Wire["ChartFault"];
export type Path = Fault["path"];

/** What may stand in a field that names things, and what is wrong with what has been typed. */
export const OwnGame = createContext({ names: {} as Record<string, string[]>, faults: [] as Fault[] });

const NOT = "not ";
const SHOWN_AT_FIRST = 3;

export const isWithin = (path: Path, fault: Fault) => path.every((step, index) => fault.path[index] === step);

const same = (a: unknown, b: unknown) => JSON.stringify(a ?? null) === JSON.stringify(b ?? null);
const withoutUnit = (label: string) => label.replace(" (in)", "");
const inUse = (form: Form, value: unknown) => form.required || !same(value ?? form.default, form.default);

export function FaultsAt({ path }: { path: Path }) {
  const here = useContext(OwnGame).faults.filter((f) => f.path.length === path.length && isWithin(path, f));
  return (
    <>
      {here.map(({ text }) => (
        <small class="fault whole-row" role="alert">
          {text}
        </small>
      ))}
    </>
  );
}

/** A value in a few words, for an entry that is folded away. */
function brief(form: Form, value: unknown): string {
  if (form.kind === "record") {
    const used = form.fields.filter(
      (each) => each.key !== "name" && inUse(each, (value as Values)[each.key]),
    );
    return used
      .map((each) => {
        const [label, part] = [each.label.replace(/ \(.*/, "").toLowerCase(), (value as Values)[each.key]];
        return part === true ? label : `${label} ${brief(each, part)}`;
      })
      .join(" · ");
  }
  if (form.kind === "map")
    return Object.entries(value ?? {})
      .map(([key, each]) => `${key} ${each}`)
      .join(", ");
  if (form.length && typeof value === "number") return stated(value);
  if (!Array.isArray(value))
    return typeof value === "number"
      ? String(+value.toFixed(2))
      : value === false
        ? "no"
        : String(value ?? "");
  return form.item?.kind === "record"
    ? `(${value.length})`
    : value.map((each) => brief(form.item ?? form.fields[0]!, each)).join(", ");
}

/** A choice that acts at once, and goes back to its prompt. */
function Pick(props: { label: string; prompt: string; options: string[][]; onPick: (key: string) => void }) {
  return props.options.length ? (
    <select
      class="pick-one"
      aria-label={props.label}
      onChange={({ currentTarget: select }) => (props.onPick(select.value), (select.value = ""))}
    >
      <option value="">{props.prompt}</option>
      {props.options.map(([key, label]) => (
        <option value={key}>{label ?? key}</option>
      ))}
    </select>
  ) : null;
}

function NewWord({
  label,
  taken,
  onAdd,
}: {
  label: string;
  taken: (word: string) => boolean;
  onAdd: (word: string) => void;
}) {
  const [typed, setTyped] = useState("");
  const word = typed.trim();
  const add = () => word && !taken(word) && (onAdd(word), setTyped(""));
  return (
    <div class="with-button narrow whole-row" onKeyDown={(event) => event.key === "Enter" && add()}>
      <TextField
        label={`New in ${label}`}
        hint={word && taken(word) ? "There is one of that name." : undefined}
        maxLength={40}
        value={typed}
        onChange={setTyped}
      />
      <Button icon="plus" label={`Add to ${label}`} disabled={!word || taken(word)} onClick={add} />
    </div>
  );
}

/** A record: the fields that are in use, and a list of the rest. */
export function Settings({ form, label, value, path = [], onChange }: Props) {
  const values = (value ?? {}) as Values;
  const { faults } = useContext(OwnGame);
  // What a thing does comes before when it applies.
  const fields = [...form.fields].sort((a, b) => Number(a.names === "words") - Number(b.names === "words"));
  const [asked, setAsked] = useState(() => {
    const used = form.fields.filter((field) => inUse(field, values[field.key]));
    const plain = fields.filter((field) => field.key !== "name" && field.names !== "words");
    const isNew = !plain.some((field) => used.includes(field) && !field.required);
    const usual = path.length === 1 ? fields : isNew ? plain.slice(0, SHOWN_AT_FIRST) : [];
    return [...used, ...usual].map(({ key }) => key);
  });
  const shows = ({ key }: Form) =>
    asked.includes(key) || faults.some((fault) => isWithin([...path, key], fault));
  const set = (key: string, next: unknown) => {
    if (!asked.includes(key)) setAsked([...asked, key]);
    onChange({ ...values, [key]: next });
  };
  const add = (key: string) => {
    const field = form.fields.find((each) => each.key === key)!;
    if (field.kind === "flag" && !field.optional) set(key, !field.default);
    else if (field.optional && isGroup(field)) set(key, blank(field));
    else setAsked([...asked, key]);
  };
  return (
    <div class="fields own">
      <FaultsAt path={path} />
      {fields.filter(shows).map((field) => (
        <div key={field.key} class={isGroup(field) ? "setting whole-row" : "setting"}>
          <FormField
            open
            form={field}
            label={withoutUnit(field.label)}
            value={field.key in values ? values[field.key] : field.default}
            path={[...path, field.key]}
            onChange={(next) => set(field.key, next)}
          />
          {field.kind !== "record" && <FaultsAt path={[...path, field.key]} />}
        </div>
      ))}
      <div class="whole-row">
        <Pick
          label={`More for ${label}`}
          prompt="More…"
          options={fields.filter((field) => !shows(field)).map(({ key, label }) => [key, withoutUnit(label)])}
          onPick={add}
        />
      </div>
    </div>
  );
}

const keyOf = (name: string) =>
  name
    .toLowerCase()
    .replace(/[^\p{L}\p{N}_]+/gu, "-")
    .replace(/^-|-$/g, "");

/** A chart's entries or a table's lines, each folded to one line until it is opened. */
export function Entries({ form, label, value, path = [], onChange }: Props) {
  const { faults, names } = useContext(OwnGame);
  const listed = form.kind === "list";
  const entries = Object.entries((value ?? {}) as Record<string, Values>);
  const [opened, setOpened] = useState<string>();
  // A line's fields remember which of them are shown, so they start afresh when the lines shift.
  const [shifts, setShifts] = useState(0);
  const put = (next: typeof entries) =>
    onChange(listed ? next.map(([, each]) => each) : Object.fromEntries(next));
  const shift = (next: typeof entries, open?: string) => (put(next), setOpened(open), setShifts(shifts + 1));
  const add = (key: string, entry: Values) => shift([...entries, [key, entry]], key);
  const fresh = () =>
    Object.fromEntries(form.item!.fields.filter((f) => f.required).map((f) => [f.key, blank(f)]));
  const taken = (key: string) =>
    !key || ["title", "source"].includes(key) || entries.some(([each]) => each === key);
  const copy = (key: string, entry: Values) => {
    let number = 2;
    while (taken(`${key}-${number}`)) number++;
    add(listed ? String(entries.length) : `${key}-${number}`, listed ? entry : { ...entry, name: "" });
  };
  const usual = path.length === 1 ? (names[path[0]!] ?? []).filter((key) => !taken(key)) : [];
  return (
    <div class="own-entries">
      {path.length === 1 && <FaultsAt path={path} />}
      {entries.map(([key, entry], index) => {
        const [at, open] = [[...path, listed ? index : key], opened === key];
        const title = listed
          ? `Line ${index + 1}${entry.name ? `: ${entry.name}` : ""}`
          : named(entry.name || key);
        const others = entries.filter((_, other) => other !== index);
        return (
          <section key={`${key} ${shifts}`} aria-label={title}>
            <button
              type="button"
              class="pick"
              aria-expanded={open}
              onClick={() => setOpened(open ? undefined : key)}
            >
              <span class="grow">
                <strong>{title}</strong>
                {!open && <small>{brief(form.item!, entry)}</small>}
              </span>
              {faults.some((fault) => isWithin(at, fault)) && <Badge tone="bad">to mend</Badge>}
            </button>
            {open && (
              <div class="stack">
                <Settings
                  form={form.item!}
                  label={title}
                  value={entry}
                  path={at}
                  onChange={(next) => put(Object.assign([...entries], { [index]: [key, next] }))}
                />
                <div class="row">
                  {index > 0 && (
                    <Button
                      kind="quiet"
                      onClick={() =>
                        shift(
                          [...others.slice(0, index - 1), [key, entry], ...others.slice(index - 1)],
                          listed ? String(index - 1) : key,
                        )
                      }
                    >
                      Move up
                    </Button>
                  )}
                  <Button kind="quiet" onClick={() => copy(key, entry)}>
                    Copy
                  </Button>
                  <Button kind="quiet" icon="trash" label={`Remove ${title}`} onClick={() => shift(others)} />
                </div>
              </div>
            )}
          </section>
        );
      })}
      {listed ? (
        <div class="row">
          <Button
            icon="plus"
            label={`Add to ${label}`}
            disabled={entries.length >= (form.most ?? Infinity)}
            onClick={() => add(String(entries.length), fresh())}
          >
            Add a line
          </Button>
        </div>
      ) : (
        <NewWord
          label={label}
          taken={(name) => taken(keyOf(name))}
          onAdd={(name) =>
            add(keyOf(name), named(keyOf(name)) === named(name) ? fresh() : { ...fresh(), name })
          }
        />
      )}
      <Pick
        label={`One of the usual ${label}`}
        prompt="Or change a usual one…"
        options={usual.map((key) => [key])}
        onPick={(key) => add(key, fresh())}
      />
    </div>
  );
}

/** A list of words. Those that name things are picked, and one that describes a unit may be turned to "not". */
export function Words({ form, label, value, path = [], onChange }: Props) {
  const words = (value ?? []) as (string | number)[];
  const known = useContext(OwnGame).names[form.names];
  const flip = (word: string) => (word.startsWith(NOT) ? word.slice(NOT.length) : NOT + word);
  const add = (word: string) => onChange([...words, word]);
  return (
    <div class="words">
      {words.map((word, index) => (
        <span class="word">
          {word}
          {form.names === "words" && (
            <Button
              kind="quiet"
              label={`Make it ${flip(String(word))}`}
              onClick={() => onChange(Object.assign([...words], { [index]: flip(String(word)) }))}
            >
              {String(word).startsWith(NOT) ? "is" : "not"}
            </Button>
          )}
          <Button
            kind="quiet"
            icon="close"
            label={`Remove ${word}`}
            onClick={() => onChange(words.filter((_, other) => other !== index))}
          />
        </span>
      ))}
      {words.map((_, index) => (
        <FaultsAt path={[...path, index]} />
      ))}
      {words.length >= (form.most ?? Infinity) ? null : !known ? (
        <NewWord label={label} taken={(word) => words.includes(word)} onAdd={add} />
      ) : known.length ? (
        <Pick
          label={`Add to ${label}`}
          prompt="Add…"
          options={known.filter((word) => !words.includes(word)).map((word) => [word])}
          onPick={add}
        />
      ) : (
        <small>Add some under {named(form.names)} first.</small>
      )}
    </div>
  );
}

/** Words with a value each, such as a troop's numbers or the sides' names. */
export function Pairs({ form, label, value, path = [], onChange }: Props) {
  const values = (value ?? {}) as Values;
  const known = useContext(OwnGame).names[form.names];
  const first = form.item!.written ? 1 : blank(form.item!);
  const add = (key: string) => onChange({ ...values, [key]: first });
  const without = (key: string) =>
    Object.fromEntries(Object.entries(values).filter(([each]) => each !== key));
  // Sides are the club's to name, though those of the units on the table are offered.
  const free = !known || (form.item!.kind === "text" && !form.item!.written);
  return (
    <div class="fields">
      {Object.entries(values).map(([key, each]) => (
        <div key={key} class="setting">
          <div class="removable">
            <FormField
              open
              form={form.item!}
              label={named(key)}
              value={each}
              onChange={(next) => onChange({ ...values, [key]: next })}
            />
            <Button
              kind="quiet"
              icon="close"
              label={`Remove ${key}`}
              onClick={() => onChange(without(key))}
            />
          </div>
          <FaultsAt path={[...path, key]} />
        </div>
      ))}
      <div class="whole-row">
        <Pick
          label={`Pick for ${label}`}
          prompt="Add…"
          options={(known ?? []).filter((key) => !(key in values)).map((key) => [key])}
          onPick={add}
        />
        {!free && !known.length && <small>Add some under {named(form.names)} first.</small>}
      </div>
      {free && (
        <NewWord
          label={label}
          taken={(word) => !keyOf(word) || keyOf(word) in values}
          onAdd={(word) => onChange({ ...values, [keyOf(word)]: first === "" ? word : first })}
        />
      )}
    </div>
  );
}

export function OneName({ form, label, value, onChange }: Props) {
  const known = useContext(OwnGame).names[form.names] ?? [];
  const keys = [...new Set(["", ...known, value as string])];
  return (
    <SelectField
      label={label}
      hint={form.help}
      options={keys.map((key) => [key, key || "None"])}
      value={value as string}
      onChange={onChange}
    />
  );
}

/** A number, or text such as "d6+1" or "2 bw", which the server reads. Emptied, it is left out. */
export function Written({ form, label, value, onChange }: Props) {
  const unit = unitName(centimetres.value);
  const shown = String(form.length && typeof value === "number" ? inUnit(value, unit) : (value ?? ""));
  const read = (text: string) => {
    if (!text.trim()) return form.default;
    if (!form.length) return /^\s*-?\d+(\.\d+)?\s*$/.test(text) ? Number(text) : text;
    try {
      return parseLength(text, unit);
    } catch (problem) {
      if (problem instanceof Mistyped) return text;
      throw problem;
    }
  };
  // The server reads dice and words as a file has them, so their bare numbers are inches.
  const asFiled = form.length && centimetres.value && typeof value === "string";
  const [typed, setTyped] = useState<string>();
  useLayoutEffect(
    () => void (typed !== undefined && !same(read(typed), value) && setTyped(undefined)),
    [shown],
  );
  return (
    <TextField
      label={form.length && !asFiled ? `${label} (${unit})` : label}
      hint={
        asFiled ? 'Here a number with no unit is inches. For centimetres, write such as "2d6 cm".' : form.help
      }
      placeholder={
        form.length && typeof form.default === "number"
          ? String(inUnit(form.default, unit))
          : String(form.default ?? "")
      }
      value={typed ?? shown}
      onChange={(text) => (setTyped(text), onChange(read(text)))}
    />
  );
}
