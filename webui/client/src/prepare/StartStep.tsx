import { Button, Notice } from "../ui";
import { type Draft, isTagged, sideName, unitLabel, useCameraReport } from "./draft";
import { LibraryButton } from "./Library";
import { Opponent } from "./Opponent";
import { hasUnsavedChart } from "./RulesStep";
import { placeOf, CameraNotices, TableMap, PictureAndPanel } from "./TableMap";
import { TAPE_SLACK, tapeDifference } from "./TapeStep";
import { Troops } from "./Troops";
import { counted, measured, stated, worded } from "./units";
import { unsaved } from "./unsaved";

export function StartStep({ draft }: { draft: Draft }) {
  const { report, refusal } = useCameraReport(draft);
  const { units, table, terrain } = draft.setup;
  const watched = draft.seen_by !== "map";
  const placed = units.flatMap((unit) => unit.stands.flatMap((stand) => placeOf(draft, report, stand) ?? []));
  const unitsWith = (test: (stand: (typeof units)[number]["stands"][number]) => boolean) =>
    units
      .filter((unit) => unit.stands.some(test))
      .map(unitLabel)
      .join(", ");
  const unseen =
    report?.picture &&
    !report.busy &&
    unitsWith((stand) => isTagged(draft, stand) && !report.fixes[stand.id]);
  const unbound = watched && unitsWith((stand) => draft.unbound.includes(stand.id));
  const difference = watched ? Math.abs(tapeDifference(draft) ?? 0) : 0;
  const picture = (
    <TableMap draft={draft} report={report} still>
      {(pixel) => (
        <Troops draft={draft} placed={placed.filter((each) => each.by !== "guide")} pixel={pixel} />
      )}
    </TableMap>
  );
  return (
    <PictureAndPanel picture={picture}>
      <h2>{draft.title}</h2>
      <p class="muted">
        {table.size.map(stated).join(" by ")}, with {counted(terrain.length, "piece")} of terrain.{" "}
        {Object.keys(draft.side_colours).map(
          (side) =>
            `${sideName(draft, side)}: ${counted(units.filter((unit) => unit.side === side).length, "unit")}. `,
        )}
      </p>
      {draft.faults.map((fault) => (
        <Notice tone="bad">{worded(fault)}</Notice>
      ))}
      {[...draft.doubted_sizes, ...draft.cautions, ...(report?.misplaced ?? [])].map((caution) => (
        <Notice tone="warn">{worded(caution)}</Notice>
      ))}
      {hasUnsavedChart(draft) && (
        <Notice tone="warn">
          A chart has numbers that are not saved. Mend or discard them under <a href="/set-up/rules">Rules</a>
          .
        </Notice>
      )}
      {!!unsaved(draft, "tracing")[0] && (
        <Notice tone="warn">
          A piece is only half traced. Finish or cancel it under <a href="/set-up/terrain">Terrain</a>.
        </Notice>
      )}
      <CameraNotices draft={draft} report={report} refusal={refusal} />
      {difference > TAPE_SLACK && (
        <Notice tone="warn">The tape check was out by {measured(difference, 2)}.</Notice>
      )}
      {unseen && <Notice>Not all seen yet: {unseen}. They can be put down once the game is open.</Notice>}
      {unbound && (
        <Notice tone="warn">These have stands with no tag, which you will move by hand: {unbound}.</Notice>
      )}
      <Opponent draft={draft} />
      <h3>For other nights</h3>
      <div class="row">
        <LibraryButton draft={draft} shelf="tables" />
        <Button icon="download" href="/api/draft/set-up.toml" download>
          Save as a file
        </Button>
      </div>
    </PictureAndPanel>
  );
}
