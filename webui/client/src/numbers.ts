/** Reads numbers and lengths as people type them. rules/typed_lengths.py has the same grammar. */

/** Text that can't be taken. The message gives the cure. */
export class Mistyped extends Error {}

const LONGEST_TEXT = 40;
const UNITS: [names: string, inches: number][] = [
  ["mm|millimet(?:re|er)s?", 1 / 25.4],
  ["cm|centimet(?:re|er)s?", 1 / 2.54],
  ["m|met(?:re|er)s?", 1 / 0.0254],
  ["in|ins|inch|inches|[\"″”“]|''", 1],
  ["ft|foot|feet|['′’]", 12],
];
const NUMBER = String.raw`(?:\d+[ -]+)?\d+ ?/ ?\d+|\d*[.,]\d+|\d+[.,]?`;
const LENGTH = new RegExp(String.raw`^([-+]?) ?(${NUMBER}) ?([^\d ]*)(?: ?(${NUMBER}) ?(\D*))?$`);

const scaleOf = (unit: string) => UNITS.find(([names]) => new RegExp(`^(?:${names})\\.?$`).test(unit))?.[1];

function partsOf(text: string) {
  // The space keeps 71½ from turning into 711/2.
  const spelt = text.replace(/[¼-¾⅐-⅞]/g, (half) => ` ${half.normalize("NFKC")}`);
  const plain = spelt.toLowerCase().replace(/⁄/g, "/").replace(/−/g, "-").replace(/\s+/g, " ").trim();
  const [, sign, number, unit, rest, last] = (text.length <= LONGEST_TEXT && LENGTH.exec(plain)) || [];
  return { sign: sign === "-" ? -1 : 1, number, unit, rest, last };
}

function valueOf(text: string): number {
  if (text.includes("/")) {
    const [below, above, whole = 0] = text.match(/\d+/g)!.map(Number).reverse();
    if (above! >= below!) throw new Mistyped("Put a space before the fraction, as in 1 1/2.");
    return whole + above! / below!;
  }
  if (/^[1-9]\d{0,2},\d{3}$/.test(text))
    throw new Mistyped(`Type ${text.replace(",", "")} or ${text.replace(",", ".")}.`);
  return Number(text.replace(",", "."));
}

/** Such as 2.5, 0,75, 3/4 or 71½. */
export function parseNumber(text: string): number {
  const { sign, number, unit, rest } = partsOf(text);
  if (!number || unit || rest) throw new Mistyped("Type a number.");
  return sign * valueOf(number);
}

/** Inches, from such as 40mm, 6 ft or 5' 11". A bare number is in `usual`. */
export function parseLength(text: string, usual = "in"): number {
  const { sign, number, unit, rest, last } = partsOf(text);
  const scale = scaleOf(unit || usual);
  if (!number || !scale || (rest && (scale !== 12 || scaleOf(last || "in") !== 1)))
    throw new Mistyped("Type a length, like 2.5, 3/4, 40 mm or 6 ft.");
  // Far below any tape, and so that 152.4 cm is 60 in exactly.
  return Number((sign * (valueOf(number) * scale + (rest ? valueOf(rest) : 0))).toFixed(9));
}
