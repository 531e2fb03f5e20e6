import { type Point, tableRegion } from "../table/geometry";
import { Magnifier } from "../table/Magnifier";
import { Button } from "../ui";
import { byFinger } from "../table/gestures";
import type { ScreenState } from "./screenState";
import { PUBLIC, type Session } from "./session";
import { endName, Heading } from "./ToolPanels";

const SLID = 3; // screen pixels by which a point may be out once it has been set under the magnifier

interface MagnifierProps {
  session: Session;
  label: string;
  at: Point;
  onMove?: (to: Point, slop: number) => void;
}

/** Nothing, on the drawn map. */
export function TableMagnifier({ session, label, at, onMove }: MagnifierProps) {
  const picture = session.view.has_picture && session.picture.value;
  const sharper = ([x, y]: Point, span: number) =>
    `/api/games/${session.game}/magnified?x=${x}&y=${y}&span=${span}&of=${picture && picture.slice(-8)}`;
  return picture ? (
    <Magnifier
      label={label}
      at={at}
      span={byFinger() ? 5 : 3}
      picture={picture}
      region={tableRegion(session.view.size)}
      sharper={sharper}
      onMove={onMove && ((to, pixel) => onMove(to, SLID * pixel))}
    >
      {onMove && label}
    </Magnifier>
  ) : null;
}

export function TapePanel({ ui }: { ui: ScreenState }) {
  const { session } = ui;
  const [from, ends] = [ui.from.value, session.focus.value.tape];
  const [value, ...details] = ends && session.current ? session.view.tape : [];
  const magnifiers = (ends ?? [from]).map(
    (end, index) =>
      Array.isArray(end) && (
        <TableMagnifier
          session={session}
          label={index ? "To" : "From"}
          at={end}
          onMove={(to, slop) => ui.moveEnd(index, to, slop)}
        />
      ),
  );
  const magnified = session.view.has_picture && magnifiers.some(Boolean);
  const bare = session.view.has_picture && session.view.stands.length === 0;
  return (
    <>
      <Heading ui={ui} title="Measure" />
      {ends && (
        <section class="prompt stack" aria-label="Reading">
          {ends.some((end) => typeof end === "string") && (
            <h3 class="caption">
              From {endName(session, ends[0])} to {endName(session, ends[1])}
            </h3>
          )}
          <p class={details.length || !value ? "reading" : undefined}>{value ?? "…"}</p>
          {magnified && <div class="magnifiers">{magnifiers}</div>}
          {magnified && <small>Drag each picture until its cross is on the base's edge.</small>}
          {!bare && <p>{details.join(" ")}</p>}
          {details.length > 0 && session.view.seat !== PUBLIC && (
            <Button icon="flag" onClick={() => ui.use("dispute")}>
              Get a verdict
            </Button>
          )}
        </section>
      )}
      <p class={ends ? "muted" : "question"}>
        {from
          ? `From ${endName(session, from)}. Now tap the other end.`
          : bare
            ? "Tap the edges of two bases."
            : "Tap any two units or points."}
      </p>
      {!ends && magnified && <div class="magnifiers">{magnifiers}</div>}
      {session.venue.measuring && session.venue.laptop && session.umpire && (
        <section class="stack" aria-label="Add to the game">
          <h3 class="caption">Add, whenever you like</h3>
          <div class="row">
            {Object.entries({ forces: "Units", terrain: "Terrain", rules: "Rules" }).map(([step, name]) => (
              <Button icon="plus" href={`/game/${session.game}/change/${step}`}>
                {name}
              </Button>
            ))}
          </div>
        </section>
      )}
    </>
  );
}
