import { useState } from "preact/hooks";
import type { Wire } from "../api";
import { Button } from "../ui";
import { Figures, SideMark, Standing } from "./Books";
import { ComputerPanel, computerIsPlaying } from "./Computer";
import { CloseCalls } from "./disputes/CloseCalls";
import { DisputePanel } from "./disputes/DisputePanel";
import type { ScreenState } from "./screenState";
import { Films } from "./menu/Films";
import { Moves } from "./Moves";
import { LabelNotices } from "./formations/LabelNotices";
import { Notices, OutOfPlace } from "./Notices";
import { PromptPanel } from "./PromptPanel";
import { SecretCards } from "./SecretCards";
import { PUBLIC, type Session } from "./session";
import { FireEverything, Firing, ShotList } from "./ShotList";
import { Story } from "./Story";
import { TapePanel } from "./TapePanel";
import { HandPanel } from "./ToolPanels";
import { ActionButton, Forbidden, UnitPanel } from "./UnitPanel";

const ROLLED = ["order", "fire", "melee", "morale", "loss"]; // topics of the log
const SMALL_PHONE = "(max-width: 900px) and (max-height: 740px) and (orientation: portrait)";

function Latest({ session: { latest, view } }: { session: Session }) {
  const shownApart = ({ call, time }: Wire["Told"]) =>
    view.seat !== PUBLIC && view.challenges.some((line) => line.call === call && line.time === time);
  const [lines, hurt] = [
    latest
      .lines(view)
      .filter((line) => !shownApart(line))
      .slice(-12),
    latest.hurt(view),
  ];
  return lines.length ? (
    <section class="latest stack" aria-label="Just now" aria-live="polite">
      {/* Under an open question there is room for only a line or two. */}
      <h3 class="caption">Just now{view.waiting && lines.length > 1 && ", latest first"}</h3>
      <Story lines={view.waiting ? lines.reverse() : lines} />
      {hurt.map((card) => (
        <div>
          <small>{card.name}</small>
          <Figures card={card} />
        </div>
      ))}
    </section>
  ) : null;
}

/** What the dice just did. The full account is below the shots, and on a phone out of sight. */
function Outcome({ session }: { session: Session }) {
  const { latest, view } = session;
  // A bare "Stall." for one of the computer's units would read as the player's own.
  const computers = ({ topic, units }: Wire["Told"]) => {
    const card = topic === "order" ? session.card(units[0]) : undefined;
    return !!card && !!view.settings.computer[card.seat || card.side];
  };
  const said = latest
    .lines(view)
    .filter((line) => line.brief && ROLLED.includes(line.topic) && !computers(line))
    .slice(-3)
    .map(({ brief }) => brief)
    .join(" ");
  return said ? <p class={view.shots.length ? "outcome" : "outcome upright-only"}>{said}</p> : null;
}

function FilmsButton({ session }: { session: Session }) {
  const [open, setOpen] = useState(false);
  return (
    <>
      <Button icon="film" onClick={() => setOpen(true)}>
        Film and report
      </Button>
      {open && <Films session={session} onClose={() => setOpen(false)} />}
    </>
  );
}

/** Nothing is open or tapped: what to do next. */
function Next({ ui }: { ui: ScreenState }) {
  const { session } = ui;
  const { view, venue } = session;
  const open = view.actions.filter((action) => !action.reasons.length);
  const side = view.seats.find((seat) => seat.key === view.seat)?.side;
  const ready = view.summary.units
    .filter((card) => card.ready && (session.umpire || card.side === side))
    .sort((a, b) => Number(b.seat === view.seat) - Number(a.seat === view.seat));
  const idle =
    !!side &&
    !ready.length &&
    view.summary.units.some((card) => card.ready) &&
    !open.some((action) => action.by === view.seat);
  if (view.result) {
    return (
      <>
        <section class="prompt yours stack" aria-label="Result">
          <h2>{view.result.title}</h2>
          <p>{view.result.text}</p>
          <Standing standing={view.summary.standing} />
          <Button icon="play" href={`/game/${session.game}/replay${location.search}`}>
            Replay the game
          </Button>
          <FilmsButton session={session} />
        </section>
        <Latest session={session} />
      </>
    );
  }
  const shotsFirst = view.shots.length > 0 && matchMedia(SMALL_PHONE).matches;
  const next = <p class="question">{idle ? "Waiting for the other side." : view.summary.hint}</p>;
  const units = ready.length > 0 && (
    <section class="ready" aria-label="Still to act">
      {ready.map((card) => (
        <Button onClick={() => ui.select(card.id)}>
          <SideMark view={view} side={card.side} /> {card.name}
        </Button>
      ))}
    </section>
  );
  return (
    <>
      <Outcome session={session} />
      {venue.hint ? <p class="prompt yours question">{venue.hint}</p> : !shotsFirst && next}
      {!view.turn && !view.has_picture && <small>Drag a unit to deploy it. Its knob turns it.</small>}

      {!shotsFirst && units}
      <div class={shotsFirst ? "actions terse" : "actions"}>
        <FireEverything session={session} />
        {open.map((action, index) => (
          <ActionButton session={session} action={action} primary={!index && !ready.length} />
        ))}
      </div>
      <ShotList session={session} />
      {shotsFirst && !venue.hint && next}
      {shotsFirst && units}
      <Latest session={session} />
    </>
  );
}

export function PlayPanel({ ui }: { ui: ScreenState }) {
  const { session, tool } = ui;
  const { view, venue } = session;
  const busy = !!view.waiting || computerIsPlaying(view);
  const card = session.card(session.focus.value.unit);
  if (tool === "measure" || tool === "dispute" || tool === "hand") {
    return (
      <>
        {tool === "hand" ? (
          <HandPanel ui={ui} />
        ) : tool === "dispute" ? (
          <DisputePanel ui={ui} />
        ) : (
          <TapePanel ui={ui} />
        )}
        <Moves session={session} />
        <LabelNotices ui={ui} />
        <OutOfPlace session={session} />
        <Notices ui={ui} />
      </>
    );
  }
  return (
    <>
      <SecretCards session={session} />
      {/* A demo answers the move in its clip by itself, and its hint should not blink meanwhile. */}
      {busy && !card && venue.demo && venue.hint && <p class="question">{venue.hint}</p>}
      <Moves session={session} />
      <Firing session={session} />
      <ComputerPanel session={session} />
      {view.waiting && !computerIsPlaying(view) && <PromptPanel ui={ui} />}
      <LabelNotices ui={ui} />
      {!card && <OutOfPlace session={session} />}
      {!card && <CloseCalls session={session} />}
      {card ? (
        <UnitPanel key={card.id} ui={ui} card={card} />
      ) : busy ? (
        <Latest session={session} />
      ) : (
        <Next ui={ui} />
      )}
      {!card && <Notices ui={ui} />}
      {!card && (
        <Forbidden session={session} actions={view.actions.filter((action) => action.reasons.length)} />
      )}
    </>
  );
}
