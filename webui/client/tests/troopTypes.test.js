import assert from "node:assert/strict";
import { test } from "node:test";
import { likelyType } from "../src/prepare/troopTypes";

const types = (...names) => names.map((name) => [name, name]);

test("a listed unit takes the type of its arm", () => {
  const known = types("foot", "horse", "guns", "general");
  const wanted = {
    Grenadiers: "foot",
    "7th Hussars": "horse",
    "Horse artillery": "guns",
    "Foot Battery": "guns",
    "General Morel": "general",
    Voltigeurs: "foot",
  };
  for (const [name, type] of Object.entries(wanted)) assert.equal(likelyType(name, known), type);
});

test("a type that is named wins among those of its arm", () => {
  assert.equal(likelyType("Guard heavy gun", types("Infantry", "Light gun", "Heavy gun")), "Heavy gun");
  assert.equal(likelyType("Hussars", []), "");
});
