import { useEffect, useState } from "preact/hooks";
import { api, type Refusal, unwrap, upload, type Wire } from "../api";
import { Button, Dialog, FileButton, Notice, NumberField, SelectField, Switch, TextArea } from "../ui";
import { type Base, BaseFields, described, UsualBasingField } from "./Bases";
import { type Draft, edit, sideName } from "./draft";
import { likelyType } from "./troopTypes";
import { typeOptions } from "./UnitDialog";
import { BaseUnitField, counted } from "./units";

const EXAMPLE = "1st Line, 6 x 40x40mm, 4 figures\nGuards, 24\nScouts, 5 x 25mm round, 1 figure";
const PAUSE = 300; // milliseconds after the last key
const MOST_STANDS = 100; // in a unit

interface Props {
  draft: Draft;
  side: string;
  sides: string[];
}

type Formation = Wire["AddArmy"]["formation"];
type Basing = { base: Base; figures: number };

export function ArmyListButton(props: Props) {
  const [open, setOpen] = useState(false);
  return (
    <>
      <Button icon="upload" onClick={() => setOpen(true)}>
        Paste or load a list
      </Button>
      {open && <ArmyListDialog {...props} onClose={() => setOpen(false)} />}
    </>
  );
}

/** What the server reads in the text or file. It is `stale` until the latest has been read. */
function useArmyList(source: string | File) {
  const [read, setRead] = useState<{ source?: unknown; list?: Wire["ArmyList"]; refusal?: Refusal }>({});
  useEffect(() => {
    if (typeof source === "string" && !source.trim()) return setRead({ source });
    let wanted = true;
    const file = typeof source === "string" ? new File([source], "The list") : source;
    const ask = () =>
      unwrap(api.PUT("/api/army-list", { ...upload(file), params: { query: { name: file.name } } })).then(
        (list) => wanted && setRead({ source, list }),
        (refusal: Refusal) => wanted && setRead({ source, refusal }),
      );
    const timer = setTimeout(ask, file === source ? 0 : PAUSE);
    return () => ((wanted = false), clearTimeout(timer));
  }, [source]);
  return { ...read, stale: read.source !== source };
}

/** As the last unit of the type is based, or else as the rules suggest. */
function usualBasing({ setup, vocabulary }: Draft, type: string): Basing {
  const troop = vocabulary.types[type];
  const { size, diameter, oval, figures } = setup.units.filter((unit) => unit.type === type).pop()
    ?.stands[0] ?? {
    size: troop?.size ?? [1, 1],
    diameter: null,
    oval: false,
    figures: troop?.figures ?? 1,
  };
  return { base: { size, diameter, oval }, figures };
}

function BasingFields(props: { title: string; basing: Basing; onChange: (basing: Basing) => void }) {
  const { title, basing, onChange } = props;
  return (
    <section class="stack" aria-label={title}>
      <h3>{title}</h3>
      <div class="fields roomy">
        <UsualBasingField
          label="Usual basing"
          {...basing}
          onChange={(base, figures) => onChange({ base, figures })}
        />
        <BaseUnitField />
      </div>
      <div class="fields">
        <BaseFields base={basing.base} onChange={(base) => onChange({ ...basing, base })} />
        <NumberField
          label="Figures on a stand"
          whole
          min={1}
          max={100}
          value={basing.figures}
          onChange={(figures) => onChange({ ...basing, figures })}
        />
      </div>
    </section>
  );
}

function ArmyListDialog({ draft, side, sides, onClose }: Props & { onClose: () => void }) {
  const [source, setSource] = useState<string | File>("");
  const { list, refusal, stale } = useArmyList(source);
  const types = typeOptions(draft);
  const [chosen, setChosen] = useState(new Map<string, string>());
  const typeOf = (name: string) => chosen.get(name) ?? likelyType(name, types);
  const [basings, setBasings] = useState(new Map<string, Basing>());
  const basingOf = (type: string) => basings.get(type) ?? usualBasing(draft, type);
  const [replace, setReplace] = useState(false);
  const [formation, setFormation] = useState<Formation>("usual");
  // One list may hold both armies.
  const other = sides[(sides.indexOf(side) + 1) % sides.length]!;
  const [split, setSplit] = useState({ list, at: 0 });
  const othersFrom = split.list === list ? split.at : 0;
  const listed = list?.units ?? [];
  const units = listed.map((unit, number) => {
    const type = typeOf(unit.name);
    const { base, figures } = basingOf(type);
    return {
      ...unit,
      type,
      base: unit.base ?? base,
      stands: unit.stands ?? Math.ceil(unit.figures / figures),
      side: othersFrom && number >= othersFrom ? other : side,
    };
  });
  const unbased = new Set(
    listed.filter((unit) => !unit.base || !unit.stands).map(({ name }) => typeOf(name)),
  );
  const present = draft.setup.units.filter((old) => units.some((unit) => unit.side === old.side)).length;
  const add = async () => {
    // The server words the refusal of a unit with too many stands.
    const sent = units.map((unit) => (unit.stands > MOST_STANDS ? { ...unit, stands: null } : unit));
    const basing = basingOf((sent.find((unit) => !unit.stands) ?? sent[0]!).type);
    if (await edit({ do: "add-army", side, units: sent, ...basing, formation, replace })) onClose();
  };
  const actions = (
    <Button kind="primary" disabled={stale || !units.length} onClick={add}>
      {units.length ? `Add ${counted(units.length, "unit")}` : "Add"}
    </Button>
  );
  return (
    <Dialog wide title={`${sideName(draft, side)}: add an army`} onClose={onClose} actions={actions}>
      <TextArea
        label="Paste a unit on each line, or cells from a spreadsheet"
        placeholder={EXAMPLE}
        value={typeof source === "string" ? source : ""}
        onChange={setSource}
      />
      <div class="row">
        {/* No `accept`: an iPhone would grey out the kinds of file that it doesn't know. */}
        <FileButton icon="upload" onFile={setSource}>
          Load a file
        </FileButton>
        <small class="grow">
          {typeof source === "string"
            ? "CSV, or a .ros or .rosz from BattleScribe or New Recruit"
            : source.name}
        </small>
      </div>
      {refusal && (
        <div role="alert">
          <Notice tone="bad">
            <p class="lines">{refusal.message}</p>
          </Notice>
        </div>
      )}
      {list?.notes.map((note) => (
        <Notice tone="warn">{note}</Notice>
      ))}
      {present > 0 && (
        <Switch
          label={`In place of the ${counted(present, "unit")} there now`}
          value={replace}
          onChange={setReplace}
        />
      )}
      <ul class="entries" aria-label="Units found">
        {units.map((unit) => (
          <li>
            <div class="grow">
              <strong>{unit.name}</strong>
              <small>
                {counted(unit.figures, "figure")} on {counted(unit.stands, "stand")}, {described(unit.base)}
                {othersFrom > 0 && ` · ${sideName(draft, unit.side)}`}
              </small>
            </div>
            {types.length > 1 && (
              <SelectField
                label="Type"
                options={types}
                value={unit.type}
                onChange={(type) => setChosen(new Map(chosen).set(unit.name, type))}
              />
            )}
          </li>
        ))}
      </ul>
      {[...unbased].map((type) => (
        <BasingFields
          key={type}
          title={`Basing${types.length > 1 ? ` of ${draft.vocabulary.types[type]?.name}` : ""}, where the list gives none`}
          basing={basingOf(type)}
          onChange={(basing) => setBasings(new Map(basings).set(type, basing))}
        />
      ))}
      {units.length > 0 && (
        <div class="fields roomy">
          <SelectField<Formation>
            label="Formation"
            options={[
              ["usual", "As the bases suggest"],
              ["line", "Line"],
              ["two-ranks", "Two ranks of stands"],
              ["column", "Column"],
              ["loose", "Loose: a tag on every stand"],
            ]}
            value={formation}
            onChange={setFormation}
          />
          {units.length > 1 && other !== side && (
            <SelectField
              label={`Units for ${sideName(draft, other)}`}
              options={units.map((unit, number) => [
                String(number),
                number ? `From ${unit.name} on` : "None",
              ])}
              value={String(othersFrom)}
              onChange={(at) => setSplit({ list, at: Number(at) })}
            />
          )}
        </div>
      )}
    </Dialog>
  );
}
