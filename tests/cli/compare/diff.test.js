import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { gameWith, traceOf } from "../../analysis/compare/support/runs.js";
import { assertOneLineError, folderWithTrace, TRACE } from "../../trace/support/command.js";
import { gameTrace, levelsTrace, TraceBuilder } from "../../trace/support/trace-builder.js";

function diff(t, before, after, ...options) {
  const { folder, samplepoint } = folderWithTrace(t, after);
  writeFileSync(join(folder, "before.nettrace"), before);
  return samplepoint("diff", "before.nettrace", TRACE, ...options);
}

function verdicts(t, before, after, ...options) {
  const { functions } = JSON.parse(diff(t, before, after, "--json", ...options).stdout);
  return functions.map(({ name, verdict }) => `${name.split(" ")[0]}: ${verdict}`);
}

const run = (...times) => traceOf(times.map((ms, line) => [`f${line}`, "a.lua", line, ms]));

test("the text ranks a regression first, with its error, and the exit code is 0", (t) => {
  const { status, stdout, stderr } = diff(t, gameWith(100), gameWith(250, 310, 195));

  assert.deepEqual(stdout.split("\n").slice(0, 4), [
    "Busy time went from 600.0 ms to 755.0 ms (+25.8%).",
    "By self time, 1 function got slower and 0 faster.",
    "",
    "Before ms  After ms  Change ms  Error ms   Change  Verdict  Function",
  ]);
  assert.match(stdout.split("\n")[4], /100\.0 +250\.0 +\+150\.0 +\d\d\.\d +\+150\.0% +slower +ai /);
  assert.equal(stdout.match(/noise/g).length, 2);
  assert.deepEqual([status, stderr], [0, ""]);
});

test("a change in every function is told apart from a regression", (t) => {
  const { stdout } = diff(t, gameWith(100), gameWith(200, 600, 400));

  assert.match(stdout, /Most functions took 2\.00 times as long/);
  assert.equal(stdout.match(/in step/g).length, 3);
});

test("a regression in most of the time is not taken for a slower machine", (t) => {
  assert.deepEqual(verdicts(t, gameWith(100), gameWith(100, 600, 400)), [
    "physics: slower",
    "draw: slower",
    "ai: noise",
  ]);
});

test("a regression in most functions is not, either, if a large one stayed as it was", (t) => {
  const all = verdicts(t, run(500, 80, 80, 80, 80, 80), run(500, 240, 240, 240, 240, 240));

  assert.equal(all.filter((verdict) => verdict.endsWith("slower")).length, 5);
});

test("a program of one function can get slower or faster", (t) => {
  const alone = (ms) => traceOf([["only", "a.lua", 1, ms]]);

  assert.deepEqual(verdicts(t, alone(200), alone(400)), ["only: slower"]);
  assert.deepEqual(verdicts(t, alone(400), alone(200)), ["only: faster"]);
});

test("a function that keeps its time in a shorter run has a larger share", (t) => {
  const [first] = verdicts(t, run(200, 400, 400, 400, 400), run(200, 200, 200, 200, 200));

  assert.equal(first, "f0: larger share");
});

test("new and removed functions are listed", (t) => {
  const [before, after] = ["old", "fresh"].map((name) => traceOf([[name, "a.lua", 1, 90]]));
  const { stdout } = diff(t, before, after);

  assert.match(stdout, /new +slower +fresh/);
  assert.match(stdout, /gone +faster +old/);
});

test("--total charges callers too", (t) => {
  assert.ok(verdicts(t, gameWith(100), gameWith(700), "--total").includes("<main>: slower"));
});

test("idle time is no regression", (t) => {
  const idling = gameTrace();
  idling.work(500, [idling.builtin("[idle]")]);
  const { functions, afterMs } = JSON.parse(
    diff(t, gameTrace().stop(), idling.stop(), "--json").stdout,
  );

  assert.deepEqual([afterMs, functions.map(({ changeMs }) => changeMs)], [85, [0, 0]]);
});

test("a filter applies to both traces, and its error names the one that lacks it", (t) => {
  const levels = levelsTrace().stop();
  const both = JSON.parse(diff(t, levels, levels, "--json", "--label", "level=tower").stdout);

  assert.deepEqual([both.beforeMs, both.afterMs], [40, 40]);
  assertOneLineError(
    diff(t, gameWith(1), levels, "--from", "boss"),
    /before\.nettrace: .*no marks/,
  );
});

test("a trace with no samples is an error, and a doubtful one draws a warning", (t) => {
  const lossy = gameTrace({ callspec: "F:up*" }).lose(2).stop();

  assertOneLineError(diff(t, gameWith(1), new TraceBuilder().finish()), /no sampled work/);
  assert.match(diff(t, gameWith(1), lossy).stderr, /2 events were lost.*\n.*different callspecs/);
});

test("noise in every function is not called a change of speed", (t) => {
  const { stdout } = diff(t, gameWith(100), gameWith(115, 345, 230));

  assert.equal(stdout.match(/% +noise /g).length, 3);
  assert.doesNotMatch(stdout, /times as long/);
});
