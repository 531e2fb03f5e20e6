import type { Wire } from "../api";

type Roll = Pick<Wire["Roll"], "count" | "sides" | "needs" | "plus" | "passing">;

const dice = (count: number, sides: number) =>
  sides === 6 ? `${count} ${count === 1 ? "die" : "dice"}` : `${count > 1 ? count : ""}d${sides}`;

function goal({ count, sides, plus, passing }: Roll): string {
  const [least, most] = [passing[0] ?? 0, passing.at(-1) ?? 0];
  const unbroken = most - least === passing.length - 1;
  if (unbroken && least > count && most === count * sides) return `${least}+`;
  if (unbroken && least === count && most < count * sides) return `≤ ${most}`;
  return plus ? `${plus > 0 ? "+" : "−"}${Math.abs(plus)}` : "";
}

/** Each handful of a roll, with what it needs or adds: such as "9 dice" and "4+". */
export function diceNeeded(roll: Roll): [string, string][] {
  const { needs, count, sides } = roll;
  if (!needs) return [[dice(count, sides), goal(roll)]];
  const scores = [...new Set(needs)].sort((a, b) => a - b);
  return scores.map((score) => [dice(needs.filter((need) => need === score).length, sides), `${score}+`]);
}
