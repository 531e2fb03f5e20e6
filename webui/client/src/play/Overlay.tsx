import { useMemo } from "preact/hooks";
import type { Wire } from "../api";
import { pathOf } from "../table/geometry";
import type { Place } from "./stands";

export type Shape = Wire["View"]["overlay"][number];

interface Props {
  shapes: Shape[];
  /** For each stand that is being dragged: where it is drawn in `shapes`, and where it should be. */
  shifts?: Record<string, [from: Place, to: Place]>;
}

const FONT = 16; // browsers round and enlarge tiny fonts, so text is set at this size and scaled

function paint(shape: Shape) {
  const { fill, stroke, width, dash } = shape;
  const look = {
    fill: fill ?? "none",
    stroke: stroke ?? "none",
    "stroke-width": width,
    "stroke-dasharray": dash || undefined,
  };
  switch (shape.kind) {
    case "polygon":
      return <path {...look} d={pathOf(shape.rings, true)} />;
    case "line":
      return <path {...look} d={pathOf([shape.points], false)} stroke-linecap={dash ? "butt" : "round"} />;
    case "circle":
      return <circle {...look} cx={shape.centre[0]} cy={shape.centre[1]} r={shape.radius} />;
    case "label": {
      const [[x, y], [across, high], shrink] = [shape.centre, shape.box, shape.size / FONT];
      return (
        <>
          <rect {...look} x={x - across / 2} y={y - high / 2} width={across} height={high} rx={high / 4} />
          <text transform={`matrix(${shrink} 0 0 ${-shrink} ${x} ${y})`} font-size={FONT} fill={shape.colour}>
            {shape.text}
          </text>
        </>
      );
    }
  }
}

/** Paints the server's display list. */
export function Overlay({ shapes, shifts = {} }: Props) {
  const painted = useMemo(() => shapes.map(paint), [shapes]);
  return (
    <g class="overlay">
      {shapes.map((shape, index) => {
        const shift = shifts[shape.stand ?? ""];
        if (!shift) return painted[index];
        const [from, to] = shift;
        const turn = shape.kind === "label" ? 0 : from.facing - to.facing;
        return (
          <g transform={`translate(${to.x} ${to.y}) rotate(${turn}) translate(${-from.x} ${-from.y})`}>
            {painted[index]}
          </g>
        );
      })}
    </g>
  );
}
