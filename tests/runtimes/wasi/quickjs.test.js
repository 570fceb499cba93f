import assert from "node:assert/strict";
import { test } from "node:test";
import { project } from "../../support/cli.js";
import { runBare } from "./support/bare.js";
import { wasiModule, withWasi } from "./support/modules.js";

const qjs = await wasiModule("qjs");
const quickjsUser = await wasiModule("quickjs_user");

const FILES = {
  "app.js": `function sum(n) { let total = 0; for (let i = 0; i < n; i++) total += i; return total; }
    function show(value) { console.log(value, scriptArgs.at(-1)); }
    show(sum(1e6));`,
  "deep.js": `const down = (n) => (n > 0 ? down(n - 1) + 1 : 0);
    try { console.log(down(Number(scriptArgs.at(-1)))); } catch (error) { console.log(error.message); }`,
};

test("QuickJS records itself under node:wasi, reads and writes included", withWasi, (t) => {
  const { folder, profile } = project(t, FILES);
  const env = { SAMPLEPOINT_INTERVAL_MS: "0.1" };
  const { status, stdout, stderr } = runBare(folder, [qjs, "app.js", "last"], env);

  assert.deepEqual([status, stdout, stderr], [0, "499999500000 last\n", ""]);
  const { functions } = profile();
  assert.ok(functions.get("sum (app.js:1)").selfMs > 0);
  assert.ok(functions.get("show (app.js:2)").totalMs > 95, "the host's write takes 100 ms");
});

test("samplepoint run profiles it too, with allocations", withWasi, (t) => {
  const { run, profile } = project(t, FILES);
  const result = run(["--allocation-interval", "64", qjs, "app.js", "last"]);

  assert.deepEqual([result.status, result.stdout], [0, "499999500000 last\n"]);
  const { functions, allocations } = profile("qjs.nettrace");
  assert.ok(functions.has("sum (app.js:1)"));
  assert.ok(allocations.samples > 0);
});

test("deep recursion is an error that the script can catch, under either host", withWasi, (t) => {
  const { run, folder } = project(t, FILES);
  assert.equal(runBare(folder, [qjs, "deep.js", "200"]).stdout, "200\n");
  assert.equal(
    runBare(folder, [qjs, "deep.js", "1e7"]).stdout,
    "Maximum call stack size exceeded\n",
  );
  assert.equal(run([qjs, "deep.js", "5000"]).stdout, "5000\n");
  assert.equal(run([qjs, "deep.js", "1e7"]).stdout, "Maximum call stack size exceeded\n");
});

test("a bad SAMPLEPOINT_QJS_STACK_KB is named", withWasi, (t) => {
  const { folder } = project(t, FILES);
  const { status, stderr } = runBare(folder, [qjs, "app.js"], { SAMPLEPOINT_QJS_STACK_KB: "1M" });
  assert.equal(status, 2);
  assert.match(stderr, /SAMPLEPOINT_QJS_STACK_KB is "1M", but it must be from 64 to 4096/);
});

test(
  "a program that sets no stack limit runs scripts on the linker's small stack",
  withWasi,
  (t) => {
    const { run, profile } = project(t, {});
    assert.equal(run([quickjsUser]).status, 0);
    assert.ok(profile("quickjs_user.nettrace").functions.has("spin (user.js:1)"));
  },
);
