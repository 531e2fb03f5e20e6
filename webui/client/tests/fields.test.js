import assert from "node:assert/strict";
import { test } from "node:test";
import { Mistyped, parseLength, parseNumber } from "../src/numbers";
import { entered, lengthNotation, numberNotation } from "../src/ui/numberEntry";
import cases from "../../../tests/rules/typed-lengths.json";

/** The field's entry once the whole text has been typed, key by key, over `before`. */
const keyed = (text, before, notation) =>
  [...text].reduce((last, key) => entered(last.text + key, last.before, notation), { text: "", before });

test("lengths are read as the server reads them", () => {
  for (const [text, inches] of cases.lengths) assert.equal(parseLength(text), inches, text);
  for (const text of cases.refused) assert.throws(() => parseLength(text), Mistyped, text);
});

test("a plain number takes fractions and a decimal comma, but no unit", () => {
  assert.deepEqual(["3/4", "0,75", "-1½", "12"].map(parseNumber), [0.75, 0.75, -1.5, 12]);
  for (const text of ["4 cm", "1e3", "0x10", "1 2", ""]) assert.throws(() => parseNumber(text), Mistyped);
});

test("text at fault stands for the earlier value, never for its own beginning", () => {
  const [table, chips] = [lengthNotation({ min: 12, max: 600 }, "in"), numberNotation({ max: 12 }, true)];
  for (const [text, notation, fault] of [
    ["1830", table, "The most is 600 in. For millimetres, type 1830 mm."],
    ["71x", table, "Type a length, like 2.5, 3/4, 40 mm or 6 ft."],
    ["60 mm", table, "The least is 12 in."],
    ["13", chips, "The most is 12."],
    ["1.5", chips, "Type a whole number."],
  ])
    assert.deepEqual(keyed(text, 7, notation), { text, fault, before: 7, value: 7 });
});

test("text that passes through faults ends as what was typed", () => {
  const length = lengthNotation({}, "in");
  const values = ["71½", "71 1/2", "3/4", "6 ft", "1270mm"].map((text) => keyed(text, 7, length).value);
  assert.deepEqual(values, [71.5, 71.5, 0.75, 72, 50]);
});

test("every tenth of a centimetre or millimetre reads back as it was typed", () => {
  for (const unit of ["cm", "mm"]) {
    const { read, write } = lengthNotation({}, unit);
    for (let tenths = 3; tenths < 5000; tenths++)
      assert.equal(write(read(`${tenths / 10}`)), `${tenths / 10}`);
  }
});

test("a bound may be typed as it is stated", () => {
  assert.equal(lengthNotation({ min: 0.3 }, "cm").read("0.76"), 0.3);
});
