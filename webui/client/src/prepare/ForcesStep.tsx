import { useState } from "preact/hooks";
import { Button, Card, SelectField, TextField, toast } from "../ui";
import { ArmyListButton } from "./ArmyList";
import { type Draft, edit, sideName, type Unit, unitLabel } from "./draft";
import { styleOf } from "./Holders";
import { Swatch } from "./inputs";
import { LibraryButton } from "./Library";
import { SparesDialog, UnitDialog } from "./UnitDialog";
import { counted } from "./units";

const FREE_SIDES = ["Blue", "Red"];

const asItLooks = (name: string) => name.normalize().replace(/\s+/g, " ").trim();

export function ForcesStep({ draft }: { draft: Draft }) {
  const [open, setOpen] = useState<string>();
  const [sparesOpen, setSparesOpen] = useState(false);
  const [extra, setExtra] = useState<string[]>([]);
  const [name, setName] = useState("");
  const free = Object.keys(draft.vocabulary.sides).length === 0;
  const used = Object.keys(draft.side_colours);
  const usual = free && used.every((side) => [...FREE_SIDES, ...extra].includes(side)) ? FREE_SIDES : [];
  const sides = [...new Set([...usual, ...used, ...extra])];
  const unit = draft.setup.units.find((each) => each.id === open);
  const bulky = draft.setup.units.some(({ stands }) => /^(tab|sabot|flag)$/.test(styleOf(stands) ?? ""));
  const addSide = (event: Event) => {
    event.preventDefault();
    const same = sides.find((side) => asItLooks(side).toLowerCase() === asItLooks(name).toLowerCase());
    if (same) toast(`There is a side called ${same} already.`);
    else setExtra([...extra, asItLooks(name)]);
    setName("");
  };
  return (
    <>
      {!draft.setup.rules && (
        <p class="muted">
          Any two points can be measured without units. Units give you names, facings, arcs and logged moves.
        </p>
      )}
      {draft.seen_by !== "map" && bulky && (
        <div class="row">
          <span class="grow muted">
            Some units have tabs, sabots or wide flags. One small label a unit is enough.
          </span>
          <Button onClick={() => void edit({ do: "use-labels" })}>Change to labels</Button>
        </div>
      )}
      <div class="sides">
        {sides.map((side) => (
          <Side key={side} draft={draft} side={side} sides={sides} onOpen={setOpen} />
        ))}
      </div>
      {free && (
        <form class="with-button narrow" onSubmit={addSide}>
          <TextField label="Another side" value={name} onChange={setName} />
          <Button submit disabled={!name.trim()}>
            Add side
          </Button>
        </form>
      )}
      {draft.setup.rules && (
        <Card
          title="Spare stands"
          actions={<Button onClick={() => setSparesOpen(true)}>Change spares</Button>}
        >
          <p class="muted">
            {draft.setup.spares.length ? counted(draft.setup.spares.length, "spare") : "No spares"}. They wait
            off the table, for troops that the game brings on.
          </p>
        </Card>
      )}
      {unit && <UnitDialog draft={draft} unit={unit} sides={sides} onClose={() => setOpen(undefined)} />}
      {sparesOpen && <SparesDialog draft={draft} onClose={() => setSparesOpen(false)} />}
    </>
  );
}

function about(draft: Draft, { stands, formation, files }: Unit): string[] {
  const figures = stands.reduce((sum, stand) => sum + stand.figures, 0);
  const style = styleOf(stands)?.replace("-", " ");
  const tagged = stands.filter(({ tags }) => tags.length).length;
  const held = draft.seen_by === "map" ? [] : [style ? counted(tagged, style) : "no tags"];
  const formed =
    formation && stands.length > 1 ? ` in ${formation === "grid" ? `ranks of ${files}` : formation}` : "";
  return [`${counted(figures, "figure")} on ${counted(stands.length, "stand")}${formed}`, ...held];
}

function Side({
  draft,
  side,
  sides,
  onOpen,
}: {
  draft: Draft;
  side: string;
  sides: string[];
  onOpen: (unit: string) => void;
}) {
  const types = Object.entries(draft.vocabulary.types);
  const [chosen, setType] = useState("");
  const type = chosen in draft.vocabulary.types ? chosen : (types[0]?.[0] ?? "");
  const units = draft.setup.units.filter((unit) => unit.side === side);
  return (
    <Card title={sideName(draft, side)} actions={<LibraryButton draft={draft} shelf="armies" side={side} />}>
      {units.length === 0 && (
        <p class="muted">No units start on the table. Add one below, paste a list, or use a kept army.</p>
      )}
      <div class="picks">
        {units.map((unit) => (
          <button key={unit.id} type="button" class="pick" onClick={() => onOpen(unit.id)}>
            <Swatch colour={draft.side_colours[side]} />
            <span class="grow">
              <strong>{unitLabel(unit)}</strong>
              <small>
                {[draft.vocabulary.types[unit.type]?.name ?? unit.type, ...about(draft, unit)]
                  .filter(Boolean)
                  .join(" · ")}
              </small>
            </span>
          </button>
        ))}
      </div>
      <div class="with-button">
        {types.length > 0 && (
          <SelectField
            label="Type to add"
            options={types.map(([key, troop]) => [key, troop.name])}
            value={type}
            onChange={setType}
          />
        )}
        <Button icon="plus" onClick={() => void edit({ do: "add-unit", side, type })}>
          Add unit
        </Button>
      </div>
      <ArmyListButton draft={draft} side={side} sides={sides} />
    </Card>
  );
}
