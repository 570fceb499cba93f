import assert from "node:assert/strict";
import { test } from "node:test";
import fc from "fast-check";
import { comparePgoProfiles } from "../../../dist/analysis/pgo/comparison.js";
import { rankCorrelation } from "../../../dist/analysis/pgo/overlap.js";
import { diamond, OTHER_SCHEMA, profileOf } from "../../runtimes/lua/pgo/support/profiles.js";

const compare = (a, b) => comparePgoProfiles(profileOf(...a), profileOf(...b));

function scoresOf({ blockOverlap, edgeOverlap, spearman }) {
  return [blockOverlap, edgeOverlap, spearman].map((score) => Number(score.toFixed(4)));
}

test("a longer run of the same work agrees fully, even from another folder", () => {
  const longer = diamond(700, 300, { chunk: "game.lua", definedLine: 99 });
  const comparison = compare([diamond(7, 3)], [longer]);
  assert.deepEqual(
    [comparison.blockOverlap, comparison.edgeOverlap, comparison.spearman],
    [1, 1, 1],
  );
});

test("a branch that goes the other way scores what its counts give", () => {
  // Blocks 4,1,3,4 and 4,3,1,4 share 10 of 12; edges 3,1,1,3 and 1,3,3,1 share 4 of 8.
  assert.deepEqual(scoresOf(compare([diamond(3, 1)], [diamond(1, 3)])), [0.8333, 0.5, 0.7778]);
});

test("Spearman's coefficient goes by order alone, and gives ties their mean rank", () => {
  assert.equal(rankCorrelation([1, 2, 3], [5, 60, 7000]), 1);
  assert.equal(rankCorrelation([1, 2, 3], [9, 8, 0]), -1);
  assert.equal(rankCorrelation([1, 2, 2, 4], [1, 2, 3, 4]), 4.5 / Math.sqrt(4.5 * 5));
  assert.deepEqual([rankCorrelation([2, 2], [5, 5]), rankCorrelation([2, 2], [1, 5])], [1, 0]);
});

test("functions weigh by their counts, one that a profile lacks scores 0, and it comes first", () => {
  const comparison = compare([diamond(3, 3), diamond(1, 1, { name: "rare" })], [diamond(5, 5)]);
  assert.deepEqual([comparison.blockOverlap, comparison.functionOverlap], [0.875, 0.75]);
  assert.deepEqual(
    comparison.functions.map(({ name, presence, weight }) => [name, presence, weight]),
    [
      ["rare (src/game.lua:10)", "only A", 0.125],
      ["choose (src/game.lua:10)", "both", 0.875],
    ],
  );
});

test("an edited function is told from a missing one", () => {
  const { functions } = compare([diamond(1, 1)], [diamond(1, 1, { schema: OTHER_SCHEMA })]);
  assert.deepEqual(
    functions.map(({ presence }) => presence),
    ["changed", "changed"],
  );
});

test("a hot function without edges does not raise the edge overlap", () => {
  const blocks = [{ offset: 0, line: 1, count: 1e6 }];
  const straight = diamond(0, 0, { name: "straight", blocks, edges: [] });
  assert.equal(compare([diamond(3, 1), straight], [diamond(1, 3), straight]).edgeOverlap, 0.5);
  assert.equal(compare([straight], [straight]).edgeOverlap, 1);
});

test("scores stay in range, and do not depend on which profile comes first", () => {
  const functions = fc.array(
    fc
      .tuple(fc.nat(), fc.integer({ min: 1 }), fc.constantFrom("f", "g", "h"))
      .map(([taken, onward, name]) => diamond(taken, onward, { name })),
    { minLength: 1 },
  );
  fc.assert(
    fc.property(functions, functions, (a, b) => {
      const [forward, backward] = [compare(a, b), compare(b, a)];
      for (const score of ["blockOverlap", "edgeOverlap", "spearman"]) {
        assert.ok(forward[score] <= 1 && forward[score] >= (score === "spearman" ? -1 : 0));
        assert.ok(Math.abs(forward[score] - backward[score]) < 1e-8);
      }
    }),
  );
});
