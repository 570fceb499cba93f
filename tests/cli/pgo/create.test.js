import assert from "node:assert/strict";
import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { DEBUG_INFO_START, debugInfoRest } from "../../../dist/analysis/pgo/debug-info-json.js";
import { parsePgoProfile } from "../../../dist/runtimes/lua/pgo/format.js";
import { CompilationLog, readProfile } from "../../../dist/trace/index.js";
import { assertConserved, countsOf } from "../../analysis/pgo/support/flows.js";
import { OTHER_SCHEMA } from "../../runtimes/lua/pgo/support/profiles.js";
import { CLAMP, JitTrace, SUM } from "../../analysis/pgo/support/traces.js";
import { assertOneLineError, folderWithTrace, TRACE } from "../../trace/support/command.js";

const WITH_DUMP = ["--precise-debug-info-file", "info.json"];

/** Runs the command on `bytes`, beside any other `files`. */
function create(t, bytes, options = [], files = {}) {
  const { folder, samplepoint } = folderWithTrace(t, bytes);
  Object.entries(files).forEach(([name, content]) => writeFileSync(join(folder, name), content));
  const result = samplepoint("pgo", "create", TRACE, "-o", "game.pgo", ...options);
  const path = join(folder, "game.pgo");
  assert.equal(existsSync(path), result.status === 0, result.stderr);
  const profile = existsSync(path)
    ? parsePgoProfile(readFileSync(path, "utf8"))
    : { functions: [] };
  profile.functions.forEach(assertConserved);
  const counts = Object.fromEntries(profile.functions.map((each) => [each.name, countsOf(each)]));
  return { ...result, profile, counts };
}

function dumpOf(trace) {
  const compilations = new CompilationLog({ keepsSites: true });
  readProfile(trace.stop(), { compilations });
  return { "info.json": [DEBUG_INFO_START, ...debugInfoRest(compilations, 0)].join("") };
}

/** `sum` is code 7, with `clamp` inlined. The interpreter knows `clamp` as function 1. */
function describedTrace() {
  return new JitTrace().watch(1, CLAMP).compile(7, SUM).inline(7, CLAMP);
}

/** 100 calls of `sum` that each loop twice, and 30 calls of `clamp` in the interpreter. */
function withBursts(trace) {
  const early = "20000 20007";
  const late = "20001 20011";
  return trace
    .spend(1, [trace.frame(SUM, 1)(3)])
    .burst(800, `7,2 ${early} 11 ${late} 10 13`)
    .burst(60, "-1,1 11");
}

const BURST_COUNTS = { clamp: [230, 100, 130], sum: [100, 200, 100] };

test("each record stands for its burst's share, and all copies of a function add up", (t) => {
  const { profile, counts, stderr } = create(t, withBursts(describedTrace()).stop());
  assert.deepEqual(counts, BURST_COUNTS);
  assert.equal(profile.source, "branch records");
  assert.deepEqual(profile.functions[1], {
    name: "sum",
    chunk: "game.lua",
    definedLine: 1,
    schema: SUM.schema,
    instructions: 7,
    entries: 100,
    blocks: [
      { offset: 0, line: 2, count: 100 },
      { offset: 2, line: 3, count: 200 },
      { offset: 6, line: 5, count: 100 },
    ],
    edges: [
      { from: 0, to: 2, count: 0 },
      { from: 0, to: 1, count: 100 },
      { from: 1, to: 1, count: 100 },
      { from: 1, to: 2, count: 100 },
    ],
    operands: [],
    calls: [],
  });
  assert.match(stderr, /attributed 100.0% of the branches behind 10 records, 46.5% in inlined/);
  assert.match(stderr, /wrote 2 functions to game\.pgo/);
});

test("without inlinee attribution, an inlinee's branches go to the block that calls it", (t) => {
  const bytes = withBursts(describedTrace()).stop();
  const { counts } = create(t, bytes, ["--no-inlinee-attribution"]);
  assert.deepEqual(counts.clamp, [30, 0, 30]);
  assert.ok(counts.sum[1] > BURST_COUNTS.sum[1]);
});

test("several traces add up, though their ids mean different functions", (t) => {
  const other = new JitTrace().compile(1, SUM).compile(7, CLAMP).burst(20, "7,0 7").stop();
  const { counts, profile, stderr } = create(
    t,
    withBursts(describedTrace()).stop(),
    ["other.nettrace", "empty.nettrace"],
    { "other.nettrace": other, "empty.nettrace": new JitTrace().finish() },
  );
  assert.deepEqual(counts, { ...BURST_COUNTS, clamp: [240, 110, 130] });
  const runs = Object.fromEntries(profile.functions.map(({ name, runs = 1 }) => [name, runs]));
  assert.deepEqual(runs, { clamp: 2, sum: 1 });
  assert.match(stderr, /warning: nothing in empty\.nettrace could be used: it holds no samples/);
});

test("records that fit no block are counted as not attributed", (t) => {
  const strays = "9,1 7,14 40001 12 -5,1";
  const { counts, stderr } = create(t, withBursts(describedTrace()).burst(860, strays).stop());
  assert.deepEqual(counts, BURST_COUNTS);
  assert.match(stderr, /attributed 50.0% of/);
});

/** A million rounds of the loop at 3 ns an instruction, and then time that says nothing of counts. */
function sampledTrace(trace = describedTrace()) {
  const [sum, clamp] = [trace.frame(SUM, 1), trace.frame(CLAMP, 1)];
  return trace
    .spend(3, [sum(2)])
    .spend(9, [sum(3)])
    .spend(6, [sum(3), clamp(11)])
    .spend(6, [sum(3), clamp(14)])
    .spend(500, [sum(3), clamp(12), trace.builtin("[gc]")]);
}

function inMillions(counts) {
  return counts.map((count) => Math.round(count / 1e5) / 10);
}

test("samples become executions by block length, and a loop's line goes to its body", (t) => {
  const { profile, counts, stderr } = create(t, sampledTrace().stop());
  assert.equal(profile.source, "samples");
  assert.deepEqual(inMillions(counts.sum), [0, 1, 0]);
  assert.deepEqual(inMillions(counts.clamp), [1, 0, 1]);
  assert.match(stderr, /100.0% of the 24.0 ms sampled in Lua code, 50.0% in inlined code/);
});

test("without inlinee attribution only a real call of a function counts for it", (t) => {
  const trace = sampledTrace();
  const [sum, clamp] = [trace.frame(SUM, 1), trace.frame(CLAMP, 1)];
  trace.spend(6, [sum(5), clamp(11)]).spend(6, [sum(5), clamp(12)]);
  const { counts } = create(t, trace.stop(), ["--no-inlinee-attribution"]);
  assert.deepEqual(inMillions(counts.sum), [0, 2, 0]);
  assert.deepEqual(inMillions(counts.clamp), [1, 1, 0]);
});

test("--no-branch-records uses the samples of a trace that has both", (t) => {
  const bytes = sampledTrace().burst(60, "-1,0 7").stop();
  assert.deepEqual(create(t, bytes).counts, { clamp: [30, 30, 0] });
  assert.deepEqual(inMillions(create(t, bytes, ["--no-branch-records"]).counts.clamp), [1, 0, 1]);
});

test("the dump alone explains a trace that has no debug info", (t) => {
  const dump = dumpOf(describedTrace());
  const [bursts, samples] = [withBursts, sampledTrace].map((fill) => fill(new JitTrace()).stop());
  assert.deepEqual(create(t, bursts, WITH_DUMP, dump).counts, BURST_COUNTS);
  assert.deepEqual(inMillions(create(t, samples, WITH_DUMP, dump).counts.clamp), [1, 0, 1]);
  assertOneLineError(create(t, bursts), /lacks the debug info.*--precise-debug-info-file/);
  assertOneLineError(create(t, samples), /lacks the debug info.*--precise-debug-info-file/);
});

test("a dump from another run is refused, with what gave it away", (t) => {
  const refused = (other, cause) =>
    assertOneLineError(create(t, sampledTrace().stop(), WITH_DUMP, dumpOf(other)), cause);
  refused(new JitTrace().compile(7, CLAMP), /info\.json is from another run.*has clamp.*has sum/);
  refused(new JitTrace().compile(7, { ...SUM, schema: OTHER_SCHEMA }), /sum .* has other code/);
  refused(new JitTrace().compile(8, SUM), /none of the trace's functions/);
});

test("a damaged dump is refused", (t) => {
  const good = dumpOf(describedTrace())["info.json"];
  const refused = (text, cause) =>
    assertOneLineError(create(t, sampledTrace().stop(), WITH_DUMP, { "info.json": text }), cause);
  refused(good.slice(0, -20), /cannot read info\.json: it is not JSON, or was cut short/);
  refused("Nettrace, but no more of one than its first word", /cannot read info\.json: /);
  refused("[]", /not written by "run --dump-precise-debug-info"/);
  refused(good.replace('"version":1', '"version":2'), /version 2 is not supported/);
  refused(good.replace('"flowGraphs"', '"other"'), /no flow graphs/);
  refused(good.replace('"parent":0', '"parent":1'), /"parent" is not an earlier node/);
});

test("a trace with nothing to attribute says why", (t) => {
  const interpreted = (trace) => trace.spend(5, [trace.frame(SUM, 0)(3)]).stop();
  const old = new JitTrace().compile(7, { ...SUM, schema: undefined });
  assertOneLineError(create(t, interpreted(new JitTrace())), /--no-jit.*run --branch-records/);
  assertOneLineError(create(t, interpreted(new JitTrace("js"))), /not a trace of Lua/);
  assertOneLineError(create(t, interpreted(old)), /name no flow graphs/);
});

test("a flow graph that is incomplete or leads nowhere is not used", (t) => {
  for (const blocks of [["2,0,0,1"], ["2,9,1,1", "4,0,0,2"], ["2,3,1,1", "2,0,0,2", "2,0,1,4"]]) {
    const trace = new JitTrace().compile(7, SUM).inline(7, { ...CLAMP, blocks });
    assert.deepEqual(create(t, withBursts(trace).stop()).counts, { sum: BURST_COUNTS.sum });
  }
});

test("damaged events are an error", (t) => {
  assertOneLineError(create(t, describedTrace().burst(9, "11").stop()), /damaged.*BranchBurst/);
  const trace = new JitTrace().graph({ ...SUM, blocks: ["1,2"] });
  assertOneLineError(create(t, trace.stop()), /damaged.*FlowGraph/);
});

test("the profile can go to standard output, and never over a trace that is being read", (t) => {
  const { samplepoint } = folderWithTrace(t, sampledTrace().stop());
  assertOneLineError(samplepoint("pgo", "create", TRACE, "-o", `./${TRACE}`), /being read/);
  const { stdout } = samplepoint("pgo", "create", TRACE, "-o", "-");
  assert.equal(parsePgoProfile(stdout).functions.length, 2);
});

test("it replaces a profile, even a damaged one, but no other file", (t) => {
  const { folder, samplepoint } = folderWithTrace(t, sampledTrace().stop());
  const createOver = (content) => {
    writeFileSync(join(folder, "old"), content);
    const result = samplepoint("pgo", "create", TRACE, "-o", "old");
    return { ...result, content: readFileSync(join(folder, "old"), "utf8") };
  };
  const refused = createOver("print(1)");
  assertOneLineError(refused, /cannot write old: it exists and is not a profile/);
  assert.equal(refused.content, "print(1)");
  for (const content of ["", `\ufeff{\n  "format": "samplepoint-pgo", "vers`]) {
    assert.equal(parsePgoProfile(createOver(content).content).functions.length, 2);
  }
});
