/** Lengths are inches everywhere but on the screen and under the player's fingers. */

export type LengthUnit = "in" | "cm" | "mm";

const PER_INCH = { in: 1, cm: 2.54, mm: 25.4 };
const DECIMALS = { in: 3, cm: 2, mm: 1 };

export const unitName = (centimetres: boolean): LengthUnit => (centimetres ? "cm" : "in");
export const shown = (inches: number, centimetres: boolean) => inches * PER_INCH[unitName(centimetres)];

/** The number alone, as finely as anyone types it. */
export const inUnit = (inches: number, unit: LengthUnit) =>
  Number((inches * PER_INCH[unit]).toFixed(DECIMALS[unit]));

/** Such as "11.9 in". */
export function length(inches: number, centimetres: boolean, decimals = 1): string {
  return `${shown(inches, centimetres).toFixed(decimals)}\u00a0${unitName(centimetres)}`;
}

/** Such as "11.90 ± 0.05 in". The error is rounded up, so that it never reads as less than it is. */
export function reading(inches: number, error: number, centimetres: boolean): string {
  const margin = error ? ` ± ${(Math.ceil(shown(error, centimetres) * 100) / 100).toFixed(2)}` : "";
  return `${shown(inches, centimetres).toFixed(2)}${margin}\u00a0${unitName(centimetres)}`;
}
