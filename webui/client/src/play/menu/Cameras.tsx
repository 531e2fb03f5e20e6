import { useState } from "preact/hooks";
import { api, upload } from "../../api";
import { AddCamera } from "../../camera/AddCamera";
import { PhoneCameraDialog } from "../../camera/codes";
import { delivery } from "../../camera/delivery";
import { Badge, Button, Dialog, Empty, FileButton, Notice, toast } from "../../ui";
import type { Session } from "../session";

const CORNERS_NEEDED = 412;

interface Props {
  session: Session;
  /** A photo of a table that has no anchor cards needs its corners tapped. */
  onNoCards: () => void;
}

export function SendPhoto({ session, onSent, onNoCards }: Props & { onSent: () => void }) {
  const send = async (file: File) => {
    toast("Reading the photo…");
    const reply = api.POST("/api/games/{game}/photo", { params: session.params, ...upload(file) });
    if ((await reply.catch(() => undefined))?.response.status === CORNERS_NEEDED) return onNoCards();
    if (!(await session.change(reply))) return;
    toast(session.view.stands.length ? "The stands are where the photo shows them." : "The photo is in use.");
    onSent();
  };
  return (
    <>
      <FileButton icon="upload" accept="image/*,.heic" onFile={send}>
        Send a photo
      </FileButton>
      {matchMedia("(pointer: coarse)").matches && (
        <FileButton icon="camera" accept="image/*" capture onFile={send}>
          Take a photo
        </FileButton>
      )}
    </>
  );
}

export function Cameras({ session, onClose, onNoCards }: Props & { onClose: () => void }) {
  const { cameras, warnings, has_picture } = session.view;
  const [inviting, setInviting] = useState(false);
  const { params, venue } = session;
  const changeable = venue.laptop && !venue.demo;
  const add = (source: string) =>
    session.change(api.POST("/api/games/{game}/sources", { params, body: { source } }));
  const of = (camera: number) => ({ params: { ...params, path: { ...params.path, camera } } });
  const remove = (camera: number) =>
    session.change(api.DELETE("/api/games/{game}/sources/{camera}", of(camera)));
  const refocus = (camera: number) =>
    session.change(api.POST("/api/games/{game}/sources/{camera}/refocus", of(camera)));
  if (inviting) {
    const invite = () => api.POST("/api/games/{game}/camera-link", { params });
    return <PhoneCameraDialog invite={invite} cameras={cameras} onClose={() => setInviting(false)} />;
  }
  return (
    <Dialog
      title="Cameras"
      onClose={onClose}
      actions={<SendPhoto session={session} onSent={onClose} onNoCards={onNoCards} />}
    >
      {!cameras.length && (
        <Empty
          icon="map"
          title={has_picture ? "This game is played from photos" : "This game is played on the drawn map"}
        />
      )}
      <div class="list">
        {cameras.map(({ name, state, size, rate, can_refocus, second_angle }, camera) => (
          <div class="item row">
            <div class="grow">
              <b>{name}</b>
              <p class="muted">
                {[size && delivery(size, rate), second_angle && "a second angle"].filter(Boolean).join(" · ")}
              </p>
            </div>
            <Badge tone={state === "live" ? "good" : state === "lost" ? "bad" : "plain"}>{state}</Badge>
            {changeable && can_refocus && (
              <Button disabled={state !== "live"} onClick={() => refocus(camera)}>
                Refocus
              </Button>
            )}
            {changeable && (
              <Button kind="quiet" icon="trash" label={`Remove ${name}`} onClick={() => remove(camera)} />
            )}
          </div>
        ))}
      </div>
      {warnings.map((warning) => (
        <Notice tone="warn">{warning}</Notice>
      ))}
      {changeable && (
        <>
          <h3>Add a camera</h3>
          <AddCamera chosen={cameras.map(({ name }) => name)} add={add} onPhone={() => setInviting(true)} />
        </>
      )}
    </Dialog>
  );
}
