import assert from "node:assert/strict";
import { test } from "node:test";
import { entryOrder, inAnswerOrder } from "../src/play/diceOrder";

const needs = [5, 4, 6, 4, 5];

test("dice are entered lowest need first, and each is judged against the need in its slot", () => {
  const order = entryOrder({ count: 5, needs, count_is_enough: true });
  assert.deepEqual(
    order.map((place) => needs[place]),
    [4, 4, 5, 5, 6],
  );
  assert.deepEqual(inAnswerOrder([1, 2, 3, 4, 5], order), [3, 1, 5, 2, 4]);
});

test("dice that each belong to one figure keep their order", () => {
  assert.deepEqual(entryOrder({ count: 5, needs, count_is_enough: false }), [0, 1, 2, 3, 4]);
});
