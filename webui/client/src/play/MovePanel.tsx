import type { Wire } from "../api";
import { Button, Notice } from "../ui";
import type { Desk } from "./desk";
import { HandControls } from "./ToolPanels";
import type { Place, Places } from "./stands";

const alike = (a: Place, b?: Place | null) => !!b && Math.hypot(a.x - b.x, a.y - b.y) < 0.1;

/** Stands are being moved or put down: the rule's running check, and the ways to finish. */
export function MovePanel({ desk, prompt }: { desk: Desk; prompt: Wire["PutDown"] }) {
  const { session, hand } = desk;
  const { check, has_picture, stands } = session.view;
  const { path } = session.focus.value;
  const now = stands.filter((stand) => hand.asked.includes(stand.id));
  const watched = has_picture && (prompt.arrival || now.some((stand) => stand.state !== "hand"));
  const starts = new Map(prompt.stands.map(({ id, place }) => [id, place]));
  // Until something has been moved or put down, a failed check is nobody's fault.
  const unbegun =
    check?.ok === false &&
    now.length > 0 &&
    !path.length &&
    now.every(({ id, place }) => !place || alike(place, starts.get(id)));
  const measuring = Object.keys(hand.draft.value).length > 0;
  const finish = async (answer?: Partial<Wire["Answer"]>) => {
    await hand.settled();
    await session.answer(answer);
  };
  const preview = (places: Places | null) => () => (desk.preview.value = places);
  const proposals = (
    <div class="actions">
      {prompt.proposals.map(({ label, places }, index) => (
        <div
          onPointerEnter={preview(places)}
          onPointerLeave={preview(null)}
          onFocusIn={preview(places)}
          onFocusOut={preview(null)}
        >
          <Button
            kind={unbegun && !watched && !index ? "primary" : "plain"}
            onClick={() => hand.settled().then(() => session.answer({ places }, []))}
          >
            {label}
          </Button>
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
        <div role="status" class="check" aria-busy={measuring}>
          <Notice tone={unbegun || measuring ? "plain" : check.close ? "warn" : check.ok ? "good" : "bad"}>
            <b>{check.text}</b> {check.close && "It is within the measuring error."}
          </Notice>
        </div>
      )}
      <div class="row even big">
        <Button
          kind={unbegun ? "plain" : "primary"}
          icon="check"
          disabled={check?.ok === false}
          onClick={() => finish()}
        >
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
        {path.length > 0 && (
          <Button
            icon="erase"
            label="Take back the last bend"
            onClick={() => session.pick({ path: path.slice(0, -1) })}
          />
        )}
      </div>
    </>
  );
}
