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
  const aims = plan?.aims ?? [];
  // Room for what a camera above covers, or for one that stands off the table and its label.
  const [reachX, reachY] = aims.length ? [9 * unit, 6 * unit] : [wide / 2, deep / 2];
  const before = (reach: number, places: number[]) => Math.max(2 * unit, reach - Math.min(...places) + unit);
  const [xs, ys] = [spots.map(([x]) => x), spots.map(([, y]) => y)];
  const [left, right] = [
    before(reachX, xs),
    before(
      reachX,
      xs.map((x) => length - x),
    ),
  ];
  const [bottom, top] = [
    before(reachY, ys),
    before(
      reachY,
      ys.map((y) => depth - y),
    ),
  ];
  const card = (plan ? 4 : 7) * unit;
  const inside = (value: number, span: number) => Math.min(Math.max(value, card / 2), span - card / 2);
  return (
    <svg
      class="diagram"
      role="img"
      aria-label="Where the anchor cards go"
      viewBox={`${-left} ${-top} ${left + length + right} ${top + depth + bottom}`}
      font-size={card * 0.6}
    >
      <rect class="cloth" width={length} height={depth} />
      {spots.map(([x, y], index) => (
        <g transform={`translate(${x} ${depth - y})`}>
          {aims[index] ? (
            <g transform={`translate(${aims[index][0] - x} ${y - aims[index][1]})`}>
              <path class="covered" d={`M0 0L${x - aims[index][0]} ${aims[index][1] - y}`} />
              <circle class="covered" r={2 * unit} />
            </g>
          ) : (
            <rect class="covered" x={-wide / 2} y={-deep / 2} width={wide} height={deep} />
          )}
          <circle class="lens" r={1.8 * unit} />
          <text y={4.5 * unit}>
            {aims.length ? `${stated(Math.max(x, y))} along` : `${stated(x)}, ${stated(y)}`}
          </text>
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
