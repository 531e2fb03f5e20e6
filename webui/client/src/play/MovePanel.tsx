import type { Wire } from "../api";
import { Button } from "../ui";
import type { ScreenState } from "./screenState";
import { AskedShapes } from "./formations/Formation";
import { RunningCheck } from "./RunningCheck";
import { HandControls } from "./ToolPanels";
import type { Place, Places } from "./stands";

const alike = (a: Place, b?: Place | null) => !!b && Math.hypot(a.x - b.x, a.y - b.y) < 0.1;

function howTo({ tool, dragger }: ScreenState, { arrival }: Wire["PutDown"], watched: boolean): string {
  if (tool === "path") return "Tap each bend of the way that they went, in order.";
  if (dragger.lifting)
    return watched
      ? "Take the miniatures off the table, and the camera checks."
      : "Drag the stands that are lost well away from their unit.";
  if (!watched) return "Drag the stands on the map, or tap where they go. The knob turns them.";
  return arrival
    ? "Put spare tagged stands down in the zone, or tap where the troops go."
    : "Move the miniatures, and the camera measures. You can also drag them here.";
}

/** Stands are being moved or put down: the rule's running check, and the ways to finish. */
export function MovePanel({ ui, prompt }: { ui: ScreenState; prompt: Wire["PutDown"] }) {
  const { session, dragger } = ui;
  const { check, has_picture, stands } = session.view;
  const { path } = session.focus.value;
  const now = stands.filter((stand) => dragger.asked.includes(stand.id));
  const reachable = has_picture && !session.venue.demo; // nobody can move a demo's miniatures
  const watched = reachable && (prompt.arrival || now.some((stand) => stand.state !== "hand"));
  const starts = new Map(prompt.stands.map(({ id, place }) => [id, place]));
  const unmoved =
    now.length > 0 && !path.length && now.every(({ id, place }) => !place || alike(place, starts.get(id)));
  // Standing still may be legal, but a tap on Done would then throw the computer's move away.
  const forComputer = session.view.computer?.state === "hands";
  const owed =
    forComputer &&
    unmoved &&
    !prompt.arrival &&
    Object.entries(prompt.proposals[0]?.places ?? {}).some(([id, place]) => !alike(place, starts.get(id)));
  const unbegun = owed || (unmoved && check?.ok === false);
  const measuring = Object.keys(dragger.draft.value).length > 0;
  const finish = async (answer?: Partial<Wire["Answer"]>) => {
    await dragger.settled();
    await session.answer(answer);
  };
  const preview = (places: Places | null) => () => (ui.preview.value = dragger.lifting ? null : places);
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
            onClick={() => dragger.settled().then(() => session.answer({ places }, []))}
          >
            {label}
          </Button>
        </div>
      ))}
    </div>
  );
  const tracing = ui.tool === "path";
  // With no miniatures to move, a move that the rules dictate is best made in one tap.
  const dictated = prompt.forced && !watched && prompt.proposals.length > 0;
  return (
    <>
      {dictated && proposals}
      {dictated && <h3 class="caption">Or by hand</h3>}
      {(!dictated || !unbegun || session.umpire) && (
        <>
          {check && <RunningCheck check={check} stale={measuring} unbegun={unbegun} />}
          <div class="row even big">
            <Button
              kind={unbegun ? "plain" : "primary"}
              icon="check"
              disabled={owed || check?.ok === false}
              onClick={() => finish()}
            >
              Done
            </Button>
            {check?.ok === false && session.umpire && (now.some((stand) => stand.place) || !now.length) && (
              <Button onClick={() => finish({ allow: true })}>Allow anyway</Button>
            )}
          </div>
        </>
      )}
      <small>
        {howTo(ui, prompt, watched)}
        {(session.view.settings.follow_moves || forComputer) &&
          watched &&
          " It goes on by itself once they are right."}
      </small>
      {watched && !dragger.lifting && <AskedShapes ui={ui} prompt={prompt} />}
      {!dictated && prompt.proposals.length > 0 && (
        <>
          <h3 class="caption">Or in one tap{watched && ", on the screen only"}</h3>
          {proposals}
        </>
      )}
      <div class="row">
        {!dragger.lifting && <HandControls ui={ui} />}
        {prompt.stands.some((stand) => stand.place) && !prompt.forced && (
          <Button icon="path" pressed={tracing} onClick={() => ui.use(tracing ? null : "path")}>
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
