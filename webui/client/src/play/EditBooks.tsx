import { useState } from "preact/hooks";
import { api, type Wire } from "../api";
import { Button, Dialog, NumberField, SelectField, TextField } from "../ui";
import { Pip } from "./Books";
import type { Session } from "./session";

interface Props {
  session: Session;
  card: Wire["UnitCard"];
  onClose: () => void;
}

/** The umpire's editor for a unit's counters and wounds. */
export function EditBooks({ session, card, onClose }: Props) {
  const [edits, setEdits] = useState<Record<string, number>>({});
  const [note, setNote] = useState("");
  const set = (key: string, value: number) => setEdits({ ...edits, [key]: value });
  const save = async () => {
    const old = new Map([
      ...card.counters.map((c) => [c.key, c.value] as const),
      ...card.figures.map((f) => [f.key, f.hits] as const),
    ]);
    const changed = Object.entries(edits).filter(([key, value]) => old.get(key) !== value);
    if (!changed.length) return onClose();
    const body = {
      revision: session.view.revision,
      unit: card.id,
      values: Object.fromEntries(changed),
      note,
    };
    if (await session.change(api.POST("/api/games/{game}/edits", { params: session.params, body })))
      onClose();
  };
  const actions = (
    <Button kind="primary" disabled={!Object.keys(edits).length} onClick={save}>
      Save
    </Button>
  );
  return (
    <Dialog title={`Edit ${card.name}`} onClose={onClose} actions={actions}>
      <div class="pairs">
        {card.counters.map(({ key, label, value, most, words }) =>
          words.length ? (
            <SelectField
              label={label}
              value={String(edits[key] ?? value)}
              options={words.map((word, index) => [String(index), word])}
              onChange={(index) => set(key, Number(index))}
            />
          ) : (
            <NumberField
              label={label}
              value={edits[key] ?? value}
              min={0}
              max={most}
              whole
              onChange={(typed) => set(key, typed)}
            />
          ),
        )}
      </div>
      {card.figures.length > 0 && (
        <small>Tap a figure to add a hit. After its last, it is unhurt again.</small>
      )}
      <div class="row">
        {card.figures.map((figure) => {
          const hits = edits[figure.key] ?? figure.hits;
          return (
            <Button onClick={() => set(figure.key, (hits + 1) % (figure.lives + 1))}>
              <Pip figure={{ ...figure, hits }} /> {figure.label}
            </Button>
          );
        })}
      </div>
      <TextField label="Note for the log" value={note} maxLength={300} onChange={setNote} />
    </Dialog>
  );
}
