import { useState } from "preact/hooks";
import { distance, type Point } from "../table/geometry";
import type { Drag } from "../table/gestures";
import { CanvasText } from "../table/TableCanvas";
import { Badge, Button, Empty, Notice, Switch } from "../ui";
import {
  type Draft,
  edit,
  isTagged,
  sideName,
  type CameraReport,
  type Stand,
  stepAddress,
  unitLabel,
  useCameraReport,
} from "./draft";
import { Swatch } from "./inputs";
import { PhotoButtons } from "./Photos";
import {
  type Placed,
  placeOf,
  CameraNotices,
  sizeOf,
  StandShape,
  TableMap,
  tidy,
  PictureAndPanel,
} from "./TableMap";
import { centreOf, Troops } from "./Troops";
import { counted } from "./units";

const TURN = 15; // degrees

const shifted = (stands: Placed[], from: Point, to: Point): Placed[] =>
  stands.map((each) => ({ ...each, at: [each.at[0] + to[0] - from[0], each.at[1] + to[1] - from[1]] }));

/** Turned clockwise about their centre. */
function wheeled(stands: Placed[], degrees: number): Placed[] {
  const [[cx, cy], angle] = [centreOf(stands), (degrees * Math.PI) / 180];
  const [sin, cos] = [Math.sin(angle), Math.cos(angle)];
  return stands.map(({ at: [x, y], facing, ...rest }) => ({
    ...rest,
    at: [cx + (x - cx) * cos + (y - cy) * sin, cy - (x - cx) * sin + (y - cy) * cos],
    facing: (facing + degrees + 360) % 360,
  }));
}

export function DeployStep({ draft }: { draft: Draft }) {
  const { report, refusal } = useCameraReport(draft);
  const [picked, setPicked] = useState<number[]>([]);
  const [sent] = useState(() => new Set<number>()); // tags whose unit is named, until the answer comes
  const [chosen, setChosen] = useState<string[]>([]);
  const [single, setSingle] = useState(false);
  const [held, setHeld] = useState<Placed[]>([]);
  const { units, spares } = draft.setup;
  const watched = draft.seen_by !== "map";
  const unknown = report?.unknown ?? [];
  const everyStand = [...units.flatMap((unit) => unit.stands), ...spares];
  const placed = everyStand
    .map((stand) => held.find((each) => each.stand.id === stand.id) ?? placeOf(draft, report, stand))
    .filter((each) => !!each)
    // A stand that waits for its tag has no true place, and would hide the tags that are sought.
    .filter(
      (each) =>
        !(
          watched &&
          unknown.length > 0 &&
          (each.by === "guide" || draft.unbound.includes(each.stand.id)) &&
          !chosen.includes(each.stand.id)
        ),
    );
  const movable = (ids: string[]) =>
    placed.filter((each) => each.by === "hand" && ids.includes(each.stand.id));
  const unitOf = (stand: Stand) => units.find((unit) => unit.stands.includes(stand));
  const tagOf = (stand: Stand) => (stand.tags[0] ?? unitOf(stand)?.stands.flatMap(({ tags }) => tags)[0])?.id;
  const withFellows = (stand: Stand) =>
    (single ? [stand] : (unitOf(stand)?.stands ?? [])).map(({ id }) => id);

  const put = async (stands: Placed[]) => {
    setHeld(stands);
    await edit({
      do: "place",
      stands: stands.map(({ stand, at, facing }) => ({ stand: stand.id, at: tidy(at), facing })),
    });
    setHeld((now) => (now === stands ? [] : now));
  };
  const under = (point: Point, pixel: number) =>
    [
      ...unknown.map(({ tag, x, y, size }) => ({
        tag,
        gap: distance([x, y], point),
        reach: size,
        on: undefined,
      })),
      ...placed
        .filter((on) => on.by !== "guide")
        .map((on) => ({
          tag: on.by === "camera" ? tagOf(on.stand) : undefined,
          gap: distance(on.at, point),
          reach: Math.max(...sizeOf(on.stand)) / 2,
          on,
        })),
    ]
      .filter(({ gap, reach }) => gap <= Math.max(reach, 20 * pixel))
      .sort((a, b) => a.gap - b.gap)[0];
  const tap = (point: Point, pixel: number) => {
    const [hit, moving] = [under(point, pixel), movable(chosen)];
    if (hit?.tag !== undefined) {
      setPicked(picked.includes(hit.tag) ? picked.filter((tag) => tag !== hit.tag) : [...picked, hit.tag]);
    } else if (hit?.on) return setChosen(chosen.includes(hit.on.stand.id) ? [] : withFellows(hit.on.stand));
    else if (moving.length) return put(shifted(moving, centreOf(moving), point));
    setChosen([]);
  };
  const grab = (from: Point, pixel: number): Drag | null => {
    const on = under(from, pixel)?.on;
    if (on?.by !== "hand") return null;
    const moving = movable(withFellows(on.stand));
    setChosen(withFellows(on.stand));
    return {
      move: (to) => setHeld(shifted(moving, from, to)),
      drop: (to) => put(shifted(moving, from, to)),
      cancel: () => setHeld([]),
    };
  };
  const bind = async (unit: string | null, tags: number[]) => {
    for (const tag of tags) sent.add(tag);
    const bound = await edit({ do: "bind", unit, tags: tags.slice(0, 100) });
    for (const tag of tags) sent.delete(tag);
    if (bound) setPicked((now) => now.filter((tag) => !tags.includes(tag)));
    return bound;
  };
  const tapName = async (unit: string | null, stands: Stand[]) => {
    const waiting = stands.filter((stand) => stand.tags.length && !report?.fixes[stand.id]);
    const tags = picked.length ? picked : waiting.length ? unknown.map(({ tag }) => tag) : [];
    const ids = stands.map(({ id }) => id);
    if (tags.length) {
      const unsent = tags.filter((tag) => !sent.has(tag));
      if (!unsent.length || (await bind(unit, unsent))) return setChosen([]);
    } else if (unit && stands.some((stand) => !stand.at && !(watched && isTagged(draft, stand)))) {
      await edit({ do: "deploy", unit });
    }
    setChosen(chosen.includes(ids[0]!) ? [] : ids);
  };

  const lit = (stand: Stand) =>
    chosen.includes(stand.id) || (!draft.unbound.includes(stand.id) && picked.includes(tagOf(stand) ?? -1));
  const picture = (
    <TableMap draft={draft} report={report} onTap={tap} onGrab={grab}>
      {(pixel) => (
        <>
          {placed
            .filter((each) => spares.includes(each.stand))
            .map((each) => (
              <StandShape placed={each} colour="grey" chosen={lit(each.stand)} />
            ))}
          <Troops draft={draft} placed={placed} pixel={pixel} chosen={lit} />
          {unknown.map(({ tag, x, y, size }) => (
            <g class={picked.includes(tag) ? "stray chosen" : "stray"} data-tag={tag}>
              <circle cx={x} cy={y} r={Math.max(size * 0.8, 6 * pixel)} />
              {(size > 7 * pixel || picked.includes(tag)) && (
                <CanvasText at={[x, y]} pixel={pixel}>
                  {tag}
                </CanvasText>
              )}
            </g>
          ))}
        </>
      )}
    </TableMap>
  );
  const row = (unit: string | null, name: string, stands: Stand[], colour?: string) => (
    <button
      key={unit}
      type="button"
      class="pick"
      aria-pressed={chosen.includes(stands[0]!.id)}
      onClick={() => tapName(unit, stands)}
    >
      <Swatch colour={colour} />
      <span class="grow">{name}</span>
      <Found draft={draft} report={report} stands={stands} />
    </button>
  );
  const moving = movable(chosen);
  return (
    <PictureAndPanel picture={picture}>
      {units.length === 0 ? (
        <Empty icon="flag" title="There are no units">
          <Button href={stepAddress("forces")}>Add some</Button>
        </Empty>
      ) : (
        <div class="pinned stack" aria-live="polite">
          {moving.length > 0 ? (
            <div class="row">
              <span class="grow">Drag it, or tap where it goes.</span>
              <Button icon="left" label="Turn left" onClick={() => void put(wheeled(moving, -TURN))} />
              <Button icon="right" label="Turn right" onClick={() => void put(wheeled(moving, TURN))} />
              <Button icon="check" label="Leave it there" onClick={() => setChosen([])} />
            </div>
          ) : picked.length > 0 ? (
            <Notice tone="good">{counted(picked.length, "tag")} picked. Tap the name of their unit.</Notice>
          ) : unknown.length > 0 ? (
            <Notice tone="warn">
              {counted(unknown.length, "new tag")} in view. Tap the unit's name. If several units are down,
              first tap one unit's tags on the picture.
            </Notice>
          ) : (
            <p>
              {watched
                ? "Put the units on the table. Each outline should appear right on its stand."
                : "Drag each unit to where it starts."}
            </p>
          )}
        </div>
      )}
      <CameraNotices draft={draft} report={report} refusal={refusal} />
      {draft.seen_by === "photos" && <PhotoButtons draft={draft} />}
      {Object.entries(draft.side_colours).map(([side, colour]) => {
        const own = units.filter((unit) => unit.side === side);
        return (
          own.length > 0 && (
            <div class="picks">
              <h3>{sideName(draft, side)}</h3>
              {own.map((unit) => row(unit.id, unitLabel(unit), unit.stands, colour))}
            </div>
          )
        );
      })}
      {watched && spares.length > 0 && row(null, "Spares", spares, "grey")}
      {placed.some((each) => each.by === "hand") && (
        <Switch label="Move single stands" value={single} onChange={(on) => (setSingle(on), setChosen([]))} />
      )}
      {watched && everyStand.some((stand) => stand.tags.length > 0) && (
        <Switch
          label="My figures carry other tags"
          hint="Forgets the numbers that Vedette gave out. Put each unit down, and tap its name."
          value={draft.unbound.length > 0}
          onChange={(unbound) => edit({ do: "unbind", unbound })}
        />
      )}
    </PictureAndPanel>
  );
}

function Found({ draft, report, stands }: { draft: Draft; report?: CameraReport; stands: Stand[] }) {
  const tagged = draft.seen_by === "map" ? [] : stands.filter((stand) => stand.tags.length > 0);
  const seen = tagged.filter((stand) => report?.fixes[stand.id]).length;
  if (tagged.length === 0) {
    if (stands.some((stand) => !stand.at)) return <Badge tone="warn">tap to place</Badge>;
    return draft.seen_by === "map" ? null : <Badge>by hand</Badge>;
  }
  if (seen === 0 && tagged.every((stand) => !isTagged(draft, stand)))
    return <Badge tone="warn">needs tags</Badge>;
  return <Badge tone={seen === tagged.length ? "good" : "plain"}>{`${seen} of ${tagged.length} seen`}</Badge>;
}
