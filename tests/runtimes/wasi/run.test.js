// samplepoint run module.wasm
import assert from "node:assert/strict";
import { once } from "node:events";
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import { test } from "node:test";
import { setTimeout } from "node:timers/promises";
import { projectRoot } from "../../support/locations.js";
import { project } from "../../support/cli.js";
import { wasiModule, withWasi } from "./support/modules.js";

const program = await wasiModule("program");
const unprofiled = await wasiModule("unprofiled");
const GREETING = "started with errno 0\n";
const WROTE = /^samplepoint: wrote program.nettrace; see it with: .*\n$/;

test("the streams, variables and exit code are the module's", withWasi, (t) => {
  const { run, profile } = project(t, {});
  const options = { input: "typed\n", env: { COLOUR: "red" } };
  const result = run([program, "work=30", "cat=-", "env=COLOUR", "exit=3"], options);

  assert.deepEqual([result.status, result.stdout], [3, `${GREETING}typed\nred\n`]);
  assert.match(result.stderr, WROTE);
  const { functions, interrupted } = profile("program.nettrace");
  assert.ok(functions.has("work"));
  assert.equal(interrupted, false);
});

test("the options set up the session, whatever the variables say", withWasi, (t) => {
  const { run, profile } = project(t, {});
  const elsewhere = join(project(t, {}).folder, "out.nettrace");
  const env = { SAMPLEPOINT_OUTPUT: "other.nettrace", SAMPLEPOINT_CALLSPEC: "bad" };
  run(["-o", elsewhere, "--interval", "0.5", "--allocations", program, "work=5"], { env });
  run(["-o", "main.nettrace", "--callspec", "-F:work", program, "work=5"], { env });

  const first = project(t, { "main.nettrace": readFileSync(elsewhere) }).profile();
  assert.deepEqual([first.intervalMs, first.allocations.intervalBytes], [0.5, 65536]);
  assert.deepEqual([profile().callspec, profile().allocations], ["-F:work", null]);
});

test("it sees the current folder, and those that its arguments point into", withWasi, (t) => {
  const { run, folder } = project(t, { "cwd/tmp/a": "a\n", "beside/b": "b\n", "apart/c": "c\n" });
  const paths = ["tmp/a", "../beside/b", join(folder, "apart/c"), join(folder, "cwd/tmp/a")];
  const result = run([program, ...paths.map((path) => `cat=${path}`)], {
    cwd: join(folder, "cwd"),
  });
  assert.equal(result.stdout, `${GREETING}a\nb\nc\na\n`, result.stderr);
});

for (const flag of ["--no-record", "--no-perf"]) {
  test(`${flag} writes nothing`, withWasi, (t) => {
    const { run, folder } = project(t, {});
    const result = run([flag, program], { env: { SAMPLEPOINT_OUTPUT: "other.nettrace" } });
    assert.deepEqual([result.status, result.stdout, result.stderr], [0, GREETING, ""]);
    assert.deepEqual(readdirSync(folder), []);
  });
}

test("a trap leaves a whole trace", withWasi, (t) => {
  const { run, profile } = project(t, {});
  const result = run([program, "work=30", "say=so far", "trap"]);

  assert.deepEqual([result.status, result.stdout], [1, `${GREETING}so far\n`]);
  assert.match(result.stderr, /crashed: RuntimeError: unreachable/);
  const { functions, truncated, interrupted } = profile("program.nettrace");
  assert.deepEqual({ truncated, interrupted }, { truncated: false, interrupted: true });
  assert.ok(functions.has("work"));
});

test("so does Ctrl-C", withWasi, async (t) => {
  const { start, profile } = project(t, {});
  const child = start([program, "work=30", "say=ready", "work=1e9"]);
  let stdout = "";
  child.stdout.on("data", (piece) => (stdout += piece).endsWith("ready\n") && child.kill("SIGINT"));

  assert.deepEqual(await once(child, "close"), [130, null]);
  const { functions, truncated, interrupted } = profile("program.nettrace");
  assert.deepEqual({ truncated, interrupted }, { truncated: false, interrupted: true });
  assert.ok(functions.has("work"));
});

test("a slow reader gets all of the output", withWasi, async (t) => {
  const child = project(t, {}).start([program, "count=100000"]);
  await once(child.stdout, "readable");
  await setTimeout(200); // lets the pipe fill
  assert.equal((await text(child.stdout)).split("\n").length, 100_002);
});

test("a reader that goes away ends the run, with a whole trace", withWasi, async (t) => {
  const { start, profile } = project(t, {});
  const child = start([program, "count=2000000000"]);
  child.stdout.once("data", () => child.stdout.destroy());

  assert.deepEqual(await once(child, "close"), [141, null]);
  assert.equal(profile("program.nettrace").truncated, false);
});

test("Node survives a module whose memory grows large", withWasi, (t) => {
  const { status, signal } = project(t, {}).run([program, "grow=3000"]);
  assert.deepEqual([status, signal], [0, null]);
});

for (const [options, message] of [
  [["--callspec", "X:nothing"], /"X:nothing".*F:name-glob/],
  [["-o", "missing/out.nettrace"], /cannot write missing\/out.nettrace: no such file/],
  [["-o", "/dev/full"], /cannot write .*\/dev\/full.*No space/],
]) {
  test(`${options.join(" ")} is an error before the module runs`, withWasi, (t) => {
    const { run, folder } = project(t, {});
    const result = run([...options, program]);

    assert.deepEqual([result.status, result.stdout], [2, ""]);
    assert.match(result.stderr, /^samplepoint: .*\n$/);
    assert.match(result.stderr, message);
    assert.deepEqual(readdirSync(folder), []);
  });
}

test("a module with no profiler runs, with a warning", withWasi, (t) => {
  const { run, folder } = project(t, {});
  const result = run([unprofiled]);

  assert.deepEqual([result.status, result.stdout], [0, GREETING]);
  assert.match(result.stderr, /^samplepoint: warning: .* has no profiler .*SAMPLEPOINT_PERF.*\n$/);
  assert.ok(!existsSync(join(folder, "unprofiled.nettrace")));
});

const EMPTY_MODULE = Buffer.from("\0asm\x01\0\0\0");

for (const [kind, content, cause] of [
  ["text", "print('hello')", /not a WebAssembly module/],
  ["an empty file", "", /not a WebAssembly module/],
  ["a damaged module", Buffer.concat([EMPTY_MODULE, Buffer.of(1, 99)]), /section/],
  ["a module with no entry", EMPTY_MODULE, /exports no _start/],
  ["an Emscripten module", readFileSync(join(projectRoot, "dist/wasm/lua.wasm")), /attach\(\)/],
]) {
  test(`${kind} is refused in one line`, (t) => {
    const result = project(t, { "app.wasm": content }).run(["app.wasm"]);
    assert.equal(result.status, 2);
    assert.match(result.stderr, /^samplepoint: cannot run app.wasm: .*\n$/);
    assert.match(result.stderr, cause);
  });
}
