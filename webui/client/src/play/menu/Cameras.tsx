import { useState } from "preact/hooks";
import { api, upload, useLoad } from "../../api";
import { Badge, Button, Dialog, Empty, FileButton, Notice, TextField, toast } from "../../ui";
import type { Session } from "../session";

export function SendPhoto({ session, onSent }: { session: Session; onSent: () => void }) {
  const send = async (file: File) => {
    toast("Reading the photo…");
    if (
      !(await session.change(
        api.POST("/api/games/{game}/photo", { params: session.params, ...upload(file) }),
      ))
    )
      return;
    toast("The stands are where the photo shows them.");
    onSent();
  };
  return (
    <FileButton icon="upload" accept="image/*,.heic" onFile={send}>
      Send a photo
    </FileButton>
  );
}

function ChangeCameras({ session }: { session: Session }) {
  const plugged = useLoad(() => api.GET("/api/cameras"));
  const [sources, setSources] = useState<string[]>([]);
  const [address, setAddress] = useState("");
  const all = [...sources, ...(address.trim() ? [address.trim()] : [])];
  const toggle = (source: string) =>
    setSources(sources.includes(source) ? sources.filter((each) => each !== source) : [...sources, source]);
  return (
    <div class="stack">
      <div class="row">
        {plugged.data?.map(({ name, source }) => (
          <Button icon="camera" pressed={sources.includes(source)} onClick={() => toggle(source)}>
            {name}
          </Button>
        ))}
        {plugged.data?.length === 0 && <p class="muted grow">No camera is plugged in.</p>}
        <Button kind="quiet" onClick={plugged.reload}>
          Look again
        </Button>
      </div>
      <TextField
        label="A stream's address"
        placeholder="rtsp://… or http://…"
        maxLength={500}
        value={address}
        onChange={setAddress}
      />
      <Button
        kind={all.length ? "primary" : "plain"}
        onClick={() =>
          session.change(
            api.PUT("/api/games/{game}/sources", { params: session.params, body: { sources: all } }),
          )
        }
      >
        {all.length ? "Use these" : "Use no camera"}
      </Button>
    </div>
  );
}

export function Cameras({ session, onClose }: { session: Session; onClose: () => void }) {
  const { cameras, warnings, has_picture } = session.view;
  return (
    <Dialog title="Cameras" onClose={onClose} actions={<SendPhoto session={session} onSent={onClose} />}>
      {!cameras.length && (
        <Empty
          icon="map"
          title={has_picture ? "This game is played from photos" : "This game is played on the drawn map"}
        />
      )}
      <div class="list">
        {cameras.map(({ name, state, size, rate }) => (
          <div class="item row">
            <div class="grow">
              <b>{name}</b>
              <p class="muted">
                {[size?.join(" × "), rate && `${rate.toFixed(0)} frames a second`]
                  .filter(Boolean)
                  .join(" · ")}
              </p>
            </div>
            <Badge tone={state === "live" ? "good" : state === "lost" ? "bad" : "plain"}>{state}</Badge>
          </div>
        ))}
      </div>
      {warnings.map((warning) => (
        <Notice tone="warn">{warning}</Notice>
      ))}
      {session.venue.laptop && !session.venue.demo && (
        <details>
          <summary>Change the cameras</summary>
          <ChangeCameras session={session} />
        </details>
      )}
    </Dialog>
  );
}
