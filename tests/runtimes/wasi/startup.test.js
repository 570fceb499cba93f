// A module that links the core, under a host that knows nothing of the profiler.
import assert from "node:assert/strict";
import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { project } from "../../support/cli.js";
import { runBare } from "./support/bare.js";
import { wasiModule, withWasi } from "./support/modules.js";

const program = await wasiModule("program");
const tiny = await wasiModule("tiny");
const GREETING = "started with errno 0\n";

function assertNear(actual, expected) {
  assert.ok(Math.abs(actual - expected) < expected * 0.1, `${actual} is not near ${expected}`);
}

test("a module imports nothing but WASI", withWasi, () => {
  const imports = WebAssembly.Module.imports(new WebAssembly.Module(readFileSync(program)));
  const sources = new Set(imports.map(({ module }) => module));
  assert.deepEqual([...sources], ["wasi_snapshot_preview1"]);
});

for (const [ending, step, status] of [
  ["a return from main", "say=bye", 0],
  ["exit inside a scope", "exit=7", 7],
]) {
  test(`the trace is whole after ${ending}`, withWasi, (t) => {
    const { folder, profile } = project(t, {});
    const result = runBare(folder, [program, "work=200", step]);

    assert.deepEqual([result.status, result.stderr], [status, ""]);
    const { truncated, interrupted, functions } = profile();
    assert.deepEqual({ truncated, interrupted }, { truncated: false, interrupted: false });
    assertNear(functions.get("work").selfMs, 200);
  });
}

test("abort ends the trace first", withWasi, (t) => {
  const { folder, profile } = project(t, {});
  assert.match(runBare(folder, [program, "work=200", "abort"]).stderr, /unreachable/);

  const { truncated, interrupted, functions } = profile();
  assert.deepEqual({ truncated, interrupted }, { truncated: false, interrupted: true });
  assertNear(functions.get("work").selfMs, 200);
});

test("a trap costs at most the last half second", withWasi, (t) => {
  const { folder, profile } = project(t, {});
  assert.match(runBare(folder, [program, "trap"]).stderr, /unreachable/);
  assert.equal(profile().truncated, true);

  runBare(folder, [program, "work=2000", "trap"]);
  assert.ok(profile().functions.get("work").selfMs > 1400);
});

for (const output of [undefined, ""]) {
  test(
    `nothing is recorded when SAMPLEPOINT_OUTPUT is ${JSON.stringify(output)}`,
    withWasi,
    (t) => {
      const { folder } = project(t, {});
      const env = { SAMPLEPOINT_OUTPUT: output, SAMPLEPOINT_INTERVAL_MS: "not looked at" };
      const { status, stdout, stderr } = runBare(folder, [program, "work=5"], env);

      assert.deepEqual([status, stdout, stderr], [0, GREETING, ""]);
      assert.deepEqual(readdirSync(folder), []);
    },
  );
}

test("the variables set up the session", withWasi, (t) => {
  const source = ": inner 1 drop ; : main 200000 times inner end ;";
  const { folder, profile } = project(t, { "main.tiny": source });
  runBare(folder, [tiny, "main.tiny"], {
    SAMPLEPOINT_INTERVAL_MS: "0.25",
    SAMPLEPOINT_CALLSPEC: "-F:inner",
    SAMPLEPOINT_ALLOCATION_INTERVAL: "4096",
  });

  const { intervalMs, allocations, functions } = profile();
  assert.deepEqual([intervalMs, allocations.intervalBytes], [0.25, 4096]);
  assert.ok(functions.has("main (main.tiny:1)"));
  assert.ok(!functions.has("inner (main.tiny:1)"));
});

for (const [name, values, rule] of [
  ["SAMPLEPOINT_INTERVAL_MS", ["fast", "1ms", "0", "-1", "nan", "60001"], "from 0.01 to 60000"],
  ["SAMPLEPOINT_CALLSPEC", ["X:nothing"], "F:name-glob"],
  ["SAMPLEPOINT_ALLOCATION_INTERVAL", ["63", "100.5", "64k", "1e10"], "whole number of bytes"],
]) {
  test(`a bad ${name} is named, and harms neither the program nor a file`, withWasi, (t) => {
    const { folder, read } = project(t, {});
    writeFileSync(join(folder, "main.nettrace"), "an earlier trace");

    for (const value of values) {
      const { status, stdout, stderr } = runBare(folder, [program, "say=ran"], { [name]: value });
      assert.deepEqual([status, stdout], [0, `${GREETING}ran\n`]);
      assert.ok(stderr.startsWith(`samplepoint: not recording: ${name} is "${value}"`), stderr);
      assert.ok(stderr.includes(rule), stderr);
    }
    assert.equal(String(read("main.nettrace")), "an earlier trace");
  });
}

for (const [path, cause] of [
  ["missing/main.nettrace", /its folder does not exist/],
  ["../main.nettrace", /preopened/],
  [".", /directory/i],
]) {
  test(`an output of ${path} is explained, and the program runs`, withWasi, (t) => {
    const { folder } = project(t, {});
    const { status, stdout, stderr } = runBare(folder, [program], { SAMPLEPOINT_OUTPUT: path });

    assert.deepEqual([status, stdout], [0, GREETING]);
    assert.ok(stderr.includes(`cannot write ${path} (SAMPLEPOINT_OUTPUT)`), stderr);
    assert.match(stderr, cause);
  });
}
