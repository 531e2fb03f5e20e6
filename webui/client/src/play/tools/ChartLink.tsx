import { Button } from "../../ui";
import type { Session } from "../session";

/** Leads to one of the club's charts, on the laptop, which alone can change them. */
export function ChartLink({ session, chart, label }: { session: Session; chart: string; label: string }) {
  return session.umpire && session.venue.laptop ? (
    <Button kind="quiet" icon="edit" href={`/game/${session.game}/change/rules?chart=${chart}`}>
      {label}
    </Button>
  ) : null;
}
