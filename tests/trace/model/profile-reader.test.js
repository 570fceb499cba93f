import assert from "node:assert/strict";
import { test } from "node:test";
import { readProfile } from "../../../dist/trace/index.js";
import { profileOf } from "../../support/profile.js";
import { readInChunks } from "../support/chunks.js";
import { join, u32, u64, wstr } from "../support/encoding.js";
import { gameTrace, levelsTrace, SAMPLE, TraceBuilder } from "../support/trace-builder.js";
import { METHOD_RUNDOWN, MODULE_RUNDOWN } from "../support/trace-builder.js";

const stacksOf = (bytes) => Object.fromEntries(profileOf(bytes).stacks);

test("a sample weighs the gap to the next one, and the end marker nothing", () => {
  const profile = profileOf(gameTrace().stop());

  assert.equal(profile.samples, 5);
  assert.equal(profile.events, 14);
  assert.equal(profile.durationMs, 100);
  assert.deepEqual(Object.fromEntries(profile.stacks), {
    "<main> (game.lua:0);update (game.lua:12);string.gsub": 60,
    "<main> (game.lua:0);update (game.lua:12)": 25,
    "[idle]": 15,
  });
});

test("each thread's samples are weighed apart", () => {
  const trace = new TraceBuilder();
  const [first, second] = [trace.builtin("first"), trace.builtin("second")];
  trace.sample([first], { threadId: 7, atMs: 1 }).sample([second], { threadId: 8, atMs: 2 });
  trace.sample([], { threadId: 7, atMs: 11 }).sample([], { threadId: 8, atMs: 5 });

  assert.deepEqual(stacksOf(trace.finish()), { first: 10, second: 3 });
});

test("equal and backward stamps weigh nothing", () => {
  const trace = new TraceBuilder();
  const [equal, backward, last] = ["equal", "backward", "last"].map((name) => trace.builtin(name));
  trace.sample([equal], { atMs: 5 }).sample([backward], { atMs: 5 }).sample([last], { atMs: 3 });

  assert.deepEqual(stacksOf(trace.sample([], { atMs: 9 }).finish()), { last: 4 });
});

test("times are exact with another tick rate and a clock beyond 2^53", () => {
  const trace = new TraceBuilder({ startTicks: 2n ** 62n + 1n, ticksPerSecond: 1e7 });
  trace.spend(0.0003, [trace.builtin("brief")]);

  assert.deepEqual(stacksOf(trace.stop()), { brief: 0.0003 });
});

test("a function announced twice is one frame", () => {
  const trace = new TraceBuilder();
  trace.spend(2, [trace.script("f", "a.lua", 1)()]).spend(3, [trace.script("f", "a.lua", 1)()]);

  const { functions } = profileOf(trace.stop());
  assert.deepEqual([...functions], [["f (a.lua:1)", { selfMs: 5, totalMs: 5 }]]);
});

test("a name keeps its own colons, digits and byte order mark", () => {
  const trace = new TraceBuilder();
  trace.spend(1, [trace.script("Obj:m:7", "\ufeffC:\\día🙂.lua", 3)(9)]);

  assert.deepEqual(readProfile(trace.stop()).stacks[0].locations, [
    {
      frame: {
        name: "Obj:m:7 (\ufeffC:\\día🙂.lua:3)",
        kind: "script",
        functionName: "Obj:m:7",
        chunk: "\ufeffC:\\día🙂.lua",
        definedLine: 3,
        definedColumn: 0,
        sourceHash: null,
      },
      line: 9,
      column: 0,
      tier: 0,
      sourceHash: null,
    },
  ]);
});

test("a sequence point discards stack ids", () => {
  const trace = new TraceBuilder();
  const [before, after] = [trace.builtin("before"), trace.builtin("after")];
  trace.spend(1, [before]).spend(1, [before]).sequencePoint().spend(4, [after]);
  trace.event(SAMPLE, u32(2), { threadId: 1, stackId: 2 }).sample([], { atMs: 14 });

  assert.deepEqual(stacksOf(trace.finish()), { before: 2, after: 4, "[no stack]": 8 });
});

test("gaps in sequence numbers are lost events, counted once", () => {
  const trace = new TraceBuilder().lose(2).status().lose(3).sequencePoint().status();

  assert.equal(readProfile(trace.lose(4).sequencePoint().finish()).lostEvents, 9);
});

test("the latest session status wins", () => {
  const trace = new TraceBuilder().status({ clockStepNs: 0 });
  trace.status({ intervalNs: 5e5, clockStepNs: 1e5, interrupted: true, callspec: "F:up*" });

  const { intervalMs, clockStepMs, interrupted, callspec } = readProfile(trace.finish());
  assert.deepEqual([intervalMs, clockStepMs, interrupted, callspec], [0.5, 0.1, true, "F:up*"]);
});

test("without a session status the interval is the header's and the clock step unknown", () => {
  const { intervalMs, clockStepMs } = readProfile(new TraceBuilder().finish());

  assert.deepEqual([intervalMs, clockStepMs], [2, null]);
});

test("unknown events and appended fields are ignored", () => {
  const trace = gameTrace({ appended: u64(7) });
  trace.event({ provider: "Samplepoint-Profiler", id: 99, fields: [[77, "Odd"]] }, u32(1));

  assert.deepEqual(stacksOf(trace.stop()), stacksOf(gameTrace().stop()));
});

test(".NET frames are named from rundown, as TraceEvent names them", () => {
  const start = 0x7ffa_0000_0000;
  const trace = new TraceBuilder({ pointerSize: 8 });
  trace.spend(1, [start + 499, start + 500, start + 1000, 1]).sample([]);
  const method = { type: METHOD_RUNDOWN, namespace: "App.Program", signature: "void  (int32)" };
  trace.method({ ...method, start, name: "Main", moduleId: 5 });
  trace.method({ ...method, start: start + 1000, name: "Stub", moduleId: 6 });
  trace.event(MODULE_RUNDOWN, join(u64(5), u64(0), u32(8), u32(0), wstr("C:\\bin\\App.dll")));

  assert.deepEqual(stacksOf(trace.finish()), {
    "App!App.Program.Main(int32);?!?;ManagedModule!App.Program.Stub(int32);?!?": 1,
  });
});

test("the profile is the same however the input is divided", () => {
  const bytes = levelsTrace().stop();
  const spelledOut = (profile) => [profile, profile.stacks.map(({ locations }) => locations)];

  for (const chunkSize of [1, 2, 3, 7, 64, 1000]) {
    assert.deepEqual(spelledOut(readInChunks(bytes, chunkSize)), spelledOut(readProfile(bytes)));
  }
});

test("a scope is a frame of its own kind, named as given", () => {
  const trace = new TraceBuilder();
  const [{ locations }] = readProfile(trace.spend(1, [trace.scope("step:2")]).stop()).stacks;

  assert.deepEqual([locations[0].frame.name, locations[0].frame.kind], ["step:2", "scope"]);
});

test("the longest gap leaves out idle time", () => {
  const trace = gameTrace();

  assert.equal(readProfile(trace.spend(900, [trace.builtin("[idle]")]).stop()).longestGapMs, 50);
});

test("the timeline has each sample that took time, in order", () => {
  const trace = new TraceBuilder();
  const [a, b] = [trace.builtin("a"), trace.builtin("b")];
  trace.sample([a], { atMs: 500 }).sample([b], { atMs: 502 }).sample([b], { atMs: 502 });
  const bytes = trace.sample([a], { atMs: 505 }).sample([], { atMs: 506 }).finish();
  const { timeline, stacks } = readProfile(bytes, { timeline: true });

  assert.deepEqual(
    [...timeline.get(1)].map(({ stack, ms }) => `${stack.locations[0].frame.name} ${ms}`),
    ["a 2", "b 3", "a 1"],
  );
  assert.equal([...timeline.get(1)][2].stack, stacks[0]);
  assert.equal(readProfile(bytes).timeline, null);
});

test("counters leave out values that are not finite, and names beyond the limit", () => {
  const trace = new TraceBuilder().counter("c0", NaN);
  for (let index = 0; index < 1002; index++) {
    trace.counter(`c${index}`, index);
  }
  const { counters, warnings } = readProfile(trace.finish());

  assert.deepEqual([counters.length, counters[0].mean], [1000, 0]);
  assert.deepEqual(
    warnings.map(({ count }) => count),
    [1, 2],
  );
});

test("a long timeline is whole, and can be gone through twice", () => {
  for (const length of [511, 512, 513]) {
    const trace = new TraceBuilder();
    const bytes = trace.work(length, [trace.builtin("work")]).stop();
    const samples = readProfile(bytes, { timeline: true }).timeline.get(1);

    assert.deepEqual([[...samples].length, [...samples].length], [length, length]);
  }
});
