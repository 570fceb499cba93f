import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { inChromium } from "../../browser/support/chromium.js";
import { levelsTrace } from "../../trace/support/trace-builder.js";
import { speedscopeTable, spelled } from "./support/speedscope.js";
import { AWKWARD_NAMES, RAW_CONTROLS, RECURSIVE_TIMES } from "./support/traces.js";
import {
  awkwardTrace,
  convert,
  emptyTrace,
  recursiveTrace,
  threadsTrace,
} from "./support/traces.js";

const exported = (t, bytes) => JSON.parse(readFileSync(convert(t, bytes, "speedscope"), "utf8"));

test("speedscope shows the right times for recursion and equal stamps", inChromium, async (t) => {
  const table = await speedscopeTable(t, convert(t, recursiveTrace(), "speedscope"));

  assert.deepEqual(table, spelled(RECURSIVE_TIMES));
});

test("speedscope shows allocations in bytes, with their types", inChromium, async (t) => {
  const path = convert(t, levelsTrace().stop(), "speedscope", "--allocations");
  const table = await speedscopeTable(t, path);

  assert.deepEqual(table["[new table]"], ["3.91 KB", "3.91 KB"]);
  assert.deepEqual(table["load (src/game.lua:5)"], ["0 B", "5.86 KB"]);
});

test("samples keep their order, and frames their file and line", (t) => {
  const { profiles, shared } = exported(t, recursiveTrace());

  assert.deepEqual(profiles[0].weights, [30, 20, 1, 9, 40]);
  assert.deepEqual(profiles[0].samples[0], [0, 1, 1, 1]);
  assert.deepEqual(shared.frames[1], { name: "walk (tree.lua:3)", file: "tree.lua", line: 3 });
  assert.deepEqual(shared.frames.at(-1), { name: "[gc]" });
});

test("each thread is a profile, and an empty trace has one too", (t) => {
  const summary = ({ profiles }) => profiles.map(({ name, endValue }) => [name, endValue]);

  assert.deepEqual(summary(exported(t, threadsTrace())), [
    ["game.nettrace, thread 1", 30],
    ["game.nettrace, thread 2", 20],
  ]);
  assert.deepEqual(summary(exported(t, emptyTrace())), [["game.nettrace", 0]]);
});

test("awkward names come through whole, with no raw control character in the file", (t) => {
  const text = readFileSync(convert(t, awkwardTrace(), "speedscope"), "utf8");

  const names = JSON.parse(text).shared.frames.map(({ name }) => name);
  assert.deepEqual(names, [...AWKWARD_NAMES.keys()]);
  assert.doesNotMatch(text, RAW_CONTROLS);
});
