import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { test } from "node:test";
import { findGo, skipUnless } from "../../support/requirements.js";
import { levelsTrace } from "../../trace/support/trace-builder.js";
import { AWKWARD_NAMES, RAW_CONTROLS, RECURSIVE_TIMES } from "./support/traces.js";
import { awkwardTrace, convert, emptyTrace, recursiveTrace } from "./support/traces.js";

const go = findGo();
const withPprof = { skip: skipUnless(go, "Go") };

function pprof(path, ...options) {
  const args = ["tool", "pprof", "-nodefraction=0", ...options, path];
  const { status, stdout, stderr } = spawnSync(go, args, { encoding: "utf8" });
  assert.equal(status, 0, stderr);
  return { stdout, stderr };
}

/** The rows of `pprof -top`, as `{ name: [flat, cumulative] }`. */
function top(path, ...options) {
  const { stdout, stderr } = pprof(path, "-top", ...options);
  assert.equal(stderr, "");
  const rows = stdout.matchAll(/^ *([\d.]+)\w* +\S+% +\S+% +([\d.]+)\w* +\S+% +(.*)$/gm);
  return Object.fromEntries([...rows].map(([, flat, all, name]) => [name, [+flat, +all]]));
}

test("pprof finds the right times for recursion and equal stamps, and by line", withPprof, (t) => {
  const path = convert(t, recursiveTrace(), "pprof");

  assert.deepEqual(top(path, "-unit=ms"), RECURSIVE_TIMES);
  const lines = top(path, "-unit=ms", "-lines");
  assert.deepEqual(lines["walk (tree.lua:3) tree.lua:4"], [70, 70]);
  assert.deepEqual(lines["walk (tree.lua:3) tree.lua:6"], [0, 29]);
});

test("pprof shows allocations as bytes, as objects and by type", withPprof, (t) => {
  const path = convert(t, levelsTrace().stop(), "pprof", "--allocations");
  const fight = "Boss:fight (src/game.lua:20)";

  assert.deepEqual(top(path, "-unit=B")[fight], [4000, 4000]);
  assert.deepEqual(top(path, "-sample_index=alloc_objects")[fight], [80, 80]);
  assert.deepEqual(
    top(path, "-unit=B", "-tagfocus=type=string")["<main> (src/game.lua:0)"],
    [0, 6000],
  );
});

test("pprof filters time and allocations by the program's labels", withPprof, (t) => {
  const fight = "Boss:fight (src/game.lua:20)";
  const inCave = (unit, ...options) =>
    top(convert(t, levelsTrace().stop(), "pprof", ...options), unit, "-tagfocus=level=cave")[fight];

  assert.deepEqual(inCave("-unit=ms"), [20, 20]);
  assert.deepEqual(inCave("-unit=B", "--allocations"), [3000, 3000]);
});

test("pprof prints awkward names and types as text", withPprof, (t) => {
  const names = Object.keys(top(convert(t, awkwardTrace(), "pprof")));
  assert.deepEqual(names.sort(), [...AWKWARD_NAMES.values()].sort());

  const { stdout } = pprof(convert(t, awkwardTrace(), "pprof", "--allocations"), "-tags");
  assert.match(stdout, /\\u202egnp/);
  assert.doesNotMatch(stdout, RAW_CONTROLS);
});

test("pprof opens an empty trace", withPprof, (t) => {
  assert.match(pprof(convert(t, emptyTrace(), "pprof"), "-raw").stdout, /wall\/nanoseconds/);
});
