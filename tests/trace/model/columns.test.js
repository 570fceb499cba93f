import assert from "node:assert/strict";
import { test } from "node:test";
import { gunzipSync } from "node:zlib";
import fc from "fast-check";
import { Profile as PprofProfile } from "pprof-format";
import { cpuprofile } from "../../../dist/analysis/export/cpuprofile.js";
import { pprofTime } from "../../../dist/analysis/export/pprof.js";
import { speedscopeTime } from "../../../dist/analysis/export/speedscope.js";
import { readTrace } from "../../../dist/query/index.js";
import { hashSource, readProfile } from "../../../dist/trace/index.js";
import { profileOf } from "../../support/profile.js";
import { TraceBuilder } from "../support/trace-builder.js";

const HASH = "00000000000000ab";

function minifiedTrace() {
  const trace = new TraceBuilder().status();
  const script = (name, column, tier) =>
    trace.script(name, "lib/p.min.js", 1, { column, tier, sourceHash: HASH })();
  const [main, cheap, dear] = [script("main", 70), script("run", 17), script("run", 45)];
  return trace
    .spend(10, [main, cheap], [80, 20])
    .spend(20, [main, dear], [5_000_000, 50])
    .spend(30, [main, dear], [5_000_000, 60])
    .spend(40, [main, script("run", 45, 1)])
    .stop();
}

test("only functions that would read alike show their columns", () => {
  assert.deepEqual(Object.fromEntries(profileOf(minifiedTrace()).stacks), {
    "main (lib/p.min.js:1);run (lib/p.min.js:1:17)": 10,
    "main (lib/p.min.js:1);run (lib/p.min.js:1:45)": 90,
  });
});

test("a name may give the column whether or not the frame shows it", () => {
  const trace = readTrace(minifiedTrace());
  assert.equal(trace.function("run (p.min.js:1:17)").selfMs, 10);
  assert.equal(trace.function("main (p.min.js:1:70)").totalMs, 100);
  assert.equal(trace.has("main (p.min.js:1:71)"), false);
  assert.throws(() => trace.function("run (p.min.js:1)"), /any of .*:1:17.*:1:45/);
});

test("samples have their columns when those are asked for", () => {
  const columnsOf = (options) =>
    readProfile(minifiedTrace(), options).stacks.map(({ locations, ms }) =>
      [...locations.map(({ column }) => column), ms].join(),
    );
  assert.deepEqual(columnsOf({ columns: true }), [
    "80,20,10",
    "5000000,50,20",
    "5000000,60,30",
    "0,0,40",
  ]);
  assert.deepEqual(columnsOf(), ["0,0,10", "0,0,50", "0,0,40"]);
});

test("each export has the columns, counted in its own way", () => {
  const profile = readProfile(minifiedTrace(), { columns: true, timeline: true });
  const parsed = (pieces) => JSON.parse([...pieces].join(""));

  const { nodes } = parsed(cpuprofile(profile));
  assert.deepEqual(
    nodes.map(({ callFrame }) => callFrame.columnNumber),
    [-1, 69, 16, 44],
  );
  const { frames } = parsed(speedscopeTime(profile, "title")).shared;
  assert.deepEqual(
    frames.map(({ col }) => col),
    [70, 17, 45],
  );
  const pprof = PprofProfile.decode(gunzipSync(pprofTime(profile)[0]));
  assert.equal(pprof.function.length, 3);
  assert.deepEqual(
    pprof.location.map(({ line }) => Number(line[0].column)),
    [80, 20, 5_000_000, 50, 60, 0, 0],
  );
});

test("a function that ran from two texts matches no file, but each of its samples does", () => {
  const trace = new TraceBuilder().status();
  for (const sourceHash of [HASH, "ffffffffffffffff"]) {
    trace.spend(1, [trace.script("update", "game.lua", 3, { column: 1, sourceHash })()]);
  }
  const { frames, stacks } = readProfile(trace.stop());
  assert.deepEqual(
    frames.map(({ name, sourceHash }) => [name, sourceHash]),
    [["update (game.lua:3)", "mixed"]],
  );
  assert.deepEqual(
    stacks.map(({ locations }) => locations[0].sourceHash),
    [HASH, "ffffffffffffffff"],
  );
});

test("the hash is FNV-1a of the text, however the file was saved", () => {
  const fnv = (bytes) =>
    bytes.reduce(
      (hash, byte) => BigInt.asUintN(64, (hash ^ BigInt(byte)) * 0x100000001b3n),
      0xcbf29ce484222325n,
    );
  const line = fc.string({ unit: "grapheme" }).filter((text) => !/[\r\n]/.test(text));
  const start = fc.constantFrom("", "\ufeff", "#!/bin/lua", "\ufeff#");
  const lineEnd = fc.constantFrom("\n", "\r\n", "\r");
  fc.assert(
    fc.property(start, fc.array(line), lineEnd, (first, lines, end) => {
      const hash = hashSource(Buffer.from([first, ...lines].join(end)));
      assert.match(hash, /^[\da-f]{16}$/);
      assert.equal(BigInt(`0x${hash}`), fnv(Buffer.from(["", ...lines].join("\n"))));
    }),
  );
});
