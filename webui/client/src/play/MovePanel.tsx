import type { Wire } from "../api";
import { Button, Notice } from "../ui";
import type { Desk } from "./desk";
import { HandControls } from "./ToolPanels";
import type { Places } from "./stands";

/** Stands are being moved or put down: the rule's running check, and the ways to finish. */
export function MovePanel({ desk, prompt }: { desk: Desk; prompt: Wire["PutDown"] }) {
  const { session, hand } = desk;
  const { check, has_picture, stands } = session.view;
  const { path } = session.focus.value;
  const now = stands.filter((stand) => hand.asked.includes(stand.id));
  const watched = has_picture && (prompt.arrival || now.some((stand) => stand.state !== "hand"));
  const finish = async (answer?: Partial<Wire["Answer"]>) => {
    await hand.settled();
    await session.answer(answer);
  };
  const preview = (places: Places | null) => () => (desk.preview.value = places);
  const proposals = (
    <div class="actions">
      {prompt.proposals.map(({ label, places }) => (
        <div
          onPointerEnter={preview(places)}
          onPointerLeave={preview(null)}
          onFocusIn={preview(places)}
          onFocusOut={preview(null)}
        >
          <Button onClick={() => hand.settled().then(() => session.answer({ places }, []))}>{label}</Button>
        </div>
      ))}
    </div>
  );
  const tracing = desk.tool === "path";
  const how = !watched
    ? "Drag the stands on the map, or tap where they go. The knob turns them."
    : prompt.arrival
      ? "Put spare tagged stands down in the zone, or tap where the troops go."
      : "Move the miniatures, and the camera measures. You can also drag them here.";
  return (
    <>
      {check && (
        <div role="status">
          <Notice tone={check.close ? "warn" : check.ok ? "good" : "bad"}>
            <b>{check.text}</b> {check.close && "It is within the measuring error."}
          </Notice>
        </div>
      )}
      <div class="row even big">
        <Button kind="primary" icon="check" disabled={check?.ok === false} onClick={() => finish()}>
          Done
        </Button>
        {check?.ok === false && session.umpire && (now.some((stand) => stand.place) || !now.length) && (
          <Button onClick={() => finish({ allow: true })}>Allow anyway</Button>
        )}
      </div>
      <small>{tracing ? "Tap each bend of the way that they went, in order." : how}</small>
      {prompt.proposals.length > 0 && (
        <h3 class="caption">Or in one tap{watched && ", on the screen only"}</h3>
      )}
      {proposals}
      <div class="row">
        <HandControls desk={desk} />
        {prompt.stands.some((stand) => stand.place) && !prompt.forced && (
          <Button icon="path" pressed={tracing} onClick={() => desk.use(tracing ? null : "path")}>
            Trace the path
          </Button>
        )}
        {path.length > 0 && <Button onClick={() => session.pick()}>Clear the path</Button>}
      </div>
    </>
  );
}
