import { useState } from "preact/hooks";
import { Button, Dialog, NumberField, SelectField, TextField } from "../ui";
import { type Draft, edit, isTagged, sideName, type Stand, type Unit, unitLabel } from "./draft";
import { SavedFields, type Values } from "./FormField";
import { BaseField, DoubtedSizes, Fold, LengthField, SavedWhenDone } from "./inputs";
import { BaseUnitField } from "./units";

const RAISED = 0.3; // inches: a lower tag lies flat
const FLAG_HEIGHT = 1.6;

export function styleOf({ tags: [tag] }: Stand) {
  return tag && (tag.mount ?? (tag.height >= RAISED ? "flag" : "tab"));
}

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
            options={typeOptions(draft)}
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
      {draft.seen_by !== "map" && <Holders draft={draft} unit={unit.id} stands={unit.stands} />}
      <Stands draft={draft} stands={unit.stands} least={1} />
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
      <Stands draft={draft} stands={spares} least={0} />
      <div class="with-button narrow">
        <SelectField label="Based like" options={types} value={type} onChange={setType} />
        <Button icon="plus" onClick={() => void edit({ do: "add-stand", unit: null, type })}>
          Add a spare
        </Button>
      </div>
    </Dialog>
  );
}

function Holders({ draft, unit, stands }: { draft: Draft; unit: string | null; stands: Stand[] }) {
  const tag = stands[0]!.tags[0];
  const style = styleOf(stands[0]!);
  const held = {
    size: tag?.size ?? draft.layout.tag_size,
    height: style === "flag" ? tag!.height : FLAG_HEIGHT,
  };
  const mount = (changes: object) => edit({ do: "mount", unit, style: style ?? null, ...held, ...changes });
  return (
    <>
      <div class="fields roomy">
        <SelectField
          label="Tags are on"
          options={[
            ["flag", "Flags, above the heads"],
            ["tab", "Tabs, flat behind"],
            ["sabot", "Sabots, a card tray"],
            ["", "Nothing: move it by hand"],
          ]}
          value={style ?? ""}
          onChange={(chosen) => mount({ style: chosen || null })}
        />
        {tag && (
          <SavedWhenDone value={held} onSave={mount}>
            {(value, set) => (
              <>
                <LengthField
                  label="Tag size"
                  min={0.3}
                  max={4}
                  value={value.size}
                  onChange={(size) => set({ ...value, size })}
                />
                {style === "flag" && (
                  <LengthField
                    label="Flag height"
                    min={RAISED}
                    max={24}
                    value={value.height}
                    onChange={(height) => set({ ...value, height })}
                  />
                )}
              </>
            )}
          </SavedWhenDone>
        )}
      </div>
      {tag && (
        <Fold title="Holders of your own making">
          <small>
            Where the middle of each tag is, from the middle of its stand. Left and behind are negative.
          </small>
          <SavedWhenDone value={tag.at} onSave={(at) => mount({ at })}>
            {([x, y], set) => (
              <div class="fields roomy">
                <LengthField
                  label="To the right"
                  min={-24}
                  max={24}
                  value={x}
                  onChange={(right) => set([right, y])}
                />
                <LengthField
                  label="Ahead"
                  min={-24}
                  max={24}
                  value={y}
                  onChange={(ahead) => set([x, ahead])}
                />
              </div>
            )}
          </SavedWhenDone>
        </Fold>
      )}
    </>
  );
}

function Stands({ draft, stands, least }: { draft: Draft; stands: Stand[]; least: number }) {
  const save = ({ id, size, diameter, oval, figures, ranks, wounded }: Stand) =>
    edit({ do: "change-stand", stand: id, size, diameter, oval, figures, ranks, wounded });
  const tagsOf = (stand: Stand) =>
    draft.seen_by !== "map" && isTagged(draft, stand)
      ? ` · tag ${stand.tags.map((tag) => tag.id).join(", ")}`
      : "";
  return (
    <>
      <div class="fields roomy">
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
            disabled={stands.length <= least}
            onClick={() => edit({ do: "remove-stand", stand: stored.id })}
          />
        </div>
      ))}
      <DoubtedSizes draft={draft} />
    </>
  );
}

export type Base = Pick<Stand, "size" | "diameter" | "oval">;

export function BaseFields({
  base: { size, diameter, oval },
  onChange,
}: {
  base: Base;
  onChange: (base: Base) => void;
}) {
  const across = size?.[0] ?? diameter!;
  const oblong = (front: number, depth: number, curved = oval) =>
    onChange({ size: [front, depth], diameter: null, oval: curved });
  const round = (diameter: number) => onChange({ size: null, diameter, oval: false });
  return (
    <>
      <SelectField
        label="Base"
        options={[
          ["oblong", "Oblong"],
          ["round", "Round"],
          ["oval", "Oval"],
        ]}
        value={oval ? "oval" : size ? "oblong" : "round"}
        onChange={(shape) =>
          shape === "round" ? round(across) : oblong(across, size?.[1] ?? across, shape === "oval")
        }
      />
      <BaseField
        label={size ? "Front" : "Across"}
        value={across}
        onChange={(x) => (size ? oblong(x, size[1]) : round(x))}
      />
      {size && <BaseField label="Depth" value={size[1]} onChange={(y) => oblong(across, y)} />}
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
