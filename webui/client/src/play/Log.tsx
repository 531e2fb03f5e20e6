import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { api, useLoad } from "../api";
import { Button, Notice } from "../ui";
import { CiteRules } from "./citing";
import type { Session } from "./session";
import { Story } from "./Story";

/** The Log tab. The view brings its latest lines, and the rest are fetched when asked for. */
export function Log({ session }: { session: Session }) {
  const { view } = session;
  const [whole, setWhole] = useState(false);
  return (
    <>
      <Button icon="play" href={`/game/${session.game}/replay${location.search}`}>
        Replay from the start
      </Button>
      <CiteRules />
      {view.earlier_log && !whole && (
        <Button icon="book" onClick={() => setWhole(true)}>
          Show earlier lines
        </Button>
      )}
      {whole ? <WholeLog session={session} /> : <Story lines={view.log} />}
    </>
  );
}

function WholeLog({ session }: { session: Session }) {
  const { view } = session;
  const { data, refusal } = useLoad(
    () => api.GET("/api/games/{game}/log", { params: session.params }),
    [view.revision, view.verdict?.id, view.settings.units],
  );
  const holder = useRef<HTMLDivElement>(null);
  // The reader stays at the line that was the first, with the earlier ones above it.
  useLayoutEffect(() => {
    if (!data) return;
    holder
      .current!.querySelectorAll(".told")
      [data.length - view.log.length]?.scrollIntoView({ block: "center" });
  }, [!data]);
  return (
    <div ref={holder}>
      {refusal && <Notice tone="bad">{refusal.message}</Notice>}
      <Story lines={data ?? view.log} />
    </div>
  );
}
