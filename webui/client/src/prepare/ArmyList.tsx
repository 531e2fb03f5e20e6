import { useEffect, useState } from "preact/hooks";
import { api, type Refusal, unwrap, upload, type Wire } from "../api";
import { Button, Dialog, FileButton, Notice, NumberField, SelectField, TextArea } from "../ui";
import { type Base, BaseFields, described, UsualBasingField } from "./Bases";
import { type Draft, edit, sideName } from "./draft";
import { typeOptions } from "./UnitDialog";
import { BaseUnitField, counted } from "./units";

const EXAMPLE = "1st Line, 6 x 40x40mm, 4 figures\nGuards, 24\nScouts, 5 x 25mm round, 1 figure";
const PAUSE = 300; // milliseconds after the last key

interface Props {
  draft: Draft;
  side: string;
  sides: string[];
}

type Formation = Wire["AddArmy"]["formation"];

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

function ArmyListDialog({ draft, side, sides, onClose }: Props & { onClose: () => void }) {
  const [source, setSource] = useState<string | File>("");
  const { list, refusal, stale } = useArmyList(source);
  const types = typeOptions(draft);
  const usual = Object.values(draft.vocabulary.types)[0];
  const [base, setBase] = useState<Base>({ size: usual?.size ?? [1, 1], diameter: null, oval: false });
  const [figures, setFigures] = useState(usual?.figures ?? 1);
  const [chosen, setChosen] = useState(new Map<string, string>());
  const typeOf = (name: string) =>
    chosen.get(name) ??
    (types.find(([, type]) => name.toLowerCase().includes(type.toLowerCase())) ?? types[0])?.[0] ??
    "";
  const [formation, setFormation] = useState<Formation>("usual");
  // One list may hold both armies.
  const other = sides[(sides.indexOf(side) + 1) % sides.length]!;
  const [split, setSplit] = useState({ list, at: 0 });
  const othersFrom = split.list === list ? split.at : 0;
  const units = (list?.units ?? []).map((unit, number) => ({
    ...unit,
    type: typeOf(unit.name),
    side: othersFrom && number >= othersFrom ? other : side,
  }));
  const add = async () =>
    (await edit({ do: "add-army", side, units, base, figures, formation })) && onClose();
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
      {units.some((unit) => !unit.base || !unit.stands) && (
        <>
          <h3>Basing, where the list gives none</h3>
          <div class="fields roomy">
            <UsualBasingField
              label="Usual basing"
              base={base}
              figures={figures}
              onChange={(base, figures) => (setBase(base), setFigures(figures))}
            />
            <BaseUnitField />
          </div>
          <div class="fields">
            <BaseFields base={base} onChange={setBase} />
            <NumberField
              label="Figures on a stand"
              whole
              min={1}
              max={100}
              value={figures}
              onChange={setFigures}
            />
          </div>
        </>
      )}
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
      <ul class="entries" aria-label="Units found">
        {units.map((unit) => (
          <li>
            <div class="grow">
              <strong>{unit.name}</strong>
              <small>
                {counted(unit.figures, "figure")} on{" "}
                {counted(unit.stands ?? Math.ceil(unit.figures / figures), "stand")},{" "}
                {described(unit.base ?? base)}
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
    </Dialog>
  );
}
