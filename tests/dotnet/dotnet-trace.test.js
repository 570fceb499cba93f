// Microsoft's reader and ours must tell the same story about the same recording.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { profileOf } from "../support/profile.js";
import { findDotnetTrace, skipUnless } from "../support/requirements.js";
import { folderWithTrace, TRACE } from "../trace/support/command.js";
import { recordOnFakeClock } from "../trace/support/recording.js";

const dotnetTrace = findDotnetTrace();
const options = { skip: skipUnless(dotnetTrace, "dotnet-trace") };

const GAME = `local function descend(depth)
  if depth == 0 then spend(7) else descend(depth - 1) end
end
local function update() descend(5) spend(11) end
local function draw() coroutine.wrap(function() spend(23) end)() end
for _ = 1, 40 do update() draw() end
load("function late() spend(300) end", "=día;\\"2\\".lua")()
late()`;

/** Frames that dotnet-trace adds around every stack. */
const SCAFFOLDING = /^(Process32 |\(Non-Activities\)$|Threads$|Thread \(|\w+_TIME$)/;

// dotnet-trace keeps weights as 32-bit floats, and prints percentages to two places.
const TOLERANCE_MS = 0.01;
const TOLERANCE_PERCENT = 0.011;

/** Our name for a frame that dotnet-trace calls `lua!game.lua.update:12`. */
function ourName(theirName) {
  return theirName
    .replace(/^(lua!\[C\]|samplepoint!)\./, "")
    .replace(/^lua!(.*\.lua)\.(.*):(\d+)$/, "$2 ($1:$3)");
}

function runDotnetTrace(folder, ...args) {
  return execFileSync(dotnetTrace, args, { cwd: folder, encoding: "utf8" });
}

/** Milliseconds by "root;...;leaf", replayed from speedscope's open and close events. */
function theirStacks(folder) {
  runDotnetTrace(folder, "convert", TRACE, "--format", "speedscope");
  const { shared, profiles } = JSON.parse(readFileSync(join(folder, "game.speedscope.json")));
  assert.equal(profiles.length, 1, "only the sampled thread should have a profile");

  const stacks = new Map();
  const open = [];
  let previousAt = profiles[0].startValue;
  for (const { type, frame, at } of profiles[0].events) {
    if (at > previousAt) {
      const names = open.filter((name) => !SCAFFOLDING.test(name));
      const path = names.map(ourName).join(";");
      stacks.set(path, (stacks.get(path) ?? 0) + at - previousAt);
    }
    previousAt = at;
    if (type === "O") {
      open.push(shared.frames[frame].name);
    } else {
      open.pop();
    }
  }
  return stacks;
}

function assertAgree(theirs, ours, tolerance) {
  assert.ok(ours.size > 0);
  for (const key of new Set([...theirs.keys(), ...ours.keys()])) {
    const [their, our] = [theirs.get(key) ?? 0, ours.get(key) ?? 0];
    assert.ok(Math.abs(their - our) <= tolerance, `${key}: dotnet-trace ${their}, ours ${our}`);
  }
}

async function assertStacksAgree(t, source, edit = (bytes) => bytes) {
  const bytes = edit(await recordOnFakeClock(source));
  const { folder } = folderWithTrace(t, bytes);
  assertAgree(theirStacks(folder), profileOf(bytes).stacks, TOLERANCE_MS);
}

test("convert gives the same stacks and times", options, (t) => assertStacksAgree(t, GAME));

test("convert agrees on deep stacks, across sequence points", options, (t) => {
  const source = `local function dive(depth)
      if depth == 0 then spend(3) else dive(depth - 1) end
    end
    for depth = 700, 1100 do dive(depth) end`;
  return assertStacksAgree(t, source);
});

test("convert recovers the same time from a cut file", options, (t) =>
  assertStacksAgree(t, GAME, (bytes) => bytes.subarray(0, -100)),
);

test("report topN gives the same self and total shares", options, async (t) => {
  const { folder, samplepoint } = folderWithTrace(t, await recordOnFakeClock(GAME));
  const { functions, durationMs } = JSON.parse(samplepoint("report", TRACE, "--json").stdout);
  const table = runDotnetTrace(folder, "report", TRACE, "topN", "-n", "100");
  const rows = [...table.matchAll(/^\d+\. +(?<name>.+?) +(?<total>[\d.]+)% +(?<self>[\d.]+)%/gm)]
    .map((match) => match.groups)
    .filter(({ name }) => !SCAFFOLDING.test(name));

  for (const measure of ["self", "total"]) {
    const theirs = rows.map((row) => [ourName(row.name), Number(row[measure])]);
    const ours = functions.map((row) => [row.name, (100 * row[`${measure}Ms`]) / durationMs]);
    assertAgree(new Map(theirs), new Map(ours), TOLERANCE_PERCENT);
  }
});
