// The files in twins/ were written by version 0.1, and are never written again. Each script has two
// functions on one line, which that version took for one. expected.json is what it read from them.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { parsePgoProfile } from "../../dist/runtimes/lua/pgo/format.js";
import { readProfile } from "../../dist/trace/index.js";
import { folderWithTrace, TRACE } from "../trace/support/command.js";
import { trimmedTo } from "./support/trimmed.js";

const read = (name) => readFileSync(new URL(`twins/${name}`, import.meta.url));
const expected = JSON.parse(read("expected.json"));

for (const [name, { report, folded }] of Object.entries(expected.traces)) {
  test(`${name} gives the recorded report and stacks`, (t) => {
    const { samplepoint } = folderWithTrace(t, read(name));
    const parts = ["--lines", "--allocations", ...("jit" in report ? ["--jit"] : [])];
    const actual = JSON.parse(samplepoint("report", TRACE, "--json", ...parts).stdout);
    assert.deepEqual(trimmedTo(report, actual), report);

    const { stdout } = samplepoint("convert", TRACE, "--format", "folded", "--label", "side=left");
    assert.deepEqual(stdout.trim().split("\n").sort(), folded);
  });

  test(`${name} has no columns and no source hashes`, () => {
    const { frames } = readProfile(read(name));
    const known = frames.map(({ definedColumn, sourceHash }) => `${definedColumn} ${sourceHash}`);
    assert.deepEqual(new Set(known), new Set(["0 null"]));
  });
}

test("twins.pgo gives the recorded counts", () => {
  const profile = parsePgoProfile(read("twins.pgo").toString());
  assert.deepEqual(trimmedTo(expected.profile, profile), expected.profile);
});
