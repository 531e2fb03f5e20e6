import assert from "node:assert/strict";
import { test } from "node:test";
import { delivery } from "../src/camera/delivery";

test("a camera that is sending is never said to send nothing, nor more than it does", () => {
  assert.deepEqual(
    [0, 0.3, 2.6].map((rate) => delivery([640, 480], rate)),
    ["640×480", "640×480, under 1 a second", "640×480, 3 a second"],
  );
});
