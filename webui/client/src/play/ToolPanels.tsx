import { useState } from "preact/hooks";
import { Button, TextField } from "../ui";
import type { ScreenState, Thing } from "./screenState";
import type { Session } from "./session";

export function Heading({ ui, title }: { ui: ScreenState; title: string }) {
  return (
    <div class="row">
      <h2 class="grow">{title}</h2>
      {(!ui.session.venue.measuring || ui.tool !== "measure") && (
        <Button kind="quiet" icon="close" label="Back to the game" onClick={() => ui.use(null)} />
      )}
    </div>
  );
}

export const endName = (session: Session, end: Thing | null) =>
  (typeof end === "string" && session.card(end)?.name) || "the point";

export function HandControls({ ui: { dragger } }: { ui: ScreenState }) {
  const none = !Object.keys(dragger.places).length;
  const toggle = () => {
    dragger.single.value = !dragger.single.value;
    dragger.take([]);
  };
  return (
    <>
      <Button icon="left" label="Turn left" disabled={none} onClick={() => dragger.turn(-15)} />
      <Button icon="right" label="Turn right" disabled={none} onClick={() => dragger.turn(15)} />
      {dragger.asked.length !== 1 && (
        <Button pressed={dragger.single.value} onClick={toggle}>
          One stand
        </Button>
      )}
    </>
  );
}

export function HandPanel({ ui }: { ui: ScreenState }) {
  const { session, dragger } = ui;
  const { view } = session;
  const [note, setNote] = useState("");
  const name = session.card(dragger.held[0]?.unit)?.name;
  const correct = () => ui.finish(dragger.settled().then(() => session.acceptPlaces(note)));
  return (
    <>
      <Heading ui={ui} title="Place by hand" />
      <p class="question">
        {name ? `Drag ${name}, or tap where it goes.` : "Drag a unit, or tap it and then its place."}
      </p>
      <div class="row">
        <HandControls ui={ui} />
      </div>
      {view.has_picture && (
        <p class="muted">A tagged stand goes back to the camera when it is next seen to move.</p>
      )}
      {session.umpire && !view.waiting && view.strays.length > 0 && (
        <section class="prompt stack">
          <TextField label="Note for the log" value={note} maxLength={300} onChange={setNote} />
          <Button kind="primary" onClick={correct}>
            Make these places the true ones
          </Button>
        </section>
      )}
    </>
  );
}
