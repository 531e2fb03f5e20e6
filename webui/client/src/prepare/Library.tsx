import { useState } from "preact/hooks";
import { api, attempt, useLoad, type Wire } from "../api";
import { Button, Dialog, Empty, Loading, TextField, toast } from "../ui";
import { type Draft, edit, inTurn } from "./draft";
import { worded } from "./units";

interface Props {
  draft: Draft;
  shelf: Wire["Kept"]["shelf"];
  /** Whose army would be kept, or replaced by a kept one. */
  side?: string;
}

const WORDS = {
  armies: { all: "Kept armies", one: "army" },
  tables: { all: "Kept tables", one: "table" },
  "house-rules": { all: "Kept house rules", one: "set of house rules" },
};

/** Opens one shelf of the club's library, to keep a part of the draft or to use one kept before. */
export function LibraryButton(props: Props) {
  const [open, setOpen] = useState(false);
  return (
    <>
      <Button icon="book" onClick={() => setOpen(true)}>
        {WORDS[props.shelf].all}
      </Button>
      {open && <Shelf {...props} onClose={() => setOpen(false)} />}
    </>
  );
}

function Shelf({ draft, shelf, side, onClose }: Props & { onClose: () => void }) {
  const library = useLoad(() => api.GET("/api/library"));
  const [name, setName] = useState("");
  const [doomed, setDoomed] = useState("");
  const { all, one } = WORDS[shelf];
  const labels = (library.data ?? []).filter(
    (label) =>
      label.shelf === shelf && (label.problem || shelf === "tables" || label.rules === draft.setup.rules),
  );
  const taken = labels.some((label) => label.name.toLowerCase() === name.trim().toLowerCase());
  const keep = async (event: Event) => {
    event.preventDefault();
    if (!(await inTurn(() => attempt(api.POST("/api/library", { body: { shelf, name, side } }))))) return;
    toast(`Kept ${name.trim()} for other nights.`);
    onClose();
  };
  const forget = async (key: string) => {
    await attempt(api.DELETE("/api/library/{shelf}/{key}", { params: { path: { shelf, key } } }));
    library.reload();
  };
  const use = async (key: string) => (await edit({ do: "use-kept", shelf, key, side })) && onClose();
  return (
    <Dialog title={all} onClose={onClose}>
      <Loading of={library}>
        {() =>
          labels.length === 0 ? (
            <Empty icon="book" title="Nothing is kept yet">
              <p>Keep this {one} under a name, and next time it takes one tap.</p>
            </Empty>
          ) : (
            <ul class="entries">
              {labels.map((label) => (
                <li key={label.key}>
                  <div class="grow">
                    <strong>{label.name}</strong>
                    <small>{label.problem || worded(label.about)}</small>
                  </div>
                  {doomed === label.key ? (
                    <>
                      <Button kind="danger" onClick={() => forget(label.key)}>
                        Forget it
                      </Button>
                      <Button onClick={() => setDoomed("")}>Leave it</Button>
                    </>
                  ) : (
                    <>
                      <Button
                        label={`Use ${label.name}`}
                        disabled={!!label.problem}
                        onClick={() => use(label.key)}
                      >
                        Use
                      </Button>
                      <Button
                        kind="quiet"
                        icon="trash"
                        label={`Forget ${label.name}`}
                        onClick={() => setDoomed(label.key)}
                      />
                    </>
                  )}
                </li>
              ))}
            </ul>
          )
        }
      </Loading>
      <form class="with-button" onSubmit={keep}>
        <TextField label={`Keep this ${one} as`} value={name} onChange={setName} />
        <Button kind="primary" submit disabled={!name.trim()}>
          {taken ? "Replace" : "Keep"}
        </Button>
      </form>
    </Dialog>
  );
}
