import { useState } from "preact/hooks";
import { unitName } from "../lengths";
import { Button, LengthField, TextField } from "../ui";
import type { ScreenState } from "./screenState";
import { PUBLIC } from "./session";

function Heading({ ui, title }: { ui: ScreenState; title: string }) {
  return (
    <div class="row">
      <h2 class="grow">{title}</h2>
      {(!ui.session.venue.measuring || ui.tool !== "measure") && (
        <Button kind="quiet" icon="close" label="Back to the game" onClick={() => ui.use(null)} />
      )}
    </div>
  );
}

export function TapePanel({ ui }: { ui: ScreenState }) {
  const { session } = ui;
  const [limit, setLimit] = useState<number | null>(null);
  const [from, ends] = [ui.from.value, session.focus.value.tape];
  const [value, ...details] = ends && session.current ? session.view.tape : [];
  const name = (end: unknown) => (typeof end === "string" && session.card(end)?.name) || "the point";
  const disputing = ui.tool === "dispute";
  return (
    <>
      <Heading ui={ui} title={disputing ? "Settle a dispute" : "Measure"} />
      {ends && value ? (
        <section class="prompt stack" aria-label="Reading">
          <h3 class="caption">
            {ends.some((end) => typeof end === "string")
              ? `From ${name(ends[0])} to ${name(ends[1])}`
              : "Point to point"}
          </h3>
          <p class={details.length ? "reading" : undefined}>{value}</p>
          <p>{details.join(" ")}</p>
          {details.length > 0 && session.view.seat !== PUBLIC && (
            <div class="row ends">
              <LengthField
                label="Limit, if any"
                unit={unitName(session.centimetres)}
                min={0.1}
                max={1000}
                value={limit}
                onChange={setLimit}
                onBlank={() => setLimit(null)}
              />
              <Button icon="flag" usesFields onClick={() => ui.dispute(...ends, limit)}>
                Get a verdict
              </Button>
            </div>
          )}
        </section>
      ) : null}
      <p class={value ? "muted" : "question"}>
        {from ? `From ${name(from)}. Now tap the other end.` : "Tap any two units or points."}
      </p>
      {disputing && <p class="muted">The verdict goes to every screen, and into the log.</p>}
    </>
  );
}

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
  const correct = async () => {
    await dragger.settled();
    if (await session.acceptPlaces(note)) ui.use(null);
  };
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
