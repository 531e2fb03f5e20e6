import type { ComponentChildren } from "preact";
import { useEffect, useState } from "preact/hooks";
import { useLocation } from "preact-iso/router";
import { Button } from "../ui";
import { soloSeat } from "./Computer";
import { PUBLIC, type Session, UMPIRE } from "./session";

export const sharedAddress = (session: Session, seat = PUBLIC) =>
  `/game/${session.game}?${new URLSearchParams({ seat, shared: "1" })}`;

/** Where no secret shows. Alone against the computer, a player has nobody to pass the screen to. */
export function coveredAddress(session: Session) {
  const seat = soloSeat(session.view);
  return seat ? `/game/${session.game}?${new URLSearchParams({ seat })}` : sharedAddress(session);
}

/** The laptop is often the screen that everyone sees, so it shows no secret until it is told whose it is. */
export function SecretsCovered({ session, children }: { session: Session; children: ComponentChildren }) {
  const { query, route } = useLocation();
  const { view, venue } = session;
  const covered = view.secrets && venue.laptop && !query.seat && (!venue.demo || !!soloSeat(view));
  useEffect(() => {
    if (covered) route(coveredAddress(session), true);
  }, [covered]);
  return covered ? null : <>{children}</>;
}

/** On a screen that is passed round, shows a seat's secrets only while that seat has it. */
export function HandOver({ session }: { session: Session }) {
  const { query, route } = useLocation();
  const { view, venue } = session;
  const wanted = view.waiting ? [view.prompt?.by ?? UMPIRE] : view.summary.to_act;
  const sit = (seat?: string) => route(sharedAddress(session, seat), true);
  const shared = !!query.shared && venue.held === UMPIRE;
  const finished = shared && !wanted.includes(view.seat);
  // Only a change in who is wanted covers the screen, so that anyone can still look at their own.
  const [revision] = useState(view.revision);
  useEffect(() => {
    if (finished && view.seat !== PUBLIC && view.revision !== revision) sit();
  }, [view.revision]);
  if (!shared) return null;
  if (view.seat !== PUBLIC) {
    return (
      <Button icon="eye" onClick={() => sit()}>
        Hide my secrets
      </Button>
    );
  }
  return (
    <section class="prompt stack" aria-label="Hand over">
      <p class="muted">Secrets are hidden. Who has the screen?</p>
      <div class="row">
        {Object.entries(venue.names)
          .filter(([seat]) => seat !== PUBLIC && !view.settings.computer[seat])
          .map(([seat, name]) => (
            <Button kind={wanted.includes(seat) ? "primary" : "plain"} onClick={() => sit(seat)}>
              {name}
            </Button>
          ))}
      </div>
      <Button kind="quiet" onClick={() => route(`/game/${session.game}?seat=${UMPIRE}`, true)}>
        Only the umpire can see it
      </Button>
    </section>
  );
}
