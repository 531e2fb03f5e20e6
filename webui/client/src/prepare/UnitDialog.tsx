import { useState } from "preact/hooks";
import { Button, Dialog, NumberField, SelectField, TextField } from "../ui";
import { BaseFields, UsualBasingField } from "./Bases";
import { type Draft, edit, isTagged, sideName, type Stand, type Unit, unitLabel } from "./draft";
import { SavedFields, type Values } from "./FormField";
import { FormationFields, Holders } from "./Holders";
import { DoubtedSizes, Fold, SavedWhenDone } from "./inputs";
import { BaseUnitField } from "./units";

export const typeOptions = (draft: Draft) =>
  Object.entries(draft.vocabulary.types).map(([key, troop]): [string, string] => [key, troop.name]);

interface Props {
  draft: Draft;
  onClose: () => void;
}

export function UnitDialog({ draft, unit, sides, onClose }: Props & { unit: Unit; sides: string[] }) {
  const change = (values: Values) => edit({ do: "change-unit", unit: unit.id, values });
  const finish = async (what: "remove-unit" | "copy-unit") =>
    (await edit({ do: what, unit: unit.id })) && onClose();
  const actions = (
    <>
      <Button kind="danger" onClick={() => finish("remove-unit")}>
        Remove
      </Button>
      <Button onClick={() => finish("copy-unit")}>Copy</Button>
      <Button kind="primary" onClick={onClose}>
        Done
      </Button>
    </>
  );
  return (
    <Dialog wide title={unitLabel(unit)} onClose={onClose} actions={actions}>
      <div class="fields roomy">
        <SavedWhenDone value={unit.name} onSave={(name) => change({ name })}>
          {(name, onChange) => <TextField label="Name" value={name} onChange={onChange} />}
        </SavedWhenDone>
        {typeOptions(draft).length > 0 && (
          <SelectField
            label="Type"
            options={
              unit.type in draft.vocabulary.types
                ? typeOptions(draft)
                : [[unit.type, unit.type || "None"], ...typeOptions(draft)]
            }
            value={unit.type}
            onChange={(type) => change({ type })}
          />
        )}
        <SelectField
          label="Side"
          options={sides.map((side) => [side, sideName(draft, side)])}
          value={unit.side}
          onChange={(side) => change({ side })}
        />
      </div>
      {draft.unit_keys.length > 0 && (
        <Fold title={`For ${draft.game}`}>
          <SavedFields forms={draft.unit_keys} values={unit} onSave={change} />
        </Fold>
      )}
      {unit.stands.length > 1 && <FormationFields draft={draft} unit={unit} />}
      {draft.seen_by !== "map" && <Holders draft={draft} unit={unit.id} stands={unit.stands} />}
      <Stands draft={draft} unit={unit.id} stands={unit.stands} />
      <div class="row">
        <Button icon="plus" onClick={() => void edit({ do: "add-stand", unit: unit.id, type: "" })}>
          Add a stand
        </Button>
      </div>
    </Dialog>
  );
}

export function SparesDialog({ draft, onClose }: Props) {
  const types = typeOptions(draft);
  const [type, setType] = useState(types[0]?.[0] ?? "");
  const { spares } = draft.setup;
  const done = (
    <Button kind="primary" onClick={onClose}>
      Done
    </Button>
  );
  return (
    <Dialog wide title="Spare stands" onClose={onClose} actions={done}>
      {draft.seen_by !== "map" && spares.length > 0 && <Holders draft={draft} unit={null} stands={spares} />}
      <Stands draft={draft} unit={null} stands={spares} />
      <div class="with-button narrow">
        <SelectField label="Based like" options={types} value={type} onChange={setType} />
        <Button icon="plus" onClick={() => void edit({ do: "add-stand", unit: null, type })}>
          Add a spare
        </Button>
      </div>
    </Dialog>
  );
}

function Stands({ draft, unit, stands }: { draft: Draft; unit: string | null; stands: Stand[] }) {
  const save = ({ id, size, diameter, oval, figures, ranks, wounded }: Stand) =>
    edit({ do: "change-stand", stand: id, size, diameter, oval, figures, ranks, wounded });
  const tagsOf = (stand: Stand) =>
    draft.seen_by !== "map" && isTagged(draft, stand)
      ? ` · tag ${stand.tags.map((tag) => tag.id).join(", ")}`
      : "";
  return (
    <>
      <div class="fields roomy">
        {unit && (
          <UsualBasingField
            label="Rebase every stand"
            base={stands[0]!}
            figures={stands[0]!.figures}
            onChange={(base) => edit({ do: "rebase", unit, base })}
          />
        )}
        <BaseUnitField />
      </div>
      {stands.map((stored, index) => (
        <div key={stored.id} class="removable">
          <fieldset>
            <legend>
              Stand {index + 1}
              {tagsOf(stored)}
            </legend>
            <SavedWhenDone value={stored} onSave={save}>
              {(stand, set) => (
                <StandFields stand={stand} change={(changes) => set({ ...stand, ...changes })} />
              )}
            </SavedWhenDone>
          </fieldset>
          <Button
            kind="quiet"
            icon="trash"
            label={`Remove stand ${index + 1}`}
            disabled={!!unit && stands.length === 1}
            onClick={() => edit({ do: "remove-stand", stand: stored.id })}
          />
        </div>
      ))}
      <DoubtedSizes draft={draft} />
    </>
  );
}

function StandFields({ stand, change }: { stand: Stand; change: (changes: Partial<Stand>) => void }) {
  const whole = { whole: true, max: 100 };
  return (
    <div class="fields basing">
      <BaseFields base={stand} onChange={change} />
      <NumberField
        label="Figures"
        {...whole}
        min={0}
        value={stand.figures}
        onChange={(figures) => change({ figures })}
      />
      <NumberField
        label="Ranks"
        {...whole}
        min={1}
        value={stand.ranks}
        onChange={(ranks) => change({ ranks })}
      />
      <NumberField
        label="Wounded"
        {...whole}
        min={0}
        value={stand.wounded}
        onChange={(wounded) => change({ wounded })}
      />
    </div>
  );
}
