import assert from "node:assert/strict";
import { test } from "node:test";
import { createLua } from "../../dist/lua/index.js";
import { createQuickJS } from "../../dist/quickjs/index.js";
import { hashSource } from "../../dist/trace/index.js";
import { profileOf } from "../support/profile.js";
import { findDotnetTrace, skipUnless } from "../support/requirements.js";
import { folderWithTrace } from "../trace/support/command.js";
import { convertedStacks } from "./support/dotnet-trace.js";

const options = { skip: skipUnless(findDotnetTrace(), "dotnet-trace") };

const LUA = `local a, b = {run = function() spend(10) end}, {run = function() spend(30) end}
  for _ = 1, 100 do a.run() b.run() end`;
const JAVASCRIPT = `class A{run(){spend(10)}}class B{run(){spend(30)}}
  for (let round = 0; round < 100; round++) { new A().run(); new B().run() }`;

/** The last second of `source`, from a ring buffer. */
async function record(create, name, source) {
  let nowMs = 1000;
  performance.now = () => nowMs;
  const guest = await create({ perf: true }).finally(() => delete performance.now);
  guest.setGlobal("spend", (ms) => void (nowMs += ms));
  const ring = guest.profiler.start({ keepSeconds: 1 });
  guest.run(source, { name });
  return ring.snapshot();
}

const timesInRun = (stacks) =>
  [...stacks]
    .filter(([path]) => /run.*spend$/.test(path))
    .map(([, ms]) => Math.round(ms))
    .sort((a, b) => a - b);

for (const [create, name, source] of [
  [createLua, "min.lua", LUA],
  [createQuickJS, "min.js", JAVASCRIPT],
]) {
  test(`both readers keep apart two functions on one line of ${name}`, options, async (t) => {
    const bytes = await record(create, name, source);
    const ours = profileOf(bytes, { columns: true });
    const theirs = convertedStacks(folderWithTrace(t, bytes).folder).stacks;

    const [cheapMs, dearMs] = timesInRun(ours.stacks);
    assert.ok(Math.abs(dearMs / cheapMs - 3) < 0.4, `${cheapMs} and ${dearMs}`);
    assert.deepEqual(timesInRun(theirs), [cheapMs, dearMs]);
    assert.doesNotMatch([...theirs.keys()].join(), /\?!\?/);
    for (const frame of ours.frames.filter(({ functionName }) => functionName === "run")) {
      assert.equal(frame.name, `run (${name}:1:${frame.definedColumn})`);
      assert.equal(frame.sourceHash, hashSource(Buffer.from(source)));
    }
  });
}
