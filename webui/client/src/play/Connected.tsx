import type { ComponentChildren } from "preact";
import { useEffect } from "preact/hooks";
import { Button, Empty, Page, Spinner } from "../ui";
import type { Session } from "./session";

/** Shows its children once the game has arrived, and says so while the line is down. */
export function Connected({ session, children }: { session: Session; children: () => ComponentChildren }) {
  const { reason, final } = session.trouble.value;
  const title = session.update.value?.view.title;
  useEffect(() => {
    if (title) document.title = `${title} · Vedette`;
  }, [title]);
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
      {reason && (
        <div class="offline" role="alert">
          <span class="spinner" />
          {reason}
        </div>
      )}
    </>
  );
}
