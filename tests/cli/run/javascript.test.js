import assert from "node:assert/strict";
import { once } from "node:events";
import { existsSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { project } from "../../support/cli.js";

/** Defines `busy()`, which works for long enough to be sampled. */
const DEFINE_BUSY =
  "function busy() { for (let round = 0; round < 30; round++) " +
  "for (const stop = performance.now() + 1; performance.now() < stop; ); }\n";

function outputOf(t, source, files = {}) {
  const { run } = project(t, { "main.js": source, ...files });
  const { status, stdout, stderr } = run(["--no-perf", "main.js"]);
  assert.deepEqual({ status, stderr }, { status: 0, stderr: "" });
  return stdout.trimEnd().split("\n");
}

test("a script with a BOM, a shebang, CRLF and a non-ASCII path runs and is recorded", (t) => {
  const source = `\uFEFF#!/usr/bin/env qjs\r\n${DEFINE_BUSY}busy();\r\nprint(scriptArgs)`;
  const { run, profile } = project(t, { "é 😀/größe.js": source });
  const { status, stdout } = run(["--no-jit", "é 😀/größe.js", "--interval", "ü"]);

  assert.deepEqual({ status, stdout }, { status: 0, stdout: "é 😀/größe.js,--interval,ü\n" });
  assert.ok(profile("größe.nettrace").functions.has("busy (é 😀/größe.js:2)"));
});

test("the recording options apply", (t) => {
  const source = `${DEFINE_BUSY}busy(); Array.from({ length: 1e4 }, () => ({}))`;
  const { run, profile, folder } = project(t, { "main.js": source });
  run(["-o", "out", "--interval", "0.5", "--callspec", "-F:busy", "--allocations", "main.js"]);
  const { intervalMs, functions, allocations } = profile("out");

  assert.equal(intervalMs, 0.5);
  assert.equal(functions.has("busy (main.js:1)"), false);
  assert.notEqual(allocations, null);

  assert.equal(run(["--no-record", "main.js"]).status, 0);
  assert.equal(existsSync(join(folder, "main.nettrace")), false);
});

test("console.log shows values readably", (t) => {
  const source = `
    class Point { x = -0; get hidden() {} }
    const ring = { "a b": ["it's\\n", 1n], get lazy() { throw 1 }, f() {} }; ring.ring = ring;
    console.log(ring);
    console.log(new Point(), new Map([[1, new Set([null])]]), new Uint8Array(1), [[[[1]]]]);
    console.log(new Date(0), /a/g, Symbol("s"), Promise.resolve(1), "\\uD800");
    console.log("%s is %d%%", "it", 4.5, "more");
    console.log(Array(101).fill(1000));`;
  const lines = outputOf(t, source);
  assert.deepEqual(lines.slice(0, 9), [
    "{",
    "  'a b': [ 'it\\'s\\n', 1n ],",
    "  lazy: [Getter],",
    "  f: [Function: f],",
    "  ring: [Circular]",
    "}",
    "Point { x: -0 } Map(1) { 1 => Set(1) { null } } Uint8Array(1) [ 0 ] [ [ [ [Array] ] ] ]",
    "1970-01-01T00:00:00.000Z /a/g Symbol(s) Promise { 1 } \uFFFD",
    "it is 4.5% more",
  ]);
  assert.match(lines.at(-2), /^ {2}1000, 1000, .*\.\.\. 1 more$/);
});

test("jobs run before timers, and timers in order", (t) => {
  const source = `
    const log = [];
    clearTimeout(setTimeout(() => log.push("cleared"), 1e7));
    for (let turn = 0; turn < 40; turn++) setTimeout((...words) => log.push(words), 0, turn, "!");
    const interval = setInterval(() => {
      if (log.push("tick") === 45) { clearInterval(interval); print(log.join(" ")) }
    }, 1);
    queueMicrotask(() => log.push("job"));
    log.push("script");`;
  const turns = Array.from({ length: 40 }, (_, turn) => `${turn},!`).join(" ");
  assert.deepEqual(outputOf(t, source), [`script job ${turns} tick tick tick`]);
});

test("waiting for a timer is idle time", (t) => {
  const { run, profile } = project(t, { "main.js": "setTimeout(() => {}, 100)" });
  run(["main.js"]);
  assert.ok(profile().functions.get("[idle]").selfMs >= 95);
});

test("a module is recognised, imports files once each, and may await", (t) => {
  const source = `
    const first = "before the import";
    import { count } from "./lib/a.js";
    await new Promise((resolve) => setTimeout(resolve));
    const again = await import("./lib/../lib/b.mjs");
    await import("./broken.js").catch((error) => print(error));
    print(count, again.count, import.meta.main);`;
  const files = {
    "lib/a.js": "export { count } from './b.mjs'; import '../main.js'",
    "lib/b.mjs": "export const count = (globalThis.loads = (globalThis.loads ?? 0) + 1)",
    "broken.js": "throw 'broken'",
  };
  assert.deepEqual(outputOf(t, source, files), ["broken", "1 1 true"]);
});

test("recursion goes deep, and too deep can be caught", (t) => {
  const source = `
    const sum = (n) => (n === 0 ? 0 : n + sum(n - 1));
    try { sum(-1) } catch (error) { print(error.message, sum(8000)) }`;
  const { run } = project(t, { "main.js": source });
  const { stdout } = run(["main.js"], { nodeOptions: ["--no-liftoff"] });
  assert.equal(stdout, "Maximum call stack size exceeded 32004000\n");
});

/** A project whose script works, says so, and then runs `ending`. */
function endingWith(t, ending) {
  const source = `${DEFINE_BUSY}busy(); print("ready");\n${ending}`;
  const { run, start, profile } = project(t, { "main.js": source });
  const assertTraceIsWhole = () => {
    assert.equal(profile().truncated, false);
    assert.ok(profile().functions.has("busy (main.js:1)"));
  };
  return { run: () => run(["main.js"]), start: () => start(["main.js"]), assertTraceIsWhole };
}

for (const [ending, message] of [
  ["null.a", /^Uncaught TypeError: .*\n +at .*main\.js:3:/],
  ["setTimeout(() => { throw { a: 1 } }); setTimeout(print, 5)", /^Uncaught { a: 1 }\n/],
  ["Promise.reject(new Error('x')); setTimeout(print)", /^Uncaught \(in promise\) Error: x\n +at/],
  ["await import('./lost.js')", /^Uncaught ReferenceError: cannot import lost\.js: No such file/],
  ["await new Promise(() => {})", /^A top-level await is still waiting/],
]) {
  test(`exit code 1 and a whole trace follow ${ending}`, (t) => {
    const { run, assertTraceIsWhole } = endingWith(t, ending);
    const { status, stdout, stderr } = run();
    assert.deepEqual({ status, stdout }, { status: 1, stdout: "ready\n" });
    assert.match(stderr, message);
    assertTraceIsWhole();
  });
}

for (const [ending, end, exitCode] of [
  ["for (;;) try { busy() } catch {}", (child) => child.kill("SIGINT"), 130],
  ["setTimeout(print, 1e7)", (child) => child.kill("SIGINT"), 130],
  ["for (;;) print('more')", (child) => child.stdout.destroy(), 141],
]) {
  test(`${ending} can be ended from outside, with ${exitCode} and a whole trace`, async (t) => {
    const { start, assertTraceIsWhole } = endingWith(t, ending);
    const child = start();
    await once(child.stdout, "data");
    end(child);
    assert.deepEqual(await once(child, "close"), [exitCode, null]);
    assertTraceIsWhole();
  });
}
