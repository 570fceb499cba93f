import assert from "node:assert/strict";
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { test } from "node:test";
import { gunzipSync, gzipSync } from "node:zlib";
import { Profile } from "pprof-format";
import { unpackColumn } from "../../../dist/base/number-columns.js";
import { sumOf } from "../../../dist/base/maps.js";
import { assertOneLineError, folderWithTrace } from "../../trace/support/command.js";
import { gameTrace, levelsTrace } from "../../trace/support/trace-builder.js";

const GAME = gameTrace().stop();

/** `good` has 200 ms in two traces, and `mixed` a bad one between two good. */
function setUp(t) {
  const { folder, samplepoint } = folderWithTrace(t, GAME);
  const files = {
    "good/1.nettrace": GAME,
    "good/2.nettrace.gz": gzipSync(gameTrace({ intervalNs: 10e6 }).stop()),
    "mixed/1.nettrace": GAME,
    "mixed/2.nettrace": "<html>",
    "mixed/3.nettrace": levelsTrace().stop(),
    "empty/notes.txt": "",
  };
  for (const [name, content] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    writeFileSync(join(folder, name), content);
  }
  return { folder, samplepoint };
}

test("report adds up files and folders", (t) => {
  const { stdout, stderr } = setUp(t).samplepoint("report", "good", "game.nettrace");
  assert.match(stdout, /^Sum of 3 traces\nDuration 300.0 ms, 15 samples, intervals 1 to 10 ms/);
  assert.match(stdout, /180\.0 +60\.0% .* string\.gsub/);
  assert.equal(stderr, "");
});

test("a bad trace is reported and stops no other, but check will not judge without it", (t) => {
  const { samplepoint } = setUp(t);
  const { stdout, stderr, status } = samplepoint("report", "mixed", "--json");
  const { durationMs, sum } = JSON.parse(stdout);
  assert.deepEqual([status, durationMs, sum.traces, sum.unreadable.length], [0, 200, 2, 1]);
  assert.match(stderr, /mixed.2\.nettrace is left out: not a \.nettrace file/);

  const checked = samplepoint("check", "mixed", "--max-total", "update=99%");
  assert.match(checked.stderr, /cannot check budgets by mixed, since a trace in it cannot be read/);
  assert.equal(checked.status, 2);
  assertOneLineError(
    samplepoint("report", "empty"),
    /no \.nettrace or \.nettrace\.gz file in empty/,
  );
});

test("every format holds the whole sum", (t) => {
  const { folder, samplepoint } = setUp(t);
  const total = (numbers) => sumOf(numbers, Number);
  const msByFormat = {
    folded: (file) => total(String(file).match(/\d+$/gm)) / 1000,
    speedscope: (file) => total(JSON.parse(file).profiles[0].weights),
    cpuprofile: (file) => total(JSON.parse(file).timeDeltas) / 1000,
    firefox: (file) => total(JSON.parse(file).threads[0].samples.weight),
    pprof: (file) => total(Profile.decode(gunzipSync(file)).sample.map((s) => s.value[0])) / 1e6,
    html: (file) => {
      const [, data] = /id="data">(.*?)<\/script>/s.exec(file);
      return (
        total(unpackColumn(JSON.parse(data).measures.time.samples.amounts, Float64Array)) / 1000
      );
    },
  };
  for (const [format, msOf] of Object.entries(msByFormat)) {
    samplepoint("convert", "good", "--format", format, "-o", format);
    assert.equal(Math.round(msOf(readFileSync(join(folder, format)))), 200, format);
  }
  const overwriting = ["convert", "good", "--format", "pprof", "-o", "good/2.nettrace.gz"];
  assertOneLineError(samplepoint(...overwriting), /it is the trace being converted/);
  assertOneLineError(samplepoint(...overwriting.with(1, "game.nettrace")), /it is a trace/);
});

test("diff compares folders, and growth in time needs as many traces on each side", (t) => {
  const { samplepoint } = setUp(t);
  const { beforeMs, afterMs } = JSON.parse(
    samplepoint("diff", "game.nettrace", "good", "--json").stdout,
  );
  assert.deepEqual([beforeMs, afterMs], [85, 170]);
  assertOneLineError(
    samplepoint("check", "good", "--baseline", "game.nettrace", "--max-growth", "update=10%"),
    /the sums are of 1 and of 2 traces; use --by-share/,
  );
});

test("pgo create takes a folder, and says that it has no use for a source map", (t) => {
  const { folder, samplepoint } = setUp(t);
  writeFileSync(join(folder, "a.map"), '{"version":3,"sources":["a.ts"],"mappings":"AAAA"}');
  const { stderr } = samplepoint("pgo", "create", "good", "--source-map", "a.map", "-o", "a.pgo");
  assert.match(stderr, /--source-map is not applied.*\n.*any of the traces, such as good.1/);
});
