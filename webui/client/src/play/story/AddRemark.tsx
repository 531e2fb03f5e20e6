import "./story.css";
import { useState } from "preact/hooks";
import { api, attempt, upload } from "../../api";
import { Button, Dialog, FileButton, TextField, toast } from "../../ui";
import type { Session } from "../session";

const NAME = "Add a photo or note";

function RemarkDialog({ session, onClose }: { session: Session; onClose: () => void }) {
  const [text, setText] = useState("");
  const { path, query } = session.params;
  const finish = (added: unknown) => {
    if (!added) return;
    toast("Added to the film, the replay and the report.");
    onClose();
  };
  const addPhoto = (file: File) => {
    const params = { path, query: { ...query, text } };
    return attempt(api.POST("/api/games/{game}/remarks/photo", { params, ...upload(file) })).then(finish);
  };
  const addNote = () =>
    attempt(api.POST("/api/games/{game}/remarks", { params: session.params, body: { text } })).then(finish);
  const phone = matchMedia("(pointer: coarse)").matches;
  return (
    <Dialog title={NAME} onClose={onClose}>
      <div class="menu">
        {phone && (
          <FileButton kind="primary" icon="camera" accept="image/*" capture onFile={addPhoto}>
            Take a photo
          </FileButton>
        )}
        <FileButton icon="upload" accept="image/*,.heic" onFile={addPhoto}>
          Choose a photo
        </FileButton>
      </div>
      <TextField
        label="A few words"
        hint="Alone, or under the photo. Everyone can read them."
        maxLength={280}
        value={text}
        onChange={setText}
      />
      <Button icon="edit" disabled={!text.trim()} onClick={addNote}>
        Add the note
      </Button>
    </Dialog>
  );
}

/** A player's own picture or words, for this point of the film. */
export function AddRemark({ session }: { session: Session }) {
  const [open, setOpen] = useState(false);
  return (
    <>
      <div class="add-remark">
        <Button kind="quiet" icon="remark" label={NAME} onClick={() => setOpen(true)} />
      </div>
      {open && <RemarkDialog session={session} onClose={() => setOpen(false)} />}
    </>
  );
}
