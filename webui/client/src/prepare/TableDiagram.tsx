import type { Wire } from "../api";
import type { Point } from "../table/geometry";
import { stated } from "./units";

interface DiagramProps {
  size: Point;
  anchors: readonly { tag: number; at: Point }[];
  found?: Set<number>;
  plan?: Wire["Plan"];
}

/** The table from above: where each anchor card goes and, for a plan, what each camera covers. */
export function TableDiagram({ size: [length, depth], anchors, found, plan }: DiagramProps) {
  const unit = Math.min(Math.max(length, depth * 1.3) / 72, depth / 30);
  const [wide, deep] = plan?.covers ?? [0, 0];
  const spots = plan?.cameras ?? [];
  const beyond = (half: number, places: number[]) => Math.max(2 * unit, half - Math.min(...places) + unit);
  const [left, top] = [
    beyond(
      wide / 2,
      spots.map(([x]) => x),
    ),
    beyond(
      deep / 2,
      spots.map(([, y]) => y),
    ),
  ];
  const card = (plan ? 4 : 7) * unit;
  const inside = (value: number, span: number) => Math.min(Math.max(value, card / 2), span - card / 2);
  return (
    <svg
      class="diagram"
      role="img"
      aria-label="Where the anchor cards go"
      viewBox={`${-left} ${-top} ${length + 2 * left} ${depth + 2 * top}`}
      font-size={card * 0.6}
    >
      <rect class="cloth" width={length} height={depth} />
      {spots.map(([x, y]) => (
        <g transform={`translate(${x} ${depth - y})`}>
          <rect class="covered" x={-wide / 2} y={-deep / 2} width={wide} height={deep} />
          <circle class="lens" r={1.8 * unit} />
          <text y={4.5 * unit}>{`${stated(x)}, ${stated(y)}`}</text>
        </g>
      ))}
      {anchors.map(({ tag, at: [x, y] }) => (
        <g
          class={found?.has(tag) ? "anchor found" : found ? "anchor sought" : "anchor"}
          transform={`translate(${inside(x, length)} ${inside(depth - y, depth)})`}
        >
          <rect x={-card / 2} y={-card / 2} width={card} height={card} />
          <text>{found?.has(tag) ? "✓" : tag}</text>
        </g>
      ))}
      {!plan && (
        <text x={length / 2} y={depth - card * 1.7}>
          your side
        </text>
      )}
    </svg>
  );
}
