import { useState } from "preact/hooks";
import { api } from "../api";
import { Button, Dialog, Notice, toast } from "../ui";
import { useKeys } from "./keys";
import type { Session } from "./session";

/** Undo and redo, each naming what it takes back or brings back. */
export function Rewind({ session }: { session: Session }) {
  const { undo, redo, revision } = session.view;
  const [warnedAt, setWarnedAt] = useState<number | null>(null);
  const go = async (way: "undo" | "redo", label: string) => {
    setWarnedAt(null);
    const reply = api.POST(`/api/games/{game}/${way}`, { params: session.params, body: { revision } });
    if (await session.change(reply)) toast(`${way === "undo" ? "Undone" : "Redone"}: ${label}`);
  };
  const back = () => undo && (undo.warning ? setWarnedAt(revision) : go("undo", undo.label));
  const forward = () => redo && go("redo", redo.label);
  useKeys((event) => {
    const key = event.ctrlKey || event.metaKey ? event.key.toLowerCase() : "";
    if (key === "y" || (key === "z" && event.shiftKey)) void forward();
    else if (key === "z") void back();
    else return false;
    return true;
  });
  return (
    <>
      <Button
        kind="quiet"
        icon="undo"
        label={undo ? `Undo: ${undo.label}` : "Nothing to undo"}
        disabled={!undo}
        onClick={back}
      />
      {redo && <Button kind="quiet" icon="redo" label={`Redo: ${redo.label}`} onClick={forward} />}
      {undo && warnedAt === revision && (
        <Dialog
          title="Undo this?"
          onClose={() => setWarnedAt(null)}
          actions={
            <Button kind="primary" onClick={() => go("undo", undo.label)}>
              Undo it
            </Button>
          }
        >
          <p>{undo.label}</p>
          <Notice tone="warn">{undo.warning}</Notice>
        </Dialog>
      )}
    </>
  );
}
