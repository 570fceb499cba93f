import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { join } from "node:path";
import { test } from "node:test";
import { fileURLToPath } from "node:url";
import { build } from "esbuild";
import { readTrace, readTraceFile } from "../../../dist/query/node.js";
import { folderWithTrace, TRACE } from "../support/command.js";
import { u32 } from "../support/encoding.js";
import { gameTrace, levelsTrace, TraceBuilder } from "../support/trace-builder.js";

const ROOT = fileURLToPath(new URL("../../..", import.meta.url));
const LEVELS = levelsTrace().stop();
const FIGHT = "Boss:fight (src/game.lua:20)";

test("a function has its times, shares, callers, callees and lines", () => {
  assert.deepEqual(readTrace(gameTrace().stop()).function("update"), {
    name: "update (game.lua:12)",
    selfMs: 25,
    totalMs: 85,
    selfShare: 0.25,
    totalShare: 0.85,
    callers: [{ name: "<main> (game.lua:0)", ms: 85 }],
    callees: [{ name: "string.gsub", ms: 60 }],
    lines: [
      { line: 13, selfMs: 25, totalMs: 25, selfShare: 0.25, totalShare: 0.25 },
      { line: 14, selfMs: 0, totalMs: 50, selfShare: 0, totalShare: 0.5 },
      { line: 15, selfMs: 0, totalMs: 10, selfShare: 0, totalShare: 0.1 },
    ],
  });
});

test("a recursive function is its own caller, once for each stack", () => {
  const builder = new TraceBuilder();
  const dive = builder.script("dive", "a.lua", 1)();
  const { callers } = readTrace(builder.spend(4, [dive, dive, dive]).stop()).function("dive");

  assert.deepEqual(callers, [{ name: "dive (a.lua:1)", ms: 4 }]);
});

test("a function goes by its name with any part of its place", () => {
  const trace = readTrace(LEVELS);

  for (const place of ["", " (game.lua)", " (game.lua:20)", " (src/game.lua)"]) {
    assert.equal(trace.function(`Boss:fight${place}`).name, FIGHT);
  }
  assert.throws(() => trace.function("Boss:fight (ame.lua)"), { name: "TraceQueryError" });
});

test("an unknown name throws with near matches, and never reads as zero", () => {
  const trace = readTrace(LEVELS);

  assert.throws(() => trace.function("fight"), /did you mean "Boss:fight \(src\/game\.lua:20\)"/);
  assert.throws(() => trace.function("zzz"), /the trace has "<main>/);
  assert.deepEqual([trace.has("fight"), trace.has("Boss:fight")], [false, true]);
});

test("a name that several functions have throws and lists them", () => {
  const builder = new TraceBuilder();
  builder.spend(1, [builder.script("f", "a.lua", 1)(), builder.script("f", "b.lua", 1)()]);
  const trace = readTrace(builder.stop());

  assert.throws(() => trace.function("f"), /any of "f \(a\.lua:1\)", "f \(b\.lua:1\)"/);
  assert.equal(trace.function("f (b.lua)").selfMs, 1);
});

test("a function that a filter leaves out is known, and has no time", () => {
  const trace = readTrace(LEVELS, { from: "boss" });

  assert.deepEqual([trace.function("load").totalShare, trace.has("load")], [0, false]);
});

test("allocations come by function and by type", () => {
  const allocations = readTrace(LEVELS).allocations();

  assert.equal(allocations.bytes, 10_000);
  assert.deepEqual(allocations.function("load"), {
    name: "load (src/game.lua:5)",
    selfBytes: 0,
    totalBytes: 6000,
  });
  assert.deepEqual(allocations.types[1], { type: "table", bytes: 4000, objects: 80 });
  assert.throws(() => readTrace(gameTrace().stop()).allocations(), /allocations: true/);
});

test("the app's own events are kept on request, timed from the first sample", () => {
  const type = { provider: "MyGame", id: 1, name: "Loaded", fields: [[9, "Enemies"]] };
  const builder = new TraceBuilder().status().sample([], { atMs: 100 });
  const bytes = builder.event(type, u32(12), { atMs: 103 }).mark("done", 104).finish();
  const trace = readTrace(bytes, { events: true });

  assert.deepEqual(trace.events("Loaded"), [
    { provider: "MyGame", name: "Loaded", timeMs: 3, fields: { Enemies: 12 } },
  ]);
  assert.deepEqual(
    trace.events().map(({ name }) => name),
    ["Loaded", "Mark"],
  );
  assert.throws(() => readTrace(bytes).events(), /events: true/);
});

test("a cut or lossy trace says so", () => {
  const { warnings } = readTrace(gameTrace().lose(2).status().stop().subarray(0, -1));

  assert.match(warnings.join("\n"), /cut short\n2 events were lost/);
});

test("a file and an ArrayBuffer read as the bytes do", async (t) => {
  const path = join(folderWithTrace(t, LEVELS).folder, TRACE);
  const options = { labels: { level: "tower" } };

  assert.equal((await readTraceFile(path, options)).durationMs, 40);
  assert.equal(readTrace(Uint8Array.from(LEVELS).buffer, options).durationMs, 40);
});

test("a misspelt option, or a path in place of bytes, is a TypeError", () => {
  assert.throws(() => readTrace(LEVELS, { label: {} }), /TypeError: "label" is not one of/);
  assert.throws(() => readTrace("game.nettrace"), /TypeError: .*readTraceFile/);
});

test("samplepoint/trace bundles for a browser, without files", async () => {
  const { metafile } = await build({
    stdin: { contents: 'export * from "samplepoint/trace";', resolveDir: ROOT },
    tsconfigRaw: {},
    bundle: true,
    format: "esm",
    metafile: true,
    write: false,
  });

  const [{ exports }] = Object.values(metafile.outputs);
  assert.deepEqual(exports, ["TraceFormatError", "TraceQueryError", "readTrace"]);
});

test("the example of a test passes", () => {
  const env = { ...process.env, NODE_TEST_CONTEXT: undefined };
  const args = ["--test", "--test-reporter=tap", "examples/testing/inventory.test.js"];
  const { status, stdout } = spawnSync(process.execPath, args, {
    cwd: ROOT,
    env,
    encoding: "utf8",
  });

  assert.match(stdout, /^# pass 2$/m);
  assert.equal(status, 0);
});

test("labels of another shape are a TypeError, and never measure the whole trace", () => {
  const map = new Map([["level", "cave"]]);

  for (const labels of [map, "level=cave", ["cave"], null, { level: [] }, { level: undefined }]) {
    assert.throws(() => readTrace(LEVELS, { labels }), /TypeError: labels must be/);
  }
});

test("a name that is no string, or bytes in place of a path, is a TypeError", async () => {
  assert.throws(() => readTrace(LEVELS).has(/fight/), /name must be a string/);
  await assert.rejects(readTraceFile(LEVELS), /TypeError: .*use readTrace$/);
});

test("a .NET method goes by any end of its dotted name", () => {
  const builder = new TraceBuilder();
  const method = { namespace: "App.Map`1[System.Int32]", name: "Get", signature: "void  (bool)" };
  const trace = readTrace(builder.spend(5, [builder.method(method)]).stop());

  for (const name of ["Get", "Get(bool)", "Map`1[System.Int32].Get", `${method.namespace}.Get`]) {
    assert.equal(trace.function(name).selfMs, 5);
  }
  assert.deepEqual([trace.has("et"), trace.has("Int32].Get")], [false, false]);
});
