import assert from "node:assert/strict";
import { test } from "node:test";
import { foldedAllocations, foldedTime } from "../../../dist/analysis/export/folded.js";
import { readProfile } from "../../../dist/trace/index.js";
import { gameTrace, levelsTrace, TraceBuilder } from "../../trace/support/trace-builder.js";

const fold = (trace) => [...foldedTime(readProfile(trace.stop()))];

function traceOfBuiltins(msByName) {
  const trace = new TraceBuilder();
  for (const [name, ms] of Object.entries(msByName)) {
    trace.spend(ms, [trace.builtin(name)]);
  }
  return trace;
}

test("stacks that differ only in their lines fold into one, root first", () => {
  assert.deepEqual(fold(gameTrace()), [
    "<main> (game.lua:0);update (game.lua:12);string.gsub 60000\n",
    "<main> (game.lua:0);update (game.lua:12) 25000\n",
    "[idle] 15000\n",
  ]);
});

test("times are whole microseconds, and a stack that rounds to none is left out", () => {
  assert.deepEqual(fold(traceOfBuiltins({ short: 0.0016, shorter: 0.0004 })), ["short 2\n"]);
});

test("semicolons and control characters are escaped, and other text is not", () => {
  assert.deepEqual(fold(traceOfBuiltins({ "a;b\n\x1b\x7f\x9b é\\": 1 })), [
    "a\\x3bb\\x0a\\x1b\\x7f\\x9b é\\ 1000\n",
  ]);
});

test("names that escape to the same text share a line", () => {
  assert.deepEqual(fold(traceOfBuiltins({ ";": 1, "\\x3b": 2 })), ["\\x3b 3000\n"]);
});

test("line separators and bidi controls are escaped too", () => {
  assert.deepEqual(fold(traceOfBuiltins({ "\u2028\u202e": 1 })), ["\\u2028\\u202e 1000\n"]);
});

test("allocations fold into bytes, and end in their type", () => {
  const { allocations } = readProfile(levelsTrace().stop());

  assert.deepEqual(
    [...foldedAllocations(allocations)],
    [
      "<main> (src/game.lua:0);load (src/game.lua:5);string.rep;[new string] 6000\n",
      "<main> (src/game.lua:0);Boss:fight (src/game.lua:20);[new table] 4000\n",
    ],
  );
});
