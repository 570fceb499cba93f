// branches-fixture.nettrace was written by version 0.1, and is never written again. It is from
// `collect --counters` on branches-fixture.lua, run as game.lua with `--branch-records`.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { parsePgoProfile } from "../../dist/runtimes/lua/pgo/format.js";
import { folderWithTrace, TRACE } from "../trace/support/command.js";

const trace = readFileSync(new URL("branches-fixture.nettrace", import.meta.url));

test("every event is read, and the counters with their values", (t) => {
  const { samplepoint } = folderWithTrace(t, trace);
  const { events, samples, counters } = JSON.parse(samplepoint("report", TRACE, "--json").stdout);

  assert.deepEqual([events, samples], [73, 9]);
  assert.equal(counters.find(({ name }) => name === "heap-size").last, 18438);
});

test("its branch records give the shares that the program has", (t) => {
  const { samplepoint } = folderWithTrace(t, trace);
  const { stdout, stderr } = samplepoint("pgo", "create", TRACE, "-o", "-");
  assert.match(stderr, /attributed 100.0% of the branches/);

  const clamp = parsePgoProfile(stdout).functions.find(({ name }) => name === "clamp");
  const unclamped = clamp.blocks.find(({ line }) => line === 3).count / clamp.entries;
  assert.ok(Math.abs(unclamped - 7 / 11) < 0.03, String(unclamped));
});
