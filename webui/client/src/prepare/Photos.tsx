import { signal } from "@preact/signals";
import { useState } from "preact/hooks";
import { api, attempt, type Refusal, unwrap, upload, useLoad } from "../api";
import { Button, Dialog, Empty, FileButton, Loading, Notice, Page, SelectField, Spinner } from "../ui";
import { type Draft, send } from "./draft";

const PICTURES = "image/*,.heic";

/** True from the moment that a photo is chosen until it has been read. */
export const sendingPhoto = signal(false);

export function PhotoButtons({ draft }: { draft: Draft }) {
  const [asked, setAsked] = useState<number>();
  const choose = async (file: File) => {
    sendingPhoto.value = true;
    await send(() => api.PUT("/api/draft/photo", upload(file)));
    sendingPhoto.value = false;
  };
  return (
    <div class="row">
      <Button kind={draft.photo ? "plain" : "primary"} icon="phone" onClick={() => setAsked(draft.revision)}>
        From a phone
      </Button>
      <FileButton icon="upload" accept={PICTURES} onFile={choose}>
        {sendingPhoto.value ? "Reading…" : draft.photo ? "New photo" : "Choose a photo"}
      </FileButton>
      {/* The photo's arrival changes the draft, which closes this. */}
      {asked === draft.revision && <PhoneDialog onClose={() => setAsked(undefined)} />}
    </div>
  );
}

function PhoneDialog({ onClose }: { onClose: () => void }) {
  const links = useLoad(() => api.POST("/api/draft/photo-link"));
  const [url, setUrl] = useState("");
  const shut = async () => (await attempt(api.DELETE("/api/draft/photo-link")), onClose());
  return (
    <Dialog
      title="A photo from a phone"
      onClose={onClose}
      actions={<Button onClick={shut}>Cancel this code</Button>}
    >
      <Loading of={links}>
        {(list) => {
          const link = list.find((each) => each.url === url) ?? list[0]!;
          return (
            <>
              <p>Put the phone on the same Wi-Fi as this laptop, and scan this. No internet is needed.</p>
              <a class="photo-code" href={link.url} target="_blank">
                <img src={link.qr} alt="The QR code for sending a photo" />
              </a>
              {list.length > 1 && (
                <SelectField
                  label="If it doesn't open, try another network"
                  options={list.map((each) => [each.url, new URL(each.url).host])}
                  value={link.url}
                  onChange={setUrl}
                />
              )}
            </>
          );
        }}
      </Loading>
    </Dialog>
  );
}

/** What a phone gets from the QR code. */
export function PhoneCamera() {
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
          <p>Get the whole table and all its anchor cards in, from as nearly above as you can. Don't zoom.</p>
          <FileButton kind="primary" icon="camera" accept={PICTURES} onFile={take}>
            {state.sent || state.problem ? "Take another" : "Take a photo"}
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
