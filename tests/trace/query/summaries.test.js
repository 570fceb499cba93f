import assert from "node:assert/strict";
import { test } from "node:test";
import { profileOf } from "../../support/profile.js";
import { gameTrace, TraceBuilder } from "../support/trace-builder.js";

const lineRows = (bytes) => profileOf(bytes).lines.map(Object.values);

test("functions come with the most self time first", () => {
  assert.deepEqual(
    [...profileOf(gameTrace().stop()).functions],
    [
      ["string.gsub", { selfMs: 60, totalMs: 60 }],
      ["update (game.lua:12)", { selfMs: 25, totalMs: 85 }],
      ["[idle]", { selfMs: 15, totalMs: 15 }],
      ["<main> (game.lua:0)", { selfMs: 0, totalMs: 85 }],
    ],
  );
});

test("total time counts recursion once, by function and by line", () => {
  const trace = new TraceBuilder();
  const fib = trace.script("fib", "fib.lua", 1);
  const bytes = trace
    .spend(4, [fib(3), fib(3), fib(2)])
    .spend(1, [fib(3), fib(3)])
    .stop();

  assert.deepEqual(profileOf(bytes).functions.get("fib (fib.lua:1)"), { selfMs: 5, totalMs: 5 });
  assert.deepEqual(lineRows(bytes), [
    ["fib (fib.lua:1)", "fib.lua", 2, null, 4, 4],
    ["fib (fib.lua:1)", "fib.lua", 3, null, 1, 5],
  ]);
});

test("a builtin has a row for each line that calls it", () => {
  assert.deepEqual(lineRows(gameTrace().stop()), [
    ["string.gsub", "game.lua", 14, "update (game.lua:12)", 50, 50],
    ["update (game.lua:12)", "game.lua", 13, null, 25, 25],
    ["[idle]", null, 0, null, 15, 15],
    ["string.gsub", "game.lua", 15, "update (game.lua:12)", 10, 10],
    ["<main> (game.lua:0)", "game.lua", 30, null, 0, 85],
    ["update (game.lua:12)", "game.lua", 14, null, 0, 50],
    ["update (game.lua:12)", "game.lua", 15, null, 0, 10],
  ]);
});

test("the collector under a builtin belongs to the nearest script line", () => {
  const trace = new TraceBuilder();
  const f = trace.script("f", "a.lua", 1);
  trace.spend(3, [f(2), trace.builtin("string.rep"), trace.builtin("[gc]")]);

  assert.deepEqual(lineRows(trace.stop())[0], ["[gc]", "a.lua", 2, "f (a.lua:1)", 3, 3]);
});

test("no line is blamed across the frames that a deep stack leaves out", () => {
  const trace = new TraceBuilder();
  const f = trace.script("f", "a.lua", 1);
  trace.spend(3, [f(2), trace.builtin("[truncated]"), trace.builtin("pcall")]);

  assert.deepEqual(lineRows(trace.stop())[0], ["pcall", null, 0, null, 3, 3]);
});
