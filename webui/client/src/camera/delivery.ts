/** What a camera really sends. It has no rate until a second picture has come. */
export function delivery(size: readonly number[], rate: number | null): string {
  const sides = size.join("×");
  if (!rate) return sides;
  return `${sides}, ${rate < 0.5 ? "under 1" : Math.round(rate)} a second`;
}
