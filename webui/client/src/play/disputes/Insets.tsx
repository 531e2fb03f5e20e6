import { useRef, useState } from "preact/hooks";
import type { Wire } from "../../api";
import { length } from "../../lengths";
import { pathOf, type Point } from "../../table/geometry";
import { Button } from "../../ui";

type Verdict = Wire["Verdict"];
type Inset = Wire["Inset"];

const FURTHEST = 0.5; // inches that an end may be dragged
const NUDGE = 0.01;
const MAGNIFIED = 0.6; // the share of an inset that the magnifier shows

export const capital = (text: string) => text.charAt(0).toUpperCase() + text.slice(1);
const shiftOf = (verdict: Verdict, index: number) => verdict.evidence.dragged[index] ?? 0;
const along = ([x, y]: Point, { inward }: Inset, shift: number): Point =>
  inward ? [x + inward[0] * shift, y + inward[1] * shift] : [x, y];

export const insetsOf = (verdict: Verdict) => verdict.reading?.insets.filter(({ picture }) => picture) ?? [];

interface Props {
  game: string;
  verdict: Verdict;
  index: number;
}

/** The camera's pixels, with thin lines over them and no label. `shift` is where the end is being held. */
function Pixels({ game, verdict, index, shift, share = 1 }: Props & { shift?: number; share?: number }) {
  const inset = verdict.reading!.insets[index]!;
  // The picture outlives the verdict's number, so it is not fetched again after each drag.
  const address = useRef({ picture: inset.picture, id: verdict.id });
  if (address.current.picture !== inset.picture) address.current = { picture: inset.picture, id: verdict.id };
  const [[x, y], whole, side] = [inset.point, inset.across, inset.across * share];
  const [settled, held] = [shiftOf(verdict, index), shift ?? shiftOf(verdict, index)];
  const tip = inset.first ? 0 : verdict.line.length - 1;
  const line = verdict.line.map((point, at) => (at === tip ? along(point, inset, held - settled) : point));
  const outline = inset.outline.map((point) => along(point, inset, held));
  const [endX, endY] = along(inset.point, inset, held);
  return (
    <svg class="inset" viewBox={`${x - side / 2} ${-y - side / 2} ${side} ${side}`} aria-hidden>
      <image
        href={`/api/games/${game}/disputes/${address.current.id}/insets/${index}`}
        {...{ x: x - whole / 2, y: -y - whole / 2, width: whole, height: whole }}
      />
      <g transform="scale(1 -1)">
        <path class="base" d={pathOf([outline], true)} />
        <path class="under" d={pathOf([...verdict.guides, line], false)} />
        <path class="limit" d={pathOf(verdict.guides, false)} />
        <path class="tape" d={pathOf([line], false)} />
        <circle class="tape" cx={endX} cy={endY} r={side / 16} />
      </g>
    </svg>
  );
}

export function Insets({ onOpen, ...props }: Omit<Props, "index"> & { onOpen?: (index: number) => void }) {
  return (
    <div class="insets">
      {props.verdict.reading?.insets.map((inset, index) => {
        const name = capital(inset.name) + (inset.close_up ? ", close-up" : "");
        return (
          inset.picture && (
            <figure>
              {onOpen && inset.inward ? (
                <button
                  type="button"
                  aria-label={`Move the end at ${inset.name}`}
                  onClick={() => onOpen(index)}
                >
                  <Pixels {...props} index={index} />
                </button>
              ) : (
                <Pixels {...props} index={index} />
              )}
              <figcaption>{name}</figcaption>
            </figure>
          )
        );
      })}
    </div>
  );
}

/** One end, enlarged. It slides along the line by as much as a finger moves, so the finger need not cover it. */
export function Magnifier({
  centimetres,
  onShift,
  ...props
}: Props & { centimetres: boolean; onShift: (inches: number) => Promise<unknown> }) {
  const { verdict, index } = props;
  const inset = verdict.reading!.insets[index]!;
  const [held, setHeld] = useState<number | null>(null);
  const grab = useRef<{ x: number; y: number; shift: number } | null>(null);
  const shift = held ?? shiftOf(verdict, index);
  const bounded = (inches: number) => Math.max(-FURTHEST, Math.min(FURTHEST, Number(inches.toFixed(3))));
  const send = async (inches: number) => {
    setHeld(inches);
    await onShift(inches);
    setHeld((now) => (now === inches && !grab.current ? null : now));
  };
  const reached = (event: PointerEvent) => {
    const inch = (event.currentTarget as Element).clientWidth / (inset.across * MAGNIFIED);
    const [{ x, y, shift }, [east, north]] = [grab.current!, inset.inward!];
    return bounded(shift + ((event.clientX - x) * east - (event.clientY - y) * north) / inch);
  };
  const release = (event: PointerEvent) => {
    if (!grab.current) return;
    const [from, to] = [grab.current.shift, reached(event)];
    grab.current = null;
    if (to !== from) void send(to);
  };
  const step = length(NUDGE, centimetres, 2);
  return (
    <section class="magnified-end stack" aria-label="Magnifier">
      <div
        class="magnified"
        onPointerDown={(event) => {
          event.currentTarget.setPointerCapture(event.pointerId);
          grab.current = { x: event.clientX, y: event.clientY, shift };
        }}
        onPointerMove={(event) => grab.current && setHeld(reached(event))}
        onPointerUp={release}
        onPointerCancel={() => ((grab.current = null), setHeld(null))}
      >
        <Pixels {...props} shift={shift} share={MAGNIFIED} />
      </div>
      <small>Drag until the blue line lies where the base of {inset.name} meets the table.</small>
      <div class="row even">
        <Button icon="minus" label={`Shorter by ${step}`} onClick={() => void send(bounded(shift + NUDGE))} />
        <Button icon="plus" label={`Longer by ${step}`} onClick={() => void send(bounded(shift - NUDGE))} />
        <Button disabled={!shift} onClick={() => send(0)}>
          As the camera had it
        </Button>
      </div>
    </section>
  );
}
