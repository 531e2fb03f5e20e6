import "./tv.css";
import { useEffect, useMemo, useState } from "preact/hooks";
import { useLocation, useRoute } from "preact-iso/router";
import { around, tableRegion } from "../table/geometry";
import { TableCanvas } from "../table/TableCanvas";
import { Standing } from "./Books";
import { Connected } from "./Connected";
import { Overlay } from "./Overlay";
import { PUBLIC, type Session, useSession } from "./session";
import { Captions, SpeechButton } from "./speech/Speech";
import { Story } from "./Story";
import { Broadcast } from "./story/Broadcast";
import { TvNow } from "./TvNow";
import { Clocks } from "./tools/Clocks";
import { verdictAddress } from "./disputes/VerdictDialog";

const DWELL = 20_000; // milliseconds on an action or a verdict before going back to the whole table

/** True for a while after `key` changes. */
function useRecent(key: unknown): boolean {
  const [old, setOld] = useState(key);
  useEffect(() => {
    const timer = setTimeout(() => setOld(key), DWELL);
    return () => clearTimeout(timer);
  }, [key]);
  return key !== old;
}

/** The table for people who only watch. `legend` is how much larger than on a laptop its names are. */
function Watched({ session, follow, legend }: { session: Session; follow: boolean; legend: number }) {
  const { view } = session;
  const region = tableRegion(view.size);
  const recent = useRecent(view.revision);
  const action = useMemo(() => (view.spotlight.length ? around(view.spotlight, 11) : null), [view.revision]);
  const disputed = useRecent(view.verdict?.id);
  return (
    <>
      <TableCanvas
        still
        label="The table"
        region={region}
        focus={follow && (recent || view.waiting) ? action : null}
        picture={view.has_picture ? session.picture.value : null}
        onScale={(pixel) => session.zoom(1 / pixel / legend, (region.right - region.left) / pixel)}
      >
        {() => <Overlay shapes={view.overlay} />}
      </TableCanvas>
      {disputed && view.verdict && (
        <img
          class="tv-verdict"
          src={verdictAddress(session.game, view.verdict, "card")}
          alt={`Verdict: ${view.verdict.value}. ${view.verdict.finding}`}
        />
      )}
    </>
  );
}

function Screen({ session }: { session: Session }) {
  const { summary, log } = session.view;
  return (
    <div class="tv">
      <Watched session={session} follow legend={Math.max(1, innerWidth / 1100)} />
      <Broadcast session={session} />
      <Captions session={session} />
      <div class="tv-speech">
        <SpeechButton session={session} />
      </div>
      <aside>
        <TvNow session={session} />
        <div class="tv-story">
          <Story lines={log.filter((line) => !line.minor || line.brief).slice(-6)} />
        </div>
        <Clocks session={session} />
        <Standing standing={summary.standing} />
      </aside>
    </div>
  );
}

export function Tv() {
  const session = useSession(useRoute().params.id!, PUBLIC);
  return <Connected session={session}>{() => <Screen session={session} />}</Connected>;
}

/** For a stream: the table with its picture or, given `?camera=1`, the overlay alone on that camera's frame. */
export function Obs() {
  const camera = Math.floor(Number(useLocation().query.camera)) || 0;
  const session = useSession(useRoute().params.id!, PUBLIC, camera > 0 ? camera - 1 : undefined);
  const update = session.update.value;
  useEffect(() => {
    document.documentElement.classList.toggle("see-through", camera > 0);
    return () => document.documentElement.classList.remove("see-through");
  }, [camera]);
  useEffect(
    () => void (camera > 0 && update && session.zoom(1200 / update.view.size[0], 0)),
    [camera, !update],
  );
  // A stream is better with nothing on it than with an error message.
  if (!update) return null;
  const { view, frame } = update;
  return (
    <div class="obs">
      {camera < 1 && <Watched session={session} follow={false} legend={Math.max(1, innerWidth / 1400)} />}
      {frame && (
        <svg viewBox={`0 ${-frame[1]} ${frame[0]} ${frame[1]}`}>
          <g transform="scale(1 -1)">
            <Overlay shapes={view.overlay} />
          </g>
        </svg>
      )}
      <Broadcast session={session} />
    </div>
  );
}
