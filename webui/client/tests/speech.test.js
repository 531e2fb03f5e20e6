import assert from "node:assert/strict";
import { test } from "node:test";
import { diceNeeded } from "../src/play/diceNeeded";
import { News } from "../src/play/speech/news";

const keys = (announcements) => announcements.map(({ key }) => key);

test("a line is said once, and not again after an undo and a redo", () => {
  const [old, hits] = [
    { key: "old", time: 5 },
    { key: "hits", time: 9 },
  ];
  const news = new News(5);
  assert.deepEqual(keys(news.from([old, hits])), ["hits"]);
  assert.deepEqual(keys(news.from([old])), []);
  assert.deepEqual(keys(news.from([old, hits])), []);
});

test("whose go it is is said whenever it comes round", () => {
  const news = new News(0);
  const said = ["french", "french", "russian", "french"].flatMap((key) => keys(news.from([{ key }])));
  assert.deepEqual(said, ["french", "russian", "french"]);
});

test("the TV gives each handful of dice with what it needs", () => {
  const shown = (roll) => diceNeeded({ count: 1, sides: 6, plus: 0, passing: [], ...roll }).join("; ");
  assert.equal(shown({ count: 3, needs: [5, 4, 4] }), "2 dice,4+; 1 die,5+");
  assert.equal(shown({ count: 2, passing: [2, 3, 4] }), "2 dice,≤ 4");
  assert.equal(shown({ sides: 10, passing: [8, 9, 10] }), "d10,8+");
  assert.equal(shown({ sides: 10, plus: -2 }), "d10,−2");
  assert.equal(shown({ passing: [1, 3, 5] }), "1 die,");
});
