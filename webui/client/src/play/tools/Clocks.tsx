import { useEffect, useMemo, useState } from "preact/hooks";
import { api, type Wire } from "../../api";
import { Button, NumberField } from "../../ui";
import { SideMark } from "../Books";
import { PUBLIC, type Session } from "../session";

const inUse = ({ allowed, used }: Wire["Times"]) => allowed > 0 || Object.keys(used).length > 0;

const run = (session: Session, side: string | null) =>
  session.change(api.POST("/api/games/{game}/clocks", { params: session.params, body: { side } }));

/** Such as "4:05" or "1:04:05". */
function face(seconds: number): string {
  const whole = Math.floor(Math.abs(seconds));
  const [hours, minutes] = [Math.floor(whole / 3600), Math.floor(whole / 60) % 60];
  const two = (part: number) => String(part).padStart(2, "0");
  return `${seconds <= -1 ? "−" : ""}${hours ? `${hours}:${two(minutes)}` : minutes}:${two(whole % 60)}`;
}

/** Each side's time used. A running clock goes on from when its view came, by this device's own timer. */
function useSecondsUsed(clocks?: Wire["Times"]) {
  const came = useMemo(() => performance.now(), [clocks]);
  const [, setTick] = useState(0);
  useEffect(() => {
    if (!clocks?.running) return;
    const timer = setInterval(() => setTick(performance.now()), 250);
    return () => clearInterval(timer);
  }, [clocks?.running]);
  return (side: string) =>
    (clocks?.used[side] ?? 0) + (clocks?.running === side ? (performance.now() - came) / 1000 : 0);
}

/** As at chess, a tap on the running clock passes to the next side. A tap on another starts that one. */
export function Clocks({ session, always }: { session: Session; always?: boolean }) {
  const { view } = session;
  const clocks = view.tools?.clocks;
  const used = useSecondsUsed(clocks);
  if (!clocks || !(always || inUse(clocks))) return null;
  const sides = Object.keys(view.tools!.box.score);
  return (
    <div class="clocks" role="group" aria-label="Clocks">
      {sides.map((side, index) => {
        const [running, name] = [clocks.running === side, view.sides[side]?.name ?? side];
        const seconds = clocks.allowed ? clocks.allowed - used(side) : used(side);
        return (
          <Button
            kind={seconds < 0 ? "danger" : "plain"}
            label={`Clock of ${name}`}
            pressed={running}
            disabled={view.seat === PUBLIC || !!view.result}
            onClick={() => run(session, running ? sides[(index + 1) % sides.length]! : side)}
          >
            <small>
              <SideMark view={view} side={side} /> {seconds < 0 ? "Out of time" : name}
            </small>
            <time>{face(seconds)}</time>
          </Button>
        );
      })}
      {clocks.running && view.seat !== PUBLIC && (
        <Button icon="pause" label="Stop the clocks" onClick={() => run(session, null)} />
      )}
    </div>
  );
}

export function ClocksPanel({ session }: { session: Session }) {
  const { clocks, free } = session.view.tools!;
  const [minutes, setMinutes] = useState<number | null>(clocks.allowed / 60 || null);
  const set = (minutes: number, reset: boolean) =>
    session.change(api.PUT("/api/games/{game}/clocks", { params: session.params, body: { minutes, reset } }));
  return (
    <>
      <Clocks session={session} always />
      <p class="muted">
        Tap a side to start its clock.{" "}
        {free ? "Tap it again to pass to the next." : "It then follows the turn."}
      </p>
      {session.umpire && (
        <div class="row ends">
          <NumberField
            label="Minutes each"
            min={0}
            max={6000}
            value={minutes}
            onChange={setMinutes}
            onBlank={() => setMinutes(null)}
          />
          <Button usesFields onClick={() => set(minutes ?? 0, false)}>
            Set
          </Button>
        </div>
      )}
      {session.umpire && inUse(clocks) && (
        <details>
          <summary>Start again</summary>
          <Button kind="danger" onClick={() => set(0, true)}>
            Clear the clocks
          </Button>
        </details>
      )}
    </>
  );
}
