import assert from "node:assert/strict";
import { test } from "node:test";
import { checkBudgets } from "../../../dist/analysis/compare/budgets.js";
import { compareProfiles } from "../../../dist/analysis/compare/comparison.js";
import { Growth } from "../../../dist/analysis/compare/growth.js";
import { matchInChunk } from "../../../dist/analysis/compare/namesakes.js";
import { readProfile } from "../../../dist/trace/index.js";
import { TraceBuilder } from "../../trace/support/trace-builder.js";

/** Functions named `run` on line 1, each `[column, ms]`. Column 0 is as in an older trace. */
function minified(functions, sourceHash) {
  const trace = new TraceBuilder().status();
  for (const [column, ms] of functions) {
    trace.work(ms, [trace.script("run", "p.js", 1, { column, sourceHash })()]);
  }
  return readProfile(trace.stop());
}

function rowsOf(before, after) {
  return compareProfiles(before, after, "self")
    .functions.map(({ beforeName, name, beforeMs, afterMs }) => [
      beforeName,
      name,
      beforeMs,
      afterMs,
    ])
    .sort((a, b) => a[3] - b[3]);
}

function verdictOn(name, before, after) {
  const budget = { name, measure: "total", unit: "growth", limit: 0.5 };
  return checkBudgets(after, [budget], new Growth(before, after, false))[0].verdict;
}

test("functions on one line stay apart when the line is edited", () => {
  const before = minified(
    [
      [17, 100],
      [50, 300],
    ],
    "a1",
  );
  const after = minified(
    [
      [50, 250],
      [83, 300],
    ],
    "b2",
  );

  assert.deepEqual(rowsOf(before, after), [
    ["run (p.js:1:17)", "run (p.js:1:50)", 100, 250],
    ["run (p.js:1:50)", "run (p.js:1:83)", 300, 300],
  ]);
});

test("in the same text a function is known by its column, shown or not", () => {
  const before = minified([[50, 100]], "a1");
  const after = minified(
    [
      [17, 100],
      [50, 300],
    ],
    "a1",
  );

  assert.deepEqual(rowsOf(before, after), [
    [null, "run (p.js:1:17)", 0, 100],
    ["run (p.js:1)", "run (p.js:1:50)", 100, 300],
  ]);
  assert.equal(verdictOn("run (p.js:1)", before, after), "broken");
  assert.equal(verdictOn("run (p.js:1:50)", after, before), "kept");
  assert.equal(rowsOf(before, minified([[17, 100]], "a1")).length, 2);
});

test("a trace with no columns is set beside the sum of the line's namesakes", () => {
  const older = minified([[0, 400]]);
  const newer = minified(
    [
      [17, 100],
      [50, 300],
    ],
    "a1",
  );
  const same = [["run (p.js:1)", "run (p.js:1)", 400, 400]];

  assert.deepEqual([rowsOf(older, newer), rowsOf(newer, older)], [same, same]);
  for (const name of ["run", "run (p.js:1)", "run (p.js:1:17)"]) {
    assert.equal(verdictOn(name, older, newer), "kept", name);
  }
});

const CROWD = 20_000;

/** `work.reads` counts each look at a function's time, which every scoring takes. */
function crowd(ids, placeOf, traitOf, work) {
  return ids.map((id) => ({
    id,
    frame: {
      functionName: "f",
      definedLine: 1,
      definedColumn: 0,
      sourceHash: null,
      ...placeOf(id),
    },
    traits: new Set([traitOf(id)]),
    get total() {
      work.reads++;
      return { ms: 1 };
    },
  }));
}

const ALL = [...Array(CROWD).keys()];
const onLines = (shift) => (id) => ({ definedLine: 3 * id + shift });
const onOneLine = (shift) => (id) => ({ definedColumn: 30 * id + shift });
const alike = () => "line 1";
const ownCallee = (id) => `callee g${id}`;

for (const [edit, placeOf, shift, traitOf, laterIds] of [
  ["moved down", onLines, 1000, alike, ALL],
  ["moved along one line", onOneLine, 700, alike, ALL],
  ["sampled only in part", onLines, 1, alike, ALL.filter((id) => id % 7 > 1)],
  ["moved, and sampled in part", onLines, 1000, ownCallee, ALL.filter((id) => id % 7 > 1)],
]) {
  test(`${CROWD} namesakes that are ${edit} are matched with linear work`, () => {
    const work = { reads: 0 };
    const earlier = crowd(ALL, placeOf(1), traitOf, work);
    const pairs = matchInChunk(earlier, crowd(laterIds, placeOf(shift), traitOf, work), 1);

    assert.equal(pairs.filter(([a, b]) => a.id === b.id).length, laterIds.length);
    assert.ok(work.reads < 50 * CROWD, String(work.reads));
  });
}
