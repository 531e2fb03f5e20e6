import assert from "node:assert/strict";
import { test } from "node:test";
import { Gestures } from "../src/table/gestures";

/** Plays steps such as "down 1 0 0" on a surface whose left edge can be grabbed, and gives what it was told. */
function played(...steps) {
  const told = [];
  const note =
    (what) =>
    (...given) =>
      void told.push([what, ...given.flat()].join(" "));
  const drag = { move: note("drag"), drop: note("drop"), cancel: note("cancel") };
  const surface = { tap: note("tap"), carry: note("carry"), grab: ([x]) => (x < 10 ? drag : null) };
  const gestures = new Gestures();
  for (const step of steps) {
    const [what, ...numbers] = step.split(" ");
    const [finger, x, y] = numbers.map(Number);
    gestures[what](finger, [x, y], surface);
  }
  return told;
}

for (const [name, steps, told] of [
  ["a shaky finger still taps", ["down 1 0 0", "move 1 3 4", "up 1 3 4"], ["tap 3 4"]],
  [
    "a piece is grabbed where the finger came down",
    ["down 1 5 0", "move 1 50 0", "up 1 60 0"],
    ["drag 50 0", "drop 60 0"],
  ],
  ["bare table is panned", ["down 1 50 0", "move 1 70 0", "up 1 70 0"], ["carry 50 0 70 0 1"]],
  [
    "a pan that comes back is no tap",
    ["down 1 50 0", "move 1 70 0", "move 1 50 0", "up 1 50 0"],
    ["carry 50 0 70 0 1", "carry 70 0 50 0 1"],
  ],
  [
    "two fingers zoom about their middle",
    ["down 1 100 0", "down 2 200 0", "move 2 300 0"],
    ["carry 150 0 200 0 2"],
  ],
  ["two fingers never tap", ["down 1 0 0", "down 2 50 0", "up 2 50 0", "up 1 0 0"], []],
  [
    "a second finger cancels a drag",
    ["down 1 0 0", "move 1 30 0", "down 2 90 0", "up 1 30 0"],
    ["drag 30 0", "cancel"],
  ],
  [
    "a touch that the system takes drops nothing",
    ["down 1 0 0", "move 1 30 0", "cancel 1", "up 1 30 0"],
    ["drag 30 0", "cancel"],
  ],
  ["a hovering mouse does nothing", ["move 1 30 0", "up 1 30 0"], []],
])
  test(name, () => assert.deepEqual(played(...steps), told));
