import { signal } from "@preact/signals";
import { length, shown, unitName } from "../lengths";
import { Button } from "../ui";

const KEY = "vedette.centimetres";

/** Whether lengths show in centimetres before a game. The game starts with the same choice. */
export const centimetres = signal(localStorage.getItem(KEY) === "true");

export const measured = (inches: number, decimals = 1) => length(inches, centimetres.value, decimals);

/** A length with no needless zeros, such as "72 in". */
export const stated = (inches: number) =>
  `${Number(shown(inches, centimetres.value).toFixed(centimetres.value ? 1 : 2))}\u00a0${unitName(centimetres.value)}`;

/** A sentence from the server, which marks each length with an unbreakable space. */
export const worded = (text: string) =>
  centimetres.value
    ? text.replace(/(\d+(?:\.\d+)?)\u00a0in\b/g, (_, inches) => stated(Number(inches)))
    : text;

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
