import { useState } from "preact/hooks";
import { api, type Wire } from "../../api";
import { Button } from "../../ui";
import type { ScreenState } from "../screenState";
import type { Session } from "../session";

type Formed = Wire["FormationView"];
type Change = Omit<Wire["FormationChange"], "unit">;

const SHAPES = { line: "Line", column: "Column", square: "Square" } as const;

export const form = (session: Session, unit: string, change: Change) =>
  session.change(
    api.POST("/api/games/{game}/formation", { params: session.params, body: { unit, ...change } }),
  );

/** A unit's formation, if this seat may change it. */
export function formationOf({ view }: Session, unit: string): Formed | undefined {
  const mine = view.stands.every((stand) => stand.unit !== unit || stand.movable);
  return mine ? view.formations.find((each) => each.unit === unit) : undefined;
}

/** The widths of blocks two and three ranks deep, and the present one. */
function grids({ stands: { length }, shape, files }: Formed): number[] {
  const widths = [Math.ceil(length / 2), Math.ceil(length / 3), shape === "grid" ? files : 0];
  return [...new Set(widths)].filter((width) => width > 1 && width < length - 1);
}

export function Shapes({ session, formed }: { session: Session; formed: Formed }) {
  const { unit, stands, shape, files } = formed;
  const named = (["line", "column", "square"] as const).slice(0, stands.length > 2 ? 3 : 2);
  return stands.length < 2 ? null : (
    <div class="row">
      {named.map((each) => (
        <Button pressed={shape === each} onClick={() => form(session, unit, { shape: each })}>
          {SHAPES[each]}
        </Button>
      ))}
      {grids(formed).map((width) => (
        <Button
          pressed={shape === "grid" && files === width}
          onClick={() => form(session, unit, { shape: "grid", files: width })}
        >
          {width} wide
        </Button>
      ))}
    </div>
  );
}

/** A stand by where it is, since players know no other name for it. */
function standName({ stands, shape, files }: Formed, index: number): string {
  const ends = { line: ["Left", "Right"], column: ["Front", "Rear"] }[shape as string];
  if (shape === "grid") return `Rank ${Math.floor(index / files) + 1}, stand ${(index % files) + 1}`;
  if (ends && (index === 0 || index === stands.length - 1)) return `${ends[index && 1]} stand`;
  return ends && stands.length === 3 ? "Middle stand" : `Stand ${index + 1}`;
}

function Stands({ ui, formed }: { ui: ScreenState; formed: Formed }) {
  const { session } = ui;
  const { unit, stands, labelled, detached } = formed;
  const place = (stand: string) => {
    ui.dragger.single.value = true;
    ui.placeByHand([stand]);
  };
  const [open, setOpen] = useState(false);
  return (
    <>
      {detached.map((stand, index) => (
        <div class="item row">
          <b class="grow">Detached stand{detached.length > 1 && ` ${index + 1}`}</b>
          <Button icon="move" onClick={() => place(stand)}>
            Place
          </Button>
          <Button onClick={() => form(session, unit, { rejoin: stand })}>Rejoin</Button>
        </div>
      ))}
      {stands.length > 1 && (
        <details open={open} onToggle={(event) => setOpen(event.currentTarget.open)}>
          <summary>Detach a stand, or move the label</summary>
          <div class="list">
            {stands.map((stand, index) => (
              <div class="item row" role="group" aria-label={standName(formed, index)}>
                <span class="grow">{standName(formed, index)}</span>
                <Button
                  pressed={labelled.includes(stand)}
                  onClick={() => form(session, unit, { label: stand })}
                >
                  Label
                </Button>
                <Button onClick={async () => (await form(session, unit, { detach: stand })) && place(stand)}>
                  Detach
                </Button>
              </div>
            ))}
          </div>
        </details>
      )}
    </>
  );
}

export function Formation({ ui, unit }: { ui: ScreenState; unit: string }) {
  const formed = formationOf(ui.session, unit);
  if (!formed || formed.stands.length + formed.detached.length < 2) return null;
  const labelled = formed.labelled.length > 0 || !!formed.label_to;
  return (
    <section class="stack" aria-label="Formation">
      <h3 class="caption">{labelled ? "It stands in" : "Draw it up in"}</h3>
      <Shapes session={ui.session} formed={formed} />
      {formed.label_at && <small>Its label goes behind {formed.label_at}.</small>}
      {labelled && <Stands ui={ui} formed={formed} />}
    </section>
  );
}

/** While labelled units are being put down, for when the outlines have the wrong shape. */
export function AskedShapes({ ui: { session }, prompt }: { ui: ScreenState; prompt: Wire["PutDown"] }) {
  const units = [...new Set(prompt.stands.map((stand) => stand.unit))];
  const formed = units.flatMap((unit) => formationOf(session, unit) ?? []);
  const [only, ...more] = formed.filter((each) => each.labelled.length && each.stands.length > 1);
  return only && !more.length ? (
    <section class="stack" aria-label="Formation">
      <h3 class="caption">It stands in</h3>
      <Shapes session={session} formed={only} />
      {only.label_at && <small>Its label goes behind {only.label_at}.</small>}
    </section>
  ) : null;
}
