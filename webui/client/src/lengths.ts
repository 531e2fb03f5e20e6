/** Lengths are inches everywhere but on the screen and under the player's fingers. */

export const unitName = (centimetres: boolean) => (centimetres ? "cm" : "in");
export const shown = (inches: number, centimetres: boolean) => (centimetres ? inches * 2.54 : inches);
export const typed = (value: number, centimetres: boolean) => (centimetres ? value / 2.54 : value);

/** Such as "11.9 in". */
export function length(inches: number, centimetres: boolean, decimals = 1): string {
  return `${shown(inches, centimetres).toFixed(decimals)}\u00a0${unitName(centimetres)}`;
}
