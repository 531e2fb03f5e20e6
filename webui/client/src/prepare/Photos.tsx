import { signal } from "@preact/signals";
import { useState } from "preact/hooks";
import { api, attempt, type Refusal, unwrap, upload, useLoad } from "../api";
import { QrCode } from "../camera/codes";
import { Button, Dialog, Empty, FileButton, Loading, Notice, Page, Spinner } from "../ui";
import { type Draft, send } from "./draft";

export const PICTURES = "image/*,.heic";

/** True from the moment that a photo is chosen until it has been read. */
export const sendingPhoto = signal(false);

export async function sendPhoto(file: File) {
  sendingPhoto.value = true;
  await send(() => api.PUT("/api/draft/photo", upload(file)));
  sendingPhoto.value = false;
}

export function PhotoButtons({ draft }: { draft: Draft }) {
  const [asked, setAsked] = useState<number>();
  return (
    <div class="row">
      <Button kind={draft.photo ? "plain" : "primary"} icon="phone" onClick={() => setAsked(draft.revision)}>
        From a phone
      </Button>
      <FileButton icon="upload" accept={PICTURES} onFile={sendPhoto}>
        {sendingPhoto.value ? "Reading…" : draft.photo ? "New photo" : "Choose a photo"}
      </FileButton>
      {/* The photo's arrival changes the draft, which closes this. */}
      {asked === draft.revision && <PhoneDialog onClose={() => setAsked(undefined)} />}
    </div>
  );
}

export function PhoneDialog({ onClose }: { onClose: () => void }) {
  const links = useLoad(() => api.POST("/api/draft/photo-link"));
  const shut = async () => (await attempt(api.DELETE("/api/draft/photo-link")), onClose());
  return (
    <Dialog
      title="A photo from a phone"
      onClose={onClose}
      actions={<Button onClick={shut}>Cancel this code</Button>}
    >
      <Loading of={links}>
        {(list) => (
          <>
            <p>Put the phone on the same Wi-Fi as this laptop, and scan this. No internet is needed.</p>
            <QrCode links={list} of="sending a photo" />
          </>
        )}
      </Loading>
    </Dialog>
  );
}

/** What a phone gets from the QR code. */
export function PhotoPage() {
  const [state, setState] = useState<{ sending?: boolean; sent?: boolean; problem?: string | null }>({});
  const take = async (file: File) => {
    setState({ sending: true });
    const params = { header: { "photo-token": location.hash.slice(1) } };
    const problem = await unwrap(api.PUT("/api/draft/phone-photo", { ...upload(file), params })).catch(
      (refusal: Refusal) => refusal.message,
    );
    setState({ sent: !problem, problem });
  };
  return (
    <Page title="Photograph the table">
      {state.sending ? (
        <Spinner text="Reading the photo…" />
      ) : (
        <Empty icon="camera" title="Hold the phone high">
          <p>Get the whole table and any anchor cards in, from as nearly above as you can. Don't zoom.</p>
          <FileButton kind="primary" icon="camera" accept="image/*" capture onFile={take}>
            {state.sent || state.problem ? "Take another" : "Take a photo"}
          </FileButton>
          <FileButton icon="upload" accept={PICTURES} onFile={take}>
            Choose a photo
          </FileButton>
        </Empty>
      )}
      <div role="status">
        {state.sent && <Notice tone="good">The laptop has it.</Notice>}
        {state.problem && <Notice tone="bad">{state.problem}</Notice>}
      </div>
    </Page>
  );
}
