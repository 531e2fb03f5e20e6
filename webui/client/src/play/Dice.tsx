import type { Wire } from "../api";

/** The pips of each face of a d6, as cells of a three by three grid. */
const PIPS = [[4], [2, 6], [2, 4, 6], [0, 2, 6, 8], [0, 2, 4, 6, 8], [0, 2, 3, 5, 6, 8]];

export function Face({ sides, score, hit }: Wire["Die"]) {
  const pips = sides === 6 ? PIPS[score - 1] : undefined;
  const [look, said] = hit ? ["die hit", ", a hit"] : hit === false ? ["die miss", ", a miss"] : ["die", ""];
  return (
    <span class={look} role="img" aria-label={`${score}${said}`}>
      {pips ? (
        <svg viewBox="-1.1 -1.1 4.2 4.2">
          {pips.map((cell) => (
            <circle cx={cell % 3} cy={Math.floor(cell / 3)} r="0.44" />
          ))}
        </svg>
      ) : (
        score
      )}
    </span>
  );
}

export function Dice({ dice }: { dice: Wire["Die"][] }) {
  return dice.length ? (
    <div class="dice">
      {dice.map((die) => (
        <Face {...die} />
      ))}
    </div>
  ) : null;
}
