import assert from "node:assert/strict";
import { test } from "node:test";
import { formatNumber, formatShare, toDecimals } from "../../../dist/analysis/viewer/format.js";
import { project } from "../../support/cli.js";
import { folderWithTrace, TRACE } from "../../trace/support/command.js";
import { TraceBuilder } from "../../trace/support/trace-builder.js";

test("only nothing reads as 0", () => {
  assert.deepEqual(
    [0, 1e-13, -1e-13, 0.04, -0.004, 0.26].map((value) => toDecimals(value, 1)),
    ["0.0", "0.0", "0.0", "0.04", "-0.004", "0.3"],
  );
  assert.deepEqual([0, 0.0004, -4e-12, 1234.5678, NaN].map(formatNumber), [
    "0",
    "0.0004",
    "-4e-12",
    "1,234.57",
    "NaN",
  ]);
  assert.equal(formatShare(1, 10_000), "0.01%");
});

test("a report shows a small time and a small share", (t) => {
  const trace = new TraceBuilder().status();
  trace.spend(100, [trace.builtin("large")]).spend(0.02, [trace.builtin("small")]);
  const { stdout } = folderWithTrace(t, trace.stop()).samplepoint("report", TRACE);

  assert.match(stdout, /0\.02 +0\.02% +~0\.02 +0\.02% +small/);
});

test("a report marks each time whose sampling error is as large as itself", (t) => {
  const report = (settings, ...options) => {
    const trace = new TraceBuilder().status(settings);
    const [outer, inner] = [trace.builtin("outer"), trace.builtin("inner")];
    trace.spend(5, [outer, inner]).spend(3, [outer]);
    return folderWithTrace(t, trace.stop()).samplepoint("report", TRACE, ...options).stdout;
  };

  assert.match(report({}), /^ +5\.0 .* 5\.0 .*inner\n +~3\.0 .* 8\.0 .*outer\n~ too few samples/m);
  assert.doesNotMatch(report({}, "--top", "1"), /~/);
  assert.match(report({ clockStepNs: 2e6 }), /~5\.0 .*inner/);
  assert.equal(JSON.parse(report({ clockStepNs: 2e6 }, "--json")).mostUnsureMs, 8);
});

test("a report names a clock that stood still", (t) => {
  const trace = new TraceBuilder().status({ clockStepNs: 0 }).finish();
  const { stdout } = folderWithTrace(t, trace).samplepoint("report", TRACE);

  assert.match(stdout, /Warning: the clock stood still/);
  assert.doesNotMatch(stdout, /for longer/);
});

test("so does a run", (t) => {
  const { run } = project(t, {
    "main.lua": "for i = 1, 1e6 do end",
    "freeze.cjs": "performance.now = () => 5;",
  });
  const { status, stderr } = run(["main.lua"], { nodeOptions: ["--require", "./freeze.cjs"] });

  assert.match(stderr, /^samplepoint: warning: .*no samples: the clock stood still.*\n$/);
  assert.equal(status, 0);
});
