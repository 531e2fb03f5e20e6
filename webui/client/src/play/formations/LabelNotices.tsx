import type { Wire } from "../../api";
import { Button, Notice } from "../../ui";
import type { ScreenState } from "../screenState";
import { form, formationOf, Shapes } from "./Formation";

/** A stand with no tag, whose formation puts it on bare ground. It may only be somewhere else in its unit. */
export const isOutlineOnly = ({ state, place }: Wire["StandView"]) => state === "gone" && !!place?.inferred;

/** Labels that are to be moved, and outlines that the picture contradicts. */
export function LabelNotices({ ui: { session, dragger } }: { ui: ScreenState }) {
  const { stands, formations } = session.view;
  return (
    <>
      {formations.map(({ unit, label_to, label_at, labelled }) => {
        const [name, mine] = [session.card(unit)?.name, formationOf(session, unit)];
        if (label_to)
          return (
            <Notice tone="warn">
              <p>
                Put the label of {name} behind {label_at}.
              </p>
              {mine && <Button onClick={() => form(session, unit, { label: label_to })}>It is there</Button>}
            </Notice>
          );
        const own = stands.filter((stand) => stand.unit === unit && !dragger.asked.includes(stand.id));
        const inView = own.some((stand) => labelled.includes(stand.id) && stand.state === "seen");
        return mine && inView && own.some(isOutlineOnly) ? (
          <Notice tone="warn">
            <p>Part of the outline of {name} is on bare ground. How does it stand?</p>
            <Shapes session={session} formed={mine} />
          </Notice>
        ) : null;
      })}
    </>
  );
}
