import type { Point } from "../table/geometry";
import { CanvasText } from "../table/TableCanvas";
import { type Draft, type Stand, unitLabel } from "./draft";
import { meanOf, type Placed, sizeOf, StandShape } from "./TableMap";

export const centreOf = (stands: Placed[]) => meanOf(stands.map((each) => each.at));

/** Every unit's stands with its name, as far as names fit without covering each other. */
export function Troops(props: {
  draft: Draft;
  placed: Placed[];
  pixel: number;
  chosen?: (stand: Stand) => boolean;
}) {
  const { draft, placed, pixel, chosen = () => false } = props;
  const units = draft.setup.units
    .map((unit) => ({
      unit,
      stands: placed.filter((each) => unit.stands.some(({ id }) => id === each.stand.id)),
    }))
    .filter(({ stands }) => stands.length > 0);
  const labels: { text: string; at: Point; half: number }[] = [];
  const rank = ({ stands }: (typeof units)[number]) => +stands.some((each) => chosen(each.stand));
  for (const { unit, stands } of [...units].sort((a, b) => rank(b) - rank(a))) {
    const top = Math.max(...stands.map((each) => each.at[1] + Math.min(...sizeOf(each.stand)) / 2));
    const text = unitLabel(unit);
    const [at, half]: [Point, number] = [[centreOf(stands)[0], top + 11 * pixel], text.length * 3.8 * pixel];
    const clear = (other: (typeof labels)[number]) =>
      Math.abs(other.at[0] - at[0]) > other.half + half || Math.abs(other.at[1] - at[1]) > 14 * pixel;
    if (labels.every(clear)) labels.push({ text, at, half });
  }
  return (
    <>
      {units.map(({ unit, stands }) =>
        stands.map((each) => (
          <StandShape placed={each} colour={draft.side_colours[unit.side]} chosen={chosen(each.stand)} />
        )),
      )}
      {labels.map(({ text, at }) => (
        <CanvasText at={at} pixel={pixel}>
          {text}
        </CanvasText>
      ))}
    </>
  );
}
