import { signal } from "@preact/signals";
import { length, type LengthUnit, shown, unitName } from "../lengths";
import { Button, SelectField } from "../ui";

const KEY = "vedette.centimetres";

/** Whether lengths show in centimetres before a game. The game starts with the same choice. */
export const centimetres = signal(localStorage.getItem(KEY) === "true");

const BASES_KEY = "vedette.bases";
const chosenForBases = signal(localStorage.getItem(BASES_KEY) as LengthUnit | null);

/** Bases are sold by the millimetre, so they have a unit of their own. */
export const baseUnit = () => chosenForBases.value ?? unitName(centimetres.value);

/** Unless another unit has been chosen for them. */
export const showBasesInMillimetres = () => (chosenForBases.value ??= "mm");

export function BaseUnitField() {
  return (
    <SelectField<LengthUnit>
      label="Bases are measured in"
      options={[
        ["mm", "Millimetres"],
        ["cm", "Centimetres"],
        ["in", "Inches"],
      ]}
      value={baseUnit()}
      onChange={(unit) => localStorage.setItem(BASES_KEY, (chosenForBases.value = unit))}
    />
  );
}

export const measured = (inches: number, decimals = 1) => length(inches, centimetres.value, decimals);

/** A length with no needless zeros, such as "72 in". */
export const stated = (inches: number) =>
  `${Number(shown(inches, centimetres.value).toFixed(centimetres.value ? 1 : 2))}\u00a0${unitName(centimetres.value)}`;

/** A sentence from the server, in which each length is still a number of inches: "⟦0.6⟧", or "⟦5.25|1⟧" for a reading. */
export function worded(text: string): string {
  const [first, ...rest] = text.split("⟦");
  const filled = rest.map((piece) => {
    const end = piece.indexOf("⟧");
    const [inches = NaN, decimals = NaN] = piece.slice(0, Math.max(end, 0)).split("|").map(parseFloat);
    if (Number.isNaN(inches)) return `⟦${piece}`;
    return (
      (decimals >= 0 && decimals <= 6 ? measured(inches, decimals) : stated(inches)) + piece.slice(end + 1)
    );
  });
  return first + filled.join("");
}

/** Asks for a sheet in the club's units, on the paper that is usual where the browser is. */
export function forPaper(address: string, inCentimetres = centimetres.value) {
  const paper = /-(US|CA|MX)$/.test(navigator.language) ? "letter" : "a4";
  return `${address}?paper=${paper}&units=${unitName(inCentimetres)}`;
}

export const counted = (count: number, one: string) => `${count} ${one}${count === 1 ? "" : "s"}`;

export function UnitsButton() {
  const flip = () => localStorage.setItem(KEY, String((centimetres.value = !centimetres.value)));
  return (
    <Button kind="quiet" label={centimetres.value ? "Show inches" : "Show centimetres"} onClick={flip}>
      <span class="units">
        <b data-on={!centimetres.value}>in</b>
        <b data-on={centimetres.value}>cm</b>
      </span>
    </Button>
  );
}
