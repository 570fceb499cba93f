import assert from "node:assert/strict";
import { test } from "node:test";
import { mergePgoProfiles } from "../../../dist/analysis/pgo/merge.js";
import {
  diamond,
  FULL_FUNCTION,
  OTHER_SCHEMA,
  profileOf,
} from "../../runtimes/lua/pgo/support/profiles.js";

const merge = (old, fresh) => mergePgoProfiles(profileOf(...old), profileOf(...fresh));

test("counts add up under the fresh lines, and other functions are kept", () => {
  const [oldOnly, freshOnly] = ["old", "fresh"].map((name) => diamond(1, 1, { name }));
  assert.deepEqual(
    merge([diamond(1, 2), oldOnly], [diamond(10, 20, { definedLine: 30 }), freshOnly]),
    {
      pgoProfile: profileOf(diamond(11, 22, { definedLine: 30, runs: 2 }), freshOnly, oldOnly),
      stale: [],
    },
  );
});

test("a chunk that was loaded twice in a run adds one run", () => {
  const { pgoProfile } = merge([diamond(1, 1, { runs: 7 })], [diamond(1, 1), diamond(1, 1)]);
  assert.deepEqual(pgoProfile, profileOf(diamond(3, 3, { runs: 8 })));
});

test("types and call targets add up, and fresh hints win", () => {
  const target = (name, count) => ({ name, count });
  const fresh = {
    ...FULL_FUNCTION,
    operands: [{ offset: 2, operand: 0, counts: { nil: 1, float: 2 } }],
    calls: [{ offset: 4, targets: [target("math.floor", 1), target("type", 9)], others: 2 }],
    hints: { version: 1, words: [5] },
  };
  const [{ operands, calls, hints }] = merge([FULL_FUNCTION], [fresh]).pgoProfile.functions;
  assert.deepEqual(operands, [
    { offset: 2, operand: 0, counts: { nil: 1, integer: 4, float: 3 } },
    FULL_FUNCTION.operands[1],
  ]);
  assert.deepEqual(calls, [
    { offset: 4, targets: [target("type", 9), target("math.floor", 3)], others: 3 },
  ]);
  assert.deepEqual(hints, fresh.hints);
});

test("a call's rarest targets join the others, so that its list stays short", () => {
  const runs = Array.from({ length: 10 }, (_, run) => {
    const targets = [{ name: `f${run}`, count: run + 1 }];
    return diamond(1, 1, { calls: [{ offset: 0, targets, others: 0 }] });
  });
  const [{ targets, others }] = merge(runs.slice(0, 5), runs.slice(5)).pgoProfile.functions[0]
    .calls;
  assert.deepEqual([targets.length, others], [8, 1 + 2]);
});

test("an edited function's old record is dropped and listed", () => {
  const [old, fresh] = [diamond(1, 2), diamond(3, 4, { schema: OTHER_SCHEMA })];
  assert.deepEqual(merge([old], [fresh]), { pgoProfile: profileOf(fresh), stale: [old] });
});

test("so is one whose blocks do not fit its schema", () => {
  const [old, fresh] = [diamond(1, 2, { edges: [] }), diamond(3, 4)];
  assert.deepEqual(merge([old], [fresh]), { pgoProfile: profileOf(fresh), stale: [old] });
});

test("a new namesake does not outdate a function that is still there", () => {
  const added = diamond(3, 4, { schema: OTHER_SCHEMA });
  assert.deepEqual(merge([diamond(1, 2)], [added, diamond(1, 2, { definedLine: 20 })]), {
    pgoProfile: profileOf(added, diamond(2, 4, { definedLine: 20, runs: 2 })),
    stale: [],
  });
});

test("an anonymous function on another line is outdated only if the file has shifted", () => {
  const old = diamond(1, 2, { name: "<anonymous>", definedLine: 20 });
  const fresh = diamond(3, 4, { name: "<anonymous>", definedLine: 22, schema: OTHER_SCHEMA });
  const staleWithNeighbourAt = (definedLine) =>
    merge([diamond(1, 1), old], [diamond(1, 1, { definedLine }), fresh]).stale;
  assert.deepEqual(staleWithNeighbourAt(10), []);
  assert.deepEqual(staleWithNeighbourAt(12), [old]);
});

test("old counts go to only one of two twins", () => {
  const twin = diamond(5, 5, { definedLine: 20 });
  const { pgoProfile } = merge([diamond(1, 2)], [twin, diamond(1, 2)]);
  assert.deepEqual(pgoProfile, profileOf(twin, diamond(2, 4, { runs: 2 })));
});

test("exact counts that are added to estimates are estimates", () => {
  const sampled = { ...profileOf(diamond(1, 2)), source: "samples" };
  assert.equal(mergePgoProfiles(sampled, profileOf(diamond(1, 2))).pgoProfile.source, "samples");
});
