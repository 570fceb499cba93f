import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { test } from "node:test";
import { fileURLToPath } from "node:url";
import { createQuickJS, QuickJSError } from "../../../dist/quickjs/index.js";

function thrownBy(action) {
  try {
    action();
  } catch (error) {
    return error;
  }
  assert.fail("nothing was thrown");
}

test("an exception carries the script's stack and the thrown value", async () => {
  const quickjs = await createQuickJS();
  const source = "function fail() {\n  throw new RangeError('far');\n}\nfail();";
  const error = thrownBy(() => quickjs.run(source, { name: "game.js" }));

  assert.ok(error instanceof QuickJSError);
  assert.match(error.traceback, /^ +at fail \(game\.js:2:\d+\)\n +at .*game\.js:4/);
  assert.equal(error.message, `RangeError: far\n${error.traceback}`);
  assert.ok(error.value instanceof RangeError);
});

test("anything can be thrown", async () => {
  const quickjs = await createQuickJS();
  assert.throws(() => quickjs.run("throw { code: 7 }"), { message: '{"code":7}' });
  assert.throws(() => quickjs.run("throw undefined"), { message: "undefined", value: undefined });
  assert.throws(() => quickjs.run("const o = { get a() { throw o } }; throw o"), /cannot be read/);
  assert.equal(quickjs.run("1 + 1"), 2);
});

test("a syntax error says where, in a script and in a module", async () => {
  const quickjs = await createQuickJS();
  const run = (source) => () => quickjs.run(source, { name: "a.js" });
  assert.throws(run("with (a) {}\nx = = 1"), /SyntaxError: .*\n +at a\.js:2:/);
  assert.throws(run("let a;\nexport { a };\nx = = 1"), /SyntaxError: .*\n +at a\.js:3:/);
});

test("unnamed source does not show in its name", async () => {
  const quickjs = await createQuickJS();
  const { traceback } = thrownBy(() => quickjs.run("const secret = 1; null.a"));
  assert.match(traceback, /^ +at \S+ \(\[string [0-9a-f]{8}\]:1:\d+\)$/);
});

test("a host's exception can be caught, and is the cause if it is not", async () => {
  const quickjs = await createQuickJS();
  const failure = Object.assign(new TypeError("no disk"), { code: "ENOSPC" });
  quickjs.setGlobal("save", () => {
    throw failure;
  });
  const source = "try { save() } catch (e) { [e instanceof TypeError, e.message, e.code] }";
  assert.deepEqual(quickjs.run(source), [true, "no disk", "ENOSPC"]);

  const error = thrownBy(() => quickjs.run("try { save() } finally { globalThis.ran = true }"));
  assert.equal(error.cause, failure);
  assert.equal(quickjs.getGlobal("ran"), true);
  assert.equal(thrownBy(() => quickjs.run("throw new TypeError('no disk')")).cause, undefined);
});

test("a script's error that passes through the host is still itself", async () => {
  const quickjs = await createQuickJS();
  quickjs.setGlobal("relay", (callback) => callback());
  const source = `const error = new (class Mine extends Error {})();
    try { relay(() => relay(() => { throw error })) } catch (caught) { caught === error }`;
  assert.equal(quickjs.run(source), true);
});

test("a value that throws while it is converted fails only that call", async () => {
  const quickjs = await createQuickJS();
  const unreadable = {
    get a() {
      throw unreadable;
    },
  };
  quickjs.setGlobal("give", () => unreadable);
  quickjs.setGlobal("take", () => {});
  assert.equal(
    thrownBy(() => quickjs.setGlobal("x", unreadable)),
    unreadable,
  );
  assert.equal(quickjs.run("try { give() } catch { 'caught' }"), "caught");
  assert.equal(quickjs.run("try { take({ get a() { throw 5 } }) } catch (e) { e }"), 5);
});

test("only the errors that nothing can catch go to printError", async () => {
  const lines = [];
  const quickjs = await createQuickJS({
    printError: (line) => lines.push(line),
    modules: { broken: "throw 'in module'" },
  });
  quickjs.run("Promise.reject('lost'); queueMicrotask(() => { throw 'job' })");
  quickjs.run("const late = Promise.reject('caught'); queueMicrotask(() => late.catch(() => {}))");
  await assert.rejects(quickjs.run("Promise.reject('returned')"), { value: "returned" });
  await assert.rejects(quickjs.run("import('broken')"), { value: "in module" });
  assert.throws(() => quickjs.run("export {}; throw 'thrown'"), { value: "thrown" });
  assert.deepEqual(lines, ["Uncaught job", "Uncaught (in promise) lost"]);
});

for (const [compiler, flags, leastDepth] of [
  ["baseline", ["--liftoff", "--no-wasm-tier-up", "--no-wasm-dynamic-tiering"], 1500],
  ["optimised", ["--no-liftoff"], 1500],
]) {
  test(`endless recursion of every kind can be caught in ${compiler} code`, () => {
    const script = fileURLToPath(new URL("support/overflow.js", import.meta.url));
    const { stdout, stderr } = spawnSync(process.execPath, [...flags, script], {
      encoding: "utf8",
    });
    assert.equal(stderr, "");
    const { depth, uncaught } = JSON.parse(stdout);
    assert.deepEqual(uncaught, []);
    assert.ok(depth >= leastDepth, `only ${depth} calls fit`);
  });
}
