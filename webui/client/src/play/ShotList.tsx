import { signal } from "@preact/signals";
import { api } from "../api";
import { length } from "../lengths";
import { Button, Notice, Switch, useBusy } from "../ui";
import type { Action, Session } from "./session";
import { CloseCall, Odds, prospect } from "./UnitPanel";

const FIRST = 5; // rows before the fold, which keeps the last result near
const unfolded = signal(false);

function ShotRow({ session, action }: { session: Session; action: Action }) {
  const { shot, unit } = action;
  const [fire, busy] = useBusy(() => session.declare(action));
  const range = typeof shot?.distance === "number" && length(shot.distance, session.centimetres);
  return (
    <button class="item target" aria-busy={busy} aria-disabled={busy || undefined} onClick={fire}>
      <span class="grow">
        <b>{session.card(unit)?.name}:</b> {action.label} <CloseCall shot={shot} />
        <small>{[range, shot && prospect(shot)].filter(Boolean).join(" · ")}</small>
      </span>
      {shot?.legal && <Odds shot={shot} />}
    </button>
  );
}

/** Every shot that this seat may take now. One tap declares it, and can be taken back until the dice are in. */
export function ShotList({ session }: { session: Session }) {
  const { shots } = session.view;
  if (!shots.length) return null;
  const seats = [...new Set(shots.map(({ by }) => by))];
  const rows = (listed: Action[]) =>
    listed.map((action) => (
      <ShotRow key={`${action.unit} ${action.key}`} session={session} action={action} />
    ));
  return (
    <section class="list shots" aria-label="Shots">
      <div class="row">
        <h3 class="caption grow">Shots, best first</h3>
        {seats.map((seat) => (
          <Switch
            label={seat === session.view.seat ? "My own dice" : `Own dice: ${session.venue.names[seat]}`}
            value={session.ownDice(seat)}
            onChange={(own) => session.useOwnDice(seat, own)}
          />
        ))}
      </div>
      {rows(shots.slice(0, FIRST))}
      {shots.length > FIRST && (
        <details open={unfolded.value} onToggle={(event) => (unfolded.value = event.currentTarget.open)}>
          <summary>More shots ({shots.length - FIRST})</summary>
          <div class="list">{rows(shots.slice(FIRST))}</div>
        </details>
      )}
    </section>
  );
}

/** Offered only where it saves a tap. */
export function FireEverything({ session }: { session: Session }) {
  const { shots, revision, stands } = session.view;
  const worth = shots.filter(
    ({ shot, unit }) => shot?.legal && shot.expected_hits && stands.some((stand) => stand.unit === unit),
  );
  if (new Set(worth.map(({ unit }) => unit)).size < 2) return null;
  const order = () =>
    session.change(
      api.POST("/api/games/{game}/fire-everything", { params: session.params, body: { revision } }),
    );
  return (
    <Button onClick={order}>
      Fire everything
      <small>
        At the best targets, with {worth.some(({ by }) => session.ownDice(by)) ? "your" : "the app's"} dice.
      </small>
    </Button>
  );
}

/** While an order to fire everything stands. */
export function Firing({ session }: { session: Session }) {
  const { firing, seat } = session.view;
  if (!firing.length) return null;
  const stop = () =>
    session.change(api.DELETE("/api/games/{game}/fire-everything", { params: session.params }));
  const who = firing.includes(seat) ? "" : `: ${firing.map((each) => session.venue.names[each]).join(", ")}`;
  return (
    <Notice>
      <div class="row">
        <span class="grow">Firing everything{who}</span>
        <Button onClick={stop}>Stop firing</Button>
      </div>
    </Notice>
  );
}
