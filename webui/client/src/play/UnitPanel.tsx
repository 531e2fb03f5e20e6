import { useState } from "preact/hooks";
import type { Wire } from "../api";
import { reading } from "../lengths";
import { Badge, Button, Notice, useBusy } from "../ui";
import { Counters, Figures, SideMark } from "./Books";
import type { ScreenState } from "./screenState";
import { Formation } from "./formations/Formation";
import { EditBooks } from "./EditBooks";
import { type Action, type Session, UMPIRE } from "./session";
import { Provenance } from "./Story";
import { keepsBooksOf } from "./tools/tray";
import { UnitTools } from "./tools/UnitTools";

const FEW_ACTIONS = 4; // any more would push the targets off a phone's screen

const mayDeclare = ({ view }: Session, action: Action) => view.seat === UMPIRE || view.seat === action.by;

function commonest(reasons: string[]): string | undefined {
  const count = (reason: string) => reasons.filter((other) => other === reason).length;
  return [...new Set(reasons)].sort((a, b) => count(b) - count(a))[0];
}

function range(session: Session, { distance, error }: Wire["Shot"]): string {
  if (distance === null || distance === undefined) return "";
  return reading(distance, error, session.centimetres);
}

/** An action as one button, with a line of explanation. */
export function ActionButton({
  session,
  action,
  primary,
}: {
  session: Session;
  action: Action;
  primary?: boolean;
}) {
  return (
    <Button
      kind={primary ? "primary" : "plain"}
      disabled={!mayDeclare(session, action)}
      onClick={() => session.declare(action)}
    >
      {action.label}
      {action.detail && <small>{action.detail}</small>}
    </Button>
  );
}

function Allow({ session, action }: { session: Session; action: Action }) {
  return session.umpire && !action.impossible ? (
    <Button label={`Allow anyway: ${action.label}`} onClick={() => session.declare(action)}>
      Allow anyway
    </Button>
  ) : null;
}

/** Actions that the rules forbid just now, each with its reasons. */
export function Forbidden({ session, actions }: { session: Session; actions: Action[] }) {
  return actions.length ? (
    <details>
      <summary>Not allowed now ({actions.length})</summary>
      <div class="list">
        {actions.map((action) => (
          <div class="item row">
            <div class="grow">
              <b>{action.label}</b>
              <p class="muted">{action.reasons.join(" ")}</p>
            </div>
            <Allow session={session} action={action} />
          </div>
        ))}
      </div>
    </details>
  ) : null;
}

/** The figure that shots are ranked by: their losses, where saves and the like make those differ from their hits. */
export function Odds({ shot }: { shot: Wire["Shot"] }) {
  const [hits, losses] = [shot.expected_hits.toFixed(1), shot.expected_losses.toFixed(1)];
  return (
    <span class="odds">
      <b>{losses}</b>
      <small>{losses === hits ? "hits" : "losses"}</small>
    </span>
  );
}

/** A close call may be declared even where it measures as illegal, and must not pass for a good shot. */
export function CloseCall({ shot }: { shot?: Wire["Shot"] | null }) {
  if (!shot?.close_call) return null;
  return shot.legal ? (
    <Badge tone="warn">Close call</Badge>
  ) : (
    <Badge tone="bad">Close call: measures as no shot</Badge>
  );
}

/** Its odds, or why it has none. */
export const prospect = (shot: Wire["Shot"]) => (shot.legal === false ? shot.reasons.join(" ") : shot.odds);

function Target({ session, action }: { session: Session; action: Action }) {
  const { shot, reasons } = action;
  // With real dice, declaring rolls nothing and can be taken back, so there is nothing to confirm.
  const atOnce = shot?.legal && !reasons.length && mayDeclare(session, action) && session.ownDice(action.by);
  const [choose, busy] = useBusy(() =>
    atOnce ? session.declare(action) : session.pick({ unit: session.focus.value.unit, action: action.key }),
  );
  return (
    <button class="item target" aria-busy={busy} aria-disabled={busy || undefined} onClick={choose}>
      <span class="grow">
        <b>{action.label}</b> <CloseCall shot={shot} />
        <small>
          {reasons.join(" ") ||
            (shot ? [range(session, shot), prospect(shot)].filter(Boolean).join(" · ") : action.detail)}
        </small>
      </span>
      {shot?.legal && <Odds shot={shot} />}
    </button>
  );
}

function Aimed({ session, action }: { session: Session; action: Action }) {
  const { shot, reasons } = action;
  const target = session.card(action.target);
  const own = session.ownDice(action.by);
  const withOwnDice = async () => {
    await session.useOwnDice(action.by);
    await session.declare(action);
  };
  const others = session.view.unit_actions.filter(
    (other) => other.target === action.target && other !== action,
  );
  return (
    <>
      <div class="row">
        <Button
          kind="quiet"
          icon="back"
          label="Back to the unit"
          onClick={() => session.pick({ unit: session.focus.value.unit })}
        />
        <div class="grow">
          <small>{session.card(session.focus.value.unit)?.name}</small>
          <h2>{action.label}</h2>
        </div>
        {shot?.legal && (
          <span class="odds">
            <b>{shot.expected_hits.toFixed(1)}</b>
            <small>hits expected</small>
          </span>
        )}
      </div>
      <p>
        {[...new Set([shot && range(session, shot), action.detail || shot?.odds])]
          .filter(Boolean)
          .join(" · ")}
      </p>
      {reasons.length > 0 && <Notice tone="bad">{reasons.join(" ")}</Notice>}
      {shot?.close_call && (
        <Notice tone="warn">
          {shot.legal || reasons.length
            ? "A close call: the measuring error could change this shot."
            : `A close call that measures as no shot. ${prospect(shot)}`}
        </Notice>
      )}
      {reasons.length > 0 ? (
        <Allow session={session} action={action} />
      ) : !mayDeclare(session, action) ? null : action.intent?.does === "fire" ? (
        <div class="row even big">
          <Button kind={own ? "plain" : "primary"} icon="dice" onClick={() => session.declare(action, true)}>
            Roll
          </Button>
          {!session.view.settings.app_dice.includes(action.by) && (
            <Button kind={own ? "primary" : "plain"} onClick={withOwnDice}>
              Use my own dice
            </Button>
          )}
        </div>
      ) : (
        <Button kind="primary" onClick={() => session.declare(action)}>
          {action.label}
        </Button>
      )}
      <div class="tags">{shot && <Provenance {...shot} />}</div>
      {target && <Figures card={target} />}
      <div class="list">
        {others.map((other) => (
          <Target session={session} action={other} />
        ))}
      </div>
    </>
  );
}

export function UnitPanel({ ui, card }: { ui: ScreenState; card: Wire["UnitCard"] }) {
  const { session } = ui;
  const { view } = session;
  const [editing, setEditing] = useState(false);
  const actions = view.unit_actions.filter((action) => session.current || action.unit === card.id);
  const chosen = actions.find((action) => action.key === session.focus.value.action);
  if (chosen) return <Aimed session={session} action={chosen} />;
  const [aimed, plain] = [
    actions.filter((action) => action.target),
    actions.filter((action) => !action.target),
  ];
  const open = (action: Action) => !action.reasons.length;
  const [near, far] = [
    aimed.filter((a) => open(a) || a.shot?.legal),
    aimed.filter((a) => !open(a) && !a.shot?.legal),
  ];
  const stands = view.stands.filter((stand) => stand.unit === card.id);
  const unseen = stands.filter((stand) => !stand.place && stand.movable);
  const barred = !actions.some(open) && commonest(actions.flatMap((action) => action.reasons));
  const targets = (listed: Action[]) => listed.map((action) => <Target session={session} action={action} />);
  const buttons = (
    <div class="actions">
      {plain.filter(open).map((action) => (
        <ActionButton session={session} action={action} />
      ))}
    </div>
  );
  const targetsFirst = plain.filter(open).length > FEW_ACTIONS;
  return (
    <>
      <div class="row">
        <div class="grow">
          <h2>
            <SideMark view={view} side={card.side} /> {card.name}
          </h2>
          <small>
            {[card.type, card.lost ? "off the table" : card.acted && "has acted"].filter(Boolean).join(" · ")}
          </small>
        </div>
        {session.umpire && !view.waiting && card.counters.length + card.figures.length > 0 && (
          <Button kind="quiet" icon="edit" label="Edit the books" onClick={() => setEditing(true)} />
        )}
        <Button kind="quiet" icon="close" label="Close the unit" onClick={() => session.pick()} />
      </div>
      <Figures card={card} />
      <Counters
        card={view.tools?.free && keepsBooksOf(session, card.side) ? { ...card, counters: [] } : card}
      />
      {barred && <Notice>{barred}</Notice>}
      {unseen.length > 0 && (
        <Button icon="move" onClick={() => ui.placeByHand(unseen.map((stand) => stand.id))}>
          Place its unseen stands
        </Button>
      )}
      {!targetsFirst && buttons}
      {near.length > 0 && (
        <section class="list" aria-label="Targets">
          <h3 class="caption">Targets</h3>
          {targets(near)}
        </section>
      )}
      {targetsFirst && buttons}
      {far.length > 0 && (
        <details>
          <summary>
            {near.length ? "Ruled out, and why" : "No targets now. See why"} ({far.length})
          </summary>
          <div class="list">{targets(far)}</div>
        </details>
      )}
      <UnitTools ui={ui} card={card} />
      <Formation ui={ui} unit={card.id} />
      <Forbidden session={session} actions={plain.filter((action) => !open(action))} />
      {editing && <EditBooks session={session} card={card} onClose={() => setEditing(false)} />}
    </>
  );
}
