import { inUnit, type LengthUnit } from "../lengths";
import { Mistyped, parseLength, parseNumber } from "../numbers";

export interface Bounds {
  min?: number;
  max?: number;
}

/** How one kind of field turns text into its value and back. `read` throws `Mistyped`. */
export interface Notation {
  read: (text: string) => number;
  write: (value: number) => string;
}

export function numberNotation({ min = -Infinity, max = Infinity }: Bounds, whole = false): Notation {
  const read = (text: string) => {
    const value = parseNumber(text);
    if (whole && !Number.isInteger(value)) throw new Mistyped("Type a whole number.");
    if (value < min) throw new Mistyped(`The least is ${min}.`);
    if (value > max) throw new Mistyped(`The most is ${max}.`);
    return value;
  };
  return { read, write: (value) => String(Number(value.toFixed(6))) };
}

/** Values and bounds are inches. */
export function lengthNotation({ min = 0.01, max = 1000 }: Bounds, unit: LengthUnit): Notation {
  const write = (inches: number) => String(inUnit(inches, unit));
  const read = (text: string) => {
    const inches = parseLength(text, unit);
    // A bound is stated rounded, and typing just what is stated must do.
    const bound = [min, max].find((each) => parseLength(write(each), unit) === inches);
    if (bound !== undefined && (inches < min || inches > max)) return bound;
    if (inches < min) throw new Mistyped(`The least is ${write(min)} ${unit}.`);
    const inMillimetres = unit !== "mm" && /^[\d\s]+$/.test(text) && parseLength(text, "mm") <= max;
    const cure = inMillimetres ? ` For millimetres, type ${text.trim()} mm.` : "";
    if (inches > max) throw new Mistyped(`The most is ${write(max)} ${unit}.${cure}`);
    return inches;
  };
  return { read, write };
}

/** What is being typed in a field. */
export interface Entry<T> {
  text: string;
  fault: string;
  /** The field's value before the first key. */
  before: T;
  /** What the text stands for. While it is at fault, that is `before` and never a part of the text. */
  value: number | T;
}

export function entered<T>(text: string, before: T, notation: Notation): Entry<T> {
  try {
    return { text, fault: "", before, value: notation.read(text) };
  } catch (problem) {
    if (!(problem instanceof Mistyped)) throw problem;
    return { text, fault: problem.message, before, value: before };
  }
}
