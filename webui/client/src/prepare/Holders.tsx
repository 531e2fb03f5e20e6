import { NumberField, SelectField } from "../ui";
import { type Draft, edit, type Stand, type Unit } from "./draft";
import { Fold, LengthField, SavedWhenDone } from "./inputs";

const RAISED = 0.3; // inches: a lower tag lies flat
const FLAG_HEIGHT = 1.6;

export function styleOf(stands: Stand[]) {
  const tag = stands.flatMap(({ tags }) => tags)[0];
  return tag && (tag.mount ?? (tag.height >= RAISED ? "flag" : "tab"));
}

type Shape = NonNullable<Unit["formation"]>;

const COUNTED_FROM: Record<Shape, string> = {
  line: "from the unit's own left",
  column: "from the front",
  square: "clockwise from the left of the front side",
  grid: "along each rank from the left, front rank first",
};

export function FormationFields({ draft, unit }: { draft: Draft; unit: Unit }) {
  const form = (formation: Shape | null, files?: number) =>
    edit({ do: "form", unit: unit.id, formation, files });
  const carriers =
    draft.seen_by === "map" ? [] : unit.stands.flatMap(({ tags }, n) => (tags.length ? [n + 1] : []));
  return (
    <>
      <div class="fields roomy">
        <SelectField<Shape | "">
          label="Formation"
          options={[
            ["line", "Line"],
            ["column", "Column"],
            ["square", "Square"],
            ["grid", "Ranks and files"],
            ["", carriers.length ? "Loose: a tag on every stand" : "Loose"],
          ]}
          value={unit.formation ?? ""}
          onChange={(shape) => form(shape || null)}
        />
        {unit.files && (
          <SavedWhenDone value={unit.files} onSave={(files) => form("grid", files)}>
            {(files, set) => (
              <NumberField label="Stands abreast" whole min={1} max={100} value={files} onChange={set} />
            )}
          </SavedWhenDone>
        )}
      </div>
      {unit.formation && carriers.length === 1 && (
        <small>
          Stand {carriers[0]} carries the tag, counting {COUNTED_FROM[unit.formation]}. Keep the stands
          touching.
        </small>
      )}
    </>
  );
}

export function Holders({ draft, unit, stands }: { draft: Draft; unit: string | null; stands: Stand[] }) {
  const tag = stands.flatMap(({ tags }) => tags)[0];
  const style = styleOf(stands);
  const raised = style === "flag" || style === "slim-flag";
  const held = {
    size: tag?.size ?? draft.layout.tag_size,
    height: raised ? tag!.height : FLAG_HEIGHT,
  };
  const mount = (changes: object) => edit({ do: "mount", unit, style: style ?? null, ...held, ...changes });
  return (
    <>
      <div class="fields roomy">
        <SelectField
          label="Tags are on"
          options={[
            ["label", "A label, flat behind"],
            ["slim-flag", "A slim flag, above the heads"],
            ["tab", "A tab under the whole base"],
            ["sabot", "A sabot, a card tray"],
            ...(style === "flag" ? [["flag", "A wide flag, over the figures"] as [string, string]] : []),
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
                {raised && (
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
