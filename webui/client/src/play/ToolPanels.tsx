import { useState } from "preact/hooks";
import { typed, unitName } from "../lengths";
import { Button, NumberField, TextField } from "../ui";
import type { Desk } from "./desk";
import { PUBLIC } from "./session";

function Heading({ desk, title }: { desk: Desk; title: string }) {
  return (
    <div class="row">
      <h2 class="grow">{title}</h2>
      {(!desk.session.venue.measuring || desk.tool !== "measure") && (
        <Button kind="quiet" icon="close" label="Back to the game" onClick={() => desk.use(null)} />
      )}
    </div>
  );
}

export function TapePanel({ desk }: { desk: Desk }) {
  const { session } = desk;
  const [limit, setLimit] = useState<number | null>(null);
  const [from, ends] = [desk.from.value, session.focus.value.tape];
  const [value, ...details] = ends && session.current ? session.view.tape : [];
  const name = (end: unknown) => (typeof end === "string" && session.card(end)?.name) || "the point";
  const disputing = desk.tool === "dispute";
  return (
    <>
      <Heading desk={desk} title={disputing ? "Settle a dispute" : "Measure"} />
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
              <NumberField
                label="Limit, if any"
                unit={unitName(session.centimetres)}
                min={0.1}
                max={1000}
                value={limit}
                onChange={setLimit}
                onFault={() => setLimit(null)}
              />
              <Button
                icon="flag"
                onClick={() => desk.dispute(...ends, limit && typed(limit, session.centimetres))}
              >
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

export function HandControls({ desk: { hand } }: { desk: Desk }) {
  const none = !Object.keys(hand.places).length;
  const toggle = () => {
    hand.single.value = !hand.single.value;
    hand.take([]);
  };
  return (
    <>
      <Button icon="left" label="Turn left" disabled={none} onClick={() => hand.turn(-15)} />
      <Button icon="right" label="Turn right" disabled={none} onClick={() => hand.turn(15)} />
      {hand.asked.length !== 1 && (
        <Button pressed={hand.single.value} onClick={toggle}>
          One stand
        </Button>
      )}
    </>
  );
}

export function HandPanel({ desk }: { desk: Desk }) {
  const { session, hand } = desk;
  const { view } = session;
  const [note, setNote] = useState("");
  const name = session.card(hand.held[0]?.unit)?.name;
  const correct = async () => {
    await hand.settled();
    if (await session.acceptPlaces(note)) desk.use(null);
  };
  return (
    <>
      <Heading desk={desk} title="Place by hand" />
      <p class="question">
        {name ? `Drag ${name}, or tap where it goes.` : "Drag a unit, or tap it and then its place."}
      </p>
      <div class="row">
        <HandControls desk={desk} />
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
