import assert from "node:assert/strict";
import { mkdirSync, writeFileSync } from "node:fs";
import { join as joinPath } from "node:path";
import { test } from "node:test";
import { pathToFileURL } from "node:url";
import { gzipSync } from "node:zlib";
import { readProfile } from "../../../dist/trace/index.js";
import { readTrace, readTraceFile } from "../../../dist/trace/query/node.js";
import { ProfileSum } from "../../../dist/trace/sum/profile-sum.js";
import { join, u32, u64, wstr } from "../support/encoding.js";
import { scratchFolder } from "../support/scratch.js";
import { gameTrace, levelsTrace, TraceBuilder } from "../support/trace-builder.js";

const SURVIVOR = { provider: "Samplepoint-Profiler", id: 8 };
const CENSUS = { provider: "Samplepoint-Profiler", id: 9 };
const GAME = gameTrace().stop();
const LEVELS = levelsTrace().stop();

function sumOf(traces, options) {
  const sum = new ProfileSum(options);
  traces.forEach((bytes, index) => sum.add(`#${index}`, readProfile(bytes, sum.readOptions)));
  return sum.finish();
}

/** 10 ms in `update`. `prepare` is given the builder first. */
function updateTrace({ prepare = () => {}, script = {}, status = {}, ms = 10 } = {}) {
  const trace = new TraceBuilder().status(status);
  const update = trace.script("update", "game.lua", 12, script);
  prepare(trace);
  return trace.spend(ms, [update(13)]).stop();
}

/** A trace of the recording that began at `startTicks`, at whose end `bytes` are live. */
function censusTrace({ startTicks, fromMs, bytes, level = "cave" }) {
  const trace = new TraceBuilder({ startTicks }).status({ allocationInterval: 1000 });
  const stack = [trace.script("leak", "game.lua", 1)(2)];
  trace.label(0, "level", level).sample(stack, { atMs: fromMs });
  trace.sample([], { atMs: fromMs + 10 });
  const survivor = join(wstr("table"), u64(bytes), u64(50), u64(startTicks + 1_000_000n));
  trace.event(SURVIVOR, survivor, { stackId: trace.stack(stack) });
  return trace.event(CENSUS, u32(1)).finish();
}

test("traces add up by time, whatever their intervals and addresses", () => {
  const coarse = updateTrace({ status: { intervalNs: 10e6 }, ms: 40 });
  const trace = readTrace([GAME, gzipSync(coarse)]);
  assert.equal(trace.durationMs, 140);
  assert.deepEqual(trace.sum, { traces: 2, unmatched: 0, unreadable: [], shortestIntervalMs: 1 });
  const { selfMs, totalMs, lines } = trace.function("update");
  assert.deepEqual([selfMs, totalMs, lines[0].line, lines[0].selfMs], [65, 125, 13, 65]);
  assert.deepEqual(trace.warnings, []);
});

test("allocations, labels, marks, counters, collections and warnings add up", () => {
  const trace = readTrace([LEVELS, LEVELS, GAME]);
  const { bytes, types, collections } = trace.allocations();
  assert.deepEqual([bytes, types[1]], [20000, { type: "table", bytes: 8000, objects: 160 }]);
  assert.deepEqual(collections, [
    { kind: "full", count: 4, maxHeapBytes: 2500, lastHeapBytes: 1500 },
  ]);
  assert.deepEqual(trace.labels[0].values[0], { value: "cave", ms: 100 });
  assert.deepEqual(trace.marks[0], { name: "boss", count: 2, firstMs: 30, lastMs: 30 });
  assert.deepEqual(trace.counters, [
    { name: "enemies", count: 4, min: 2, mean: 3.5, max: 5, last: 5 },
  ]);
  assert.deepEqual(trace.warnings, [
    "a scope was left open (6 times)",
    "allocations were sampled in only 2 of the 3 traces",
  ]);
});

test("a filter applies to each trace, and only needs to match in one", () => {
  const ofLevel = (level) => updateTrace({ prepare: (trace) => trace.label(0, "level", level) });
  const traces = [ofLevel("cave"), ofLevel("tower"), GAME];
  const both = readTrace(traces, { labels: { level: ["cave", "tower"] } });
  assert.deepEqual([both.durationMs, both.sum.traces, both.sum.unmatched], [20, 2, 1]);
  assert.equal(readTrace(traces, { fromMs: 4, toMs: 20 }).durationMs, 6 + 6 + 16);
  assert.throws(() => readTrace(traces, { labels: { level: "sea" } }), /no trace matches.*=cave/);
  assert.throws(() => readTrace(traces, { labels: { level: ["cave", "twer"] } }), /level=twer/);
});

test("of one recording only the latest census counts, in any order", () => {
  const [first, second, other] = [
    censusTrace({ startTicks: 1n, fromMs: 0, bytes: 5000 }),
    censusTrace({ startTicks: 1n, fromMs: 10, bytes: 3000 }),
    censusTrace({ startTicks: 2n, fromMs: 0, bytes: 400 }),
  ];
  assert.equal(readTrace([first, second]).live().bytes, 3000);
  assert.equal(readTrace([second, other, first]).live().bytes, 3400);
  assert.deepEqual(
    sumOf([second, first]).live.survivors.map(({ atMs, bytes }) => [atMs, bytes]),
    [[1, 3000]],
  );
});

test("what a later census lacks is not live, even if the filter matches nothing in its trace", () => {
  const traces = [
    censusTrace({ startTicks: 1n, fromMs: 0, bytes: 5000 }),
    censusTrace({ startTicks: 1n, fromMs: 10, bytes: 3000, level: "tower" }),
  ];
  assert.equal(readTrace(traces, { labels: { level: "cave" } }).live().bytes, 0);
});

test("traces of one recording that overlap are warned of, and those that follow are not", () => {
  const from = (fromMs) => censusTrace({ startTicks: 1n, fromMs, bytes: 1 });
  assert.match(readTrace([from(0), from(5)]).warnings.join(), /overlap/);
  assert.deepEqual(readTrace([from(0), from(10)]).warnings, []);
});

test("stacks and labels do not grow with the number of traces", () => {
  const ofUser = (user) =>
    updateTrace({
      prepare: (trace) => trace.label(0, "frame", user).label(1, "user", user).label(2, "os", "a"),
    });
  const traces = Array.from({ length: 1200 }, (_, user) => ofUser(String(user)));
  const { stacks, labels } = sumOf(traces);
  assert.deepEqual([stacks.length, labels[0].values.length, labels[0].otherMs], [1, 1000, 2000]);

  const tagged = sumOf(traces, { tags: true }).stacks;
  assert.ok(tagged.length <= 101);
  tagged.forEach(({ tags }) => assert.deepEqual(tags, [{ key: "os", value: "a" }]));
});

test("a function is one across builds, and each line keeps the hash of its text", () => {
  const builds = [
    updateTrace({ script: { column: 1, sourceHash: "a" } }),
    updateTrace({ script: { column: 3, sourceHash: "b" } }),
    updateTrace(),
  ];
  const { frames, stacks } = sumOf(builds);
  assert.deepEqual(
    frames.map(({ name, sourceHash }) => [name, sourceHash]),
    [["update (game.lua:12)", "mixed"]],
  );
  assert.deepEqual(
    stacks.map(({ locations }) => locations[0].sourceHash?.at(-1)),
    ["a", "b", undefined],
  );
});

test("functions of one line are told apart, even if no trace has both", () => {
  const at = (column) => updateTrace({ script: { column, sourceHash: "a" } });
  assert.deepEqual(
    readTrace([at(1), at(9), at(9)]).functions.map(({ name, selfMs }) => [name, selfMs]),
    [
      ["update (game.lua:12:9)", 20],
      ["update (game.lua:12:1)", 10],
    ],
  );
});

test("a sum's slow frame is the slowest, and names its trace", () => {
  const slow = (ms) =>
    updateTrace({ ms, prepare: (trace) => trace.label(0, "frame", "7").mark("slow frame 7") });
  assert.deepEqual(readTrace([slow(30), slow(90), slow(40)]).slowFrame, {
    frameNumber: 7,
    ms: 90,
    trace: "traces[1]",
  });
});

test("a damaged trace adds nothing, not even its events, and is named", () => {
  const damaged = levelsTrace().raw(Uint8Array.of(99)).finish();
  const trace = readTrace([LEVELS, damaged, GAME].values(), { events: true });
  assert.deepEqual([trace.durationMs, trace.events().length], [200, 6]);
  assert.match(trace.warnings[0], /^traces\[1\] is left out: the trace is damaged/);
  assert.throws(() => readTrace([damaged, damaged]), { name: "TraceFormatError" });
  assert.throws(() => readTrace([]), /there are no traces/);
});

test("readTraceFile adds up folders and lists", async (t) => {
  const folder = scratchFolder(t);
  mkdirSync(joinPath(folder, "monday"));
  writeFileSync(joinPath(folder, "a.nettrace"), GAME);
  writeFileSync(joinPath(folder, "monday/b.nettrace.gz"), gzipSync(GAME));
  assert.equal((await readTraceFile(pathToFileURL(folder))).durationMs, 200);

  const missing = joinPath(folder, "missing");
  const { durationMs, sum } = await readTraceFile([missing, joinPath(folder, "a.nettrace")]);
  assert.equal(durationMs, 100);
  assert.deepEqual(sum.unreadable, [{ trace: missing, reason: "no such file or directory" }]);
});
