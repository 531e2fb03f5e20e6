import type { ComponentChildren } from "preact";
import { useEffect } from "preact/hooks";
import { api, upload } from "../api";
import { listen } from "../sound/microphone";
import { SoundSign } from "../sound/SoundSign";
import { Button, Empty, Page, Spinner } from "../ui";
import type { Session } from "./session";

const LAPTOP = "the laptop"; // as a microphone

/** Shows its children once the game has arrived, and says so while the line is down or a microphone is on. */
export function Connected({ session, children }: { session: Session; children: () => ComponentChildren }) {
  const { reason, final } = session.trouble.value;
  const title = session.update.value?.view.title;
  useEffect(() => {
    if (title) document.title = `${title} · Vedette`;
  }, [title]);
  const venue = session.update.value?.venue;
  const listening = !final && venue?.laptop && venue.microphone === LAPTOP;
  useEffect(() => {
    if (!listening) return;
    return listen((query, samples) =>
      api.POST("/api/games/{game}/sound", {
        params: { path: { game: session.game }, query },
        ...upload(samples),
      }),
    );
  }, [listening]);
  if (final) {
    return (
      <Page title="Vedette">
        <Empty icon="warning" title="This game can't be shown">
          <p class="lines">{reason}</p>
          <Button onClick={() => location.reload()}>Try again</Button>
          {["127.0.0.1", "localhost"].includes(location.hostname) && (
            <Button href="/">Go to the home page</Button>
          )}
        </Empty>
      </Page>
    );
  }
  if (!session.update.value) return <Spinner text={reason || "Opening the game…"} />;
  return (
    <>
      {children()}
      {venue?.microphone && <SoundSign />}
      {reason && (
        <div class="offline" role="alert">
          <span class="spinner" />
          {reason}
        </div>
      )}
    </>
  );
}
