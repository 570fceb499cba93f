import assert from "node:assert/strict";
import { test } from "node:test";
import { createQuickJS } from "../../../dist/quickjs/index.js";

async function createPrinting(options) {
  const lines = [];
  const quickjs = await createQuickJS({
    print: (line) => lines.push(line),
    printError: (line) => lines.push(`error: ${line}`),
    ...options,
  });
  return { quickjs, lines };
}

test("run gives the last statement's value, from text or bytes", async () => {
  const quickjs = await createQuickJS();
  assert.equal(quickjs.run("var a = 6; a * 7"), 42);
  assert.equal(quickjs.run("\uFEFF#!/usr/bin/env qjs\r\n'é'"), "é");
  assert.equal(quickjs.run(new TextEncoder().encode("\uFEFF'é' + a")), "é6");
});

test("globals include let, const and class", async () => {
  const quickjs = await createQuickJS();
  quickjs.run("let score = 1; const add = (n) => (score += n); function read() { return score }");
  quickjs.setGlobal("score", 10);
  assert.equal(quickjs.call("add", 5), 15);
  assert.equal(quickjs.call("read"), 15);
  assert.equal(quickjs.getGlobal("score"), 15);
  assert.equal(quickjs.getGlobal("missing"), undefined);
  assert.throws(() => quickjs.setGlobal("add", 1), /'add' is read-only/);
  assert.throws(() => quickjs.call("score"), /the global 'score' is not a function/);
});

test("calls nest in both directions", async () => {
  const quickjs = await createQuickJS();
  quickjs.setGlobal("hostDown", (n) => (n === 0 ? 0 : 1 + quickjs.call("guestDown", n - 1)));
  quickjs.run("function guestDown(n) { return 1 + hostDown.call(null, n) }");
  assert.equal(quickjs.call("guestDown", 20), 41);
});

test("modules come from source, objects and functions, by any spelling of their path", async () => {
  const quickjs = await createQuickJS({
    modules: {
      "./lib/count.js": "import { step } from '../config'; export const next = (n) => n + step;",
      config: { step: 2 },
    },
  });
  quickjs.addModule("twice", (n) => 2 * n);
  const exports = quickjs.run(`
    import { next } from "./lib/../lib/count.js";
    import config from "config";
    import twice from "twice";
    export const result = twice(next(config.step));`);
  assert.deepEqual(exports, { result: 8 });
  assert.equal(await quickjs.run("import('lib/count.js').then((count) => count.next(1))"), 3);
  assert.throws(() => quickjs.run("import 'lost'"), /cannot import lost: no such module/);
});

test("a cycle of modules that lacked an import works once that is added", async () => {
  const quickjs = await createQuickJS({
    modules: { a: "import 'b'; export { c } from 'c'", b: "export { c } from 'a'" },
  });
  assert.throws(() => quickjs.run("import 'a'"), /cannot import c/);
  quickjs.addModule("c", "export const c = 3");
  assert.deepEqual(quickjs.run("export { c } from 'b'"), { c: 3 });
});

test("a module that has to wait gives a promise of its exports", async () => {
  const quickjs = await createQuickJS();
  quickjs.setGlobal("load", async () => 5);
  assert.deepEqual(quickjs.run("export const a = await 1"), { a: 1 });

  const waiting = quickjs.run("export const b = await load()");
  assert.ok(waiting instanceof Promise);
  assert.deepEqual(await waiting, { b: 5 });
  await assert.rejects(quickjs.run("await load(); throw new Error('late')"), /late/);
});

test("jobs run when the outermost call returns, even if it throws", async () => {
  const { quickjs, lines } = await createPrinting();
  quickjs.setGlobal("inner", () => quickjs.run("queueMicrotask(() => print('job'))"));
  assert.throws(() => quickjs.run("inner(); print('script'); throw 1"));
  assert.deepEqual(lines, ["script", "job"]);
});

test("a script gets timers from the host's", async () => {
  const quickjs = await createQuickJS();
  quickjs.setGlobal("setTimeout", setTimeout);
  quickjs.setGlobal("clearTimeout", clearTimeout);
  const source = `new Promise((resolve) => {
    clearTimeout(setTimeout(resolve, 0, "cleared"));
    setTimeout(resolve, 1, "kept");
  })`;
  assert.equal(await quickjs.run(source), "kept");
});

test("output arrives line by line, and a callback cannot re-enter", async (t) => {
  const { quickjs, lines } = await createPrinting();
  quickjs.run("console.log('a\\nb', { c: 'é' }); console.error(1n)");
  assert.deepEqual(lines, ["a", "b { c: 'é' }", "error: 1n"]);

  const warn = t.mock.method(console, "warn", () => {});
  const reentering = await createQuickJS({ print: () => reentering.run("1") });
  assert.equal(reentering.run("print('x'); 2"), 2);
  assert.match(warn.mock.calls[0].arguments[1].message, /cannot be used from inside/);
});

test("console.assert and console.time work as in Node", async () => {
  const { quickjs, lines } = await createPrinting();
  quickjs.run(`console.assert(1, "fine"); console.assert(0, "%d left", 2); console.assert();
    console.time("load"); console.timeEnd("load"); console.timeEnd("load")`);
  assert.deepEqual(
    lines.map((line) => line.replace(/\d+\.\d{3}ms/, "TIME")),
    [
      "error: Assertion failed: 2 left",
      "error: Assertion failed",
      "load: TIME",
      "error: load: console.time has not been called",
    ],
  );
});

test("close ends the state, and rejects the promises that wait for it", async () => {
  const quickjs = await createQuickJS();
  const kept = quickjs.run("() => 1");
  const pending = quickjs.run("new Promise(() => {})");
  quickjs.run("new Promise(() => {})"); // which nothing awaits, and which must stay quiet
  quickjs.setGlobal("late", Promise.resolve(1));
  quickjs.setGlobal("quit", () => quickjs.close());
  assert.throws(() => quickjs.run("quit()"), /cannot be closed while it is running/);
  const closing = {
    get field() {
      return quickjs.close();
    },
  };
  assert.throws(() => quickjs.setGlobal("closing", closing), /cannot be closed while/);

  quickjs.close();
  quickjs.close();
  assert.throws(kept, /this QuickJS state is closed/);
  await assert.rejects(pending, /this QuickJS state is closed/);
});

test("wrong arguments are named", async () => {
  await assert.rejects(createQuickJS({ jit: true }), /there is no option jit/);
  await assert.rejects(createQuickJS({ print: "log" }), /print must be a function/);
  const quickjs = await createQuickJS();
  assert.throws(() => quickjs.run(5), /source must be a string or a Uint8Array/);
  assert.throws(() => quickjs.run("", { file: "a" }), /there is no option file/);
  assert.throws(() => quickjs.getGlobal(1), /a name must be a string/);
  assert.throws(() => quickjs.addModule("m", null), /module m must be source/);
});
