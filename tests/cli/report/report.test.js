import assert from "node:assert/strict";
import { test } from "node:test";
import { assertOneLineError, folderWithTrace, TRACE } from "../../trace/support/command.js";
import { gameTrace, TraceBuilder, wideTrace } from "../../trace/support/trace-builder.js";

function report(t, bytes, ...options) {
  return folderWithTrace(t, bytes).samplepoint("report", TRACE, ...options);
}

test("the text report is a header and an aligned table of functions", (t) => {
  const { status, stdout, stderr } = report(t, gameTrace().stop());

  assert.deepEqual(stdout.split("\n"), [
    "Duration 100.0 ms, 5 samples, interval 1 ms, clock step 0.001 ms",
    "",
    "Self ms  Self %  Total ms  Total %  Function",
    "   60.0   60.0%      60.0    60.0%  string.gsub",
    "   25.0   25.0%      85.0    85.0%  update (game.lua:12)",
    "   15.0   15.0%      15.0    15.0%  [idle]",
    "    0.0    0.0%      85.0    85.0%  <main> (game.lua:0)",
    "",
  ]);
  assert.deepEqual([status, stderr], [0, ""]);
});

test("--lines shows which line called a hot builtin", (t) => {
  const { stdout } = report(t, gameTrace().stop(), "--lines", "--top", "3");

  assert.deepEqual(stdout.split("\n\n").at(-1).split("\n"), [
    "Self ms  Self %  Total ms  Total %  Line         Function",
    "   50.0   50.0%      50.0    50.0%  game.lua:14  string.gsub, called from update (game.lua:12)",
    "   25.0   25.0%      25.0    25.0%  game.lua:13  update (game.lua:12)",
    "   15.0   15.0%      15.0    15.0%  -            [idle]",
    "... and 4 more lines (--top 7 shows all)",
    "",
  ]);
});

test("text shows twenty functions and says how many more there are", (t) => {
  const { stdout } = report(t, wideTrace(21).stop());

  assert.equal(stdout.match(/f\d+_/g).length, 20);
  assert.match(stdout, /and 1 more function \(--top 21 shows all\)/);
});

test("--json gives the counts, the settings and every function", (t) => {
  const { stdout } = report(t, gameTrace().stop(), "--json", "--top", "1");

  assert.deepEqual(JSON.parse(stdout), {
    events: 14,
    samples: 5,
    lostEvents: 0,
    durationMs: 100,
    intervalMs: 1,
    clockStepMs: 0.001,
    mostUnsureMs: 4,
    longestGapMs: 50,
    callspec: "",
    truncated: false,
    interrupted: false,
    warnings: [],
    labels: [],
    marks: [],
    counters: [],
    functions: [
      { name: "string.gsub", selfMs: 60, totalMs: 60, interpretedMs: 0, compiledMs: 0 },
      { name: "update (game.lua:12)", selfMs: 25, totalMs: 85, interpretedMs: 25, compiledMs: 0 },
      { name: "[idle]", selfMs: 15, totalMs: 15, interpretedMs: 0, compiledMs: 0 },
      { name: "<main> (game.lua:0)", selfMs: 0, totalMs: 85, interpretedMs: 0, compiledMs: 0 },
    ],
  });
});

test("--json --lines adds every line, and a large report comes whole through a pipe", (t) => {
  const { lines } = JSON.parse(report(t, wideTrace(2000).stop(), "--json", "--lines").stdout);

  assert.equal(lines.length, 2000);
  const name = "f0".padEnd(250, "_");
  assert.deepEqual(lines[0], { name, chunk: null, line: 0, caller: null, selfMs: 1, totalMs: 1 });
});

test("control characters in names never reach the terminal", (t) => {
  const odd = "a\n\x1b[2J\x7f\x9b";
  const trace = new TraceBuilder().status({ callspec: odd });
  const bytes = trace.spend(1, [trace.script(odd, odd, 1)(2), trace.builtin(odd)]).stop();
  const text = report(t, bytes, "--lines").stdout;
  const json = report(t, bytes, "--lines", "--json").stdout;

  assert.doesNotMatch((text + json).replaceAll("\n", ""), /\p{Cc}/u);
  assert.ok(text.includes("a\\x0a\\x1b[2J\\x7f\\x9b:2"));
  assert.equal(JSON.parse(json).functions[0].name, odd);
});

const WARNINGS = {
  "lost events": [gameTrace().lose(3).stop(), /3 events were lost/],
  "a coarse clock": [gameTrace({ clockStepNs: 16e6 }).stop(), /16 ms, coarser than the 1 ms/],
  "a short run": [new TraceBuilder().status().finish(), /too short to sample/],
};

for (const [subject, [bytes, warning]] of Object.entries(WARNINGS)) {
  test(`a warning about ${subject} is in the text report, and beside the JSON`, (t) => {
    const text = report(t, bytes);
    const json = report(t, bytes, "--json");

    assert.match(text.stdout, warning);
    assert.match(json.stderr, warning);
    assert.equal(JSON.parse(json.stdout).truncated, false);
    assert.deepEqual([text.status, json.status], [0, 0]);
  });
}

test("a clock that steps once an interval draws no warning", (t) => {
  assert.doesNotMatch(report(t, gameTrace({ clockStepNs: 1e6 + 1 }).stop()).stdout, /Warning/);
});

test("the header tells of a frozen clock and of an interrupted run", (t) => {
  const bytes = new TraceBuilder().status({ clockStepNs: 0, interrupted: true }).finish();

  assert.match(report(t, bytes).stdout, /the clock never moved\)\nThe program was interrupted/);
});

test("a cut file is reported up to the cut, with a warning on standard error", (t) => {
  const { status, stdout, stderr } = report(t, gameTrace().stop().subarray(0, -5), "--json");

  const { truncated, durationMs } = JSON.parse(stdout);
  assert.deepEqual([status, truncated, durationMs], [0, true, 85]);
  assert.match(stderr, /^samplepoint: warning: game\.nettrace is truncated/);
});

test("a file that is no trace gets a one-line error", (t) => {
  assertOneLineError(report(t, "print('hi')"), /game\.nettrace: not a \.nettrace file/);
  assertOneLineError(report(t, ""), /game\.nettrace: the file is empty/);
});

test("a missing file or a folder gets a one-line error", (t) => {
  const { samplepoint } = folderWithTrace(t, "");

  assertOneLineError(samplepoint("report", "no\nfile"), /no\\x0afile: no such file or directory/);
});

test("--top takes only a whole number above zero", (t) => {
  for (const count of ["0", "1.5", "many"]) {
    assertOneLineError(report(t, gameTrace().stop(), "--top", count), /--top.*whole number/);
  }
});
