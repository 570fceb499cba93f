import assert from "node:assert/strict";
import { before, describe, test } from "node:test";
import { LimitError } from "../../../dist/quickjs/index.js";
import { profileOf } from "../../support/profile.js";
import { BUILDS, createLimited } from "./support/limited.js";

const TIME_MS = 50;
const STOPPED = { name: "LimitError", limit: "time" };

/** Made with the clock standing still. */
const SETUP = `
  var ran = [], escaped = false;
  function spin() { for (;;); }
  var endless = { length: 2 ** 53 - 1 };
  var text = "a".repeat(1e6).toLowerCase(), needle = ("a".repeat(5e5) + "b").toLowerCase();
  var twin = text.toUpperCase().toLowerCase();
  var big = (1n << 500000n) - 12345n, bigger = big << 500000n, digits = "9".repeat(250000);
  var numbers = Float64Array.from({ length: 4e5 }, (_, index) => Math.sin(index));
  var words = Array(2000).fill(text), json = "[" + "1,".repeat(1e6) + "1]";
  var shared = Array(40).fill().reduce((inner) => [inner, inner], []);
`;

const RUNAWAYS = {
  "a loop": "for (;;);",
  "a do loop": "do {} while (true)",
  "calls with no loop": "(function f(n) { if (n) { f(n - 1); f(n - 1) } })(99)",
  "a catch": "for (;;) try { spin() } catch { escaped = true }",
  "a finally": "try { spin() } finally { escaped = true }",
  "an iterator's return": `for (const x of { [Symbol.iterator]: () => ({
    next: () => ({}), return() { escaped = true } }) }) spin()`,
  "an iterator's return, during a throw": `try { for (const x of { [Symbol.iterator]: () => ({
    next: () => ({}), return: spin }) }) throw 1 } catch { escaped = true }`,
  "a using": "{ using x = { [Symbol.dispose]() { escaped = true } }; spin() }",
  "a generator": "for (const x of (function* () { try { spin() } finally { escaped = true } })());",
  "a promise's executor": "new Promise(spin).catch(() => escaped = true)",
  "a promise's finally": "Promise.resolve().finally(spin).catch(() => escaped = true)",
  "Promise.all": "Promise.all({ [Symbol.iterator]: spin }).catch(() => escaped = true)",
  "a thenable": "Promise.resolve({ then: spin }).catch(() => escaped = true)",
  "an async function": "(async () => { try { await 0; spin() } catch { escaped = true } })()",
  "an async generator": "(async function* () { spin() })().next().catch(() => escaped = true)",
  "endless jobs": "(async () => { for (;;) await 0 })()",
  "jobs that multiply": "(function f() { queueMicrotask(f); queueMicrotask(f) })()",
  "a module": "export {}; await 0; spin()",
  "a FinalizationRegistry":
    "var registry = new FinalizationRegistry(spin); registry.register({}, 1)",
  "a getter of the result": "({ get a() { spin() } })",
  "a proxy as the result": "new Proxy({}, { ownKeys: spin })",
  "an endless result": "(function next() { return { get a() { return next() } } })()",
  "a result that repeats a long string": "words",
  "a getter of the error": "throw { get a() { spin() } }",
  "an unhandled rejection's report": `void Promise.reject(
    Object.defineProperty(new Error(), "stack", { get: spin }))`,
  "a value that is printed": "print({ toString: spin })",
  "Error.prepareStackTrace": `Error.prepareStackTrace = spin;
    try { null.a } catch { escaped = true }`,
  "a host function that swallows the error": "for (;;) { swallow(spin); escaped = true }",
  "a regular expression": "/(a+)+b/.test('a'.repeat(99))",
  "a long regular expression": "new RegExp(needle).test(text)",
  "back references": "/^(a{400000}).*\\1b/.test(text)",
  "indexOf of a string": "text.indexOf(needle)",
  "lastIndexOf of a string": "text.lastIndexOf(needle)",
  "includes of a string": "text.includes(needle)",
  split: "text.split(needle)",
  replaceAll: "text.replaceAll(needle, '')",
  repeat: "'ab'.repeat(2e8)",
  "the sort of an array": "words.sort()",
  "the sort of a typed array": "numbers.sort()",
  "a product of BigInts": "big * big",
  "a quotient of BigInts": "bigger / big",
  "a power of a BigInt": "3n ** 600000n",
  "a BigInt's text": "String(big)",
  "a BigInt from text": "BigInt(digits)",
  "compiling a regular expression": String.raw`new RegExp("\\k<a>".repeat(24000) + "(?<a>x)")`,
  "JSON.stringify": "JSON.stringify(shared)",
  "JSON.parse": "JSON.parse(json).length",
  flat: "shared.flat(Infinity)",
  "the parser": "eval(json).length",
  "comparisons with no jump between them": `${"text === twin;".repeat(500)}`,
  ...Object.fromEntries(
    ["indexOf(1)", "lastIndexOf(1)", "includes(1)", "join('')", "reverse()", "sort()", "shift()"]
      .concat("fill(1)", "copyWithin(0, 1)", "splice(0, 1)", "forEach(spin)", "reduceRight(spin)")
      .map((call) => [
        `${call} of an endless array`,
        `Array.prototype.${call.replace("(", ".call(endless, ")}`,
      ]),
  ),
};

async function prepared(perf) {
  const limited = await createLimited({ perf, limits: { timeMs: TIME_MS } });
  const { quickjs, clock } = limited;
  quickjs.setGlobal("swallow", (callback) => {
    assert.throws(callback, STOPPED);
  });
  clock.stepMs = 0;
  quickjs.run(SETUP);
  clock.stepMs = 1;
  return limited;
}

for (const [build, perf] of BUILDS) {
  describe(`in the ${build} build`, () => {
    let shared;
    before(async () => (shared = await prepared(perf)));

    for (const [name, source] of Object.entries(RUNAWAYS)) {
      test(`the time limit stops ${name}`, () => {
        const { quickjs, clock, errors } = shared;
        quickjs.run("escaped = false; Error.prepareStackTrace = undefined");
        const start = clock.now;
        assert.throws(() => quickjs.run(source), STOPPED);
        assert.ok(clock.now - start < TIME_MS + 5);
        assert.equal(quickjs.run("escaped"), false);
        assert.deepEqual(errors, []);
      });
    }

    test("a result that was cut short is never seen", () => {
      const { quickjs } = shared;
      for (const work of ["text.indexOf(needle)", "big * big", "bigger % big"]) {
        assert.throws(() => quickjs.run(`var found = "nothing"; found = ${work}`), STOPPED);
        assert.equal(quickjs.getGlobal("found"), "nothing");
      }
    });

    test("the error has the script's stack, whatever the script does about stacks", async () => {
      const { quickjs } = await prepared(perf);
      const source = `Error.stackTraceLimit = 0; Error.prepareStackTrace = () => "hidden";
        function inner() {
          for (;;) ran.length;
        }
        function outer() { inner() }`;
      quickjs.run(source, { name: "plugin.js" });
      assert.throws(
        () => quickjs.call("outer"),
        (error) => {
          assert.ok(error instanceof LimitError);
          assert.match(
            error.traceback,
            /^ +at inner \(plugin.js:3:\d+\)\n +at outer \(plugin.js:5:/,
          );
          return true;
        },
      );
    });

    test("a builtin that is first used as the time runs out is not lost", async () => {
      const { quickjs, clock } = await prepared(perf);
      clock.stepMs = 2 * TIME_MS;
      // The long comparison makes the tick fall due.
      assert.throws(() => quickjs.run("text === twin; Array.fromAsync; spin()"), STOPPED);
      clock.stepMs = 0;
      assert.deepEqual(await quickjs.run("Array.fromAsync([1])"), [1]);
    });

    test("the runaway's jobs are gone, and later ones run", () => {
      const { quickjs } = shared;
      assert.throws(() => quickjs.run("queueMicrotask(() => ran.push('old')); spin()"), STOPPED);
      quickjs.run("queueMicrotask(() => ran.push('new'))");
      assert.deepEqual(quickjs.getGlobal("ran"), ["new"]);
    });

    test("each outermost call has the whole time, and the calls inside it share it", async () => {
      const { quickjs, clock } = await prepared(perf);
      clock.stepMs = 0;
      let turns = 0;
      quickjs.setGlobal("slow", () => {
        turns++;
        clock.now += 0.3 * TIME_MS;
      });
      quickjs.setGlobal("nested", () => quickjs.call("slow"));
      for (let call = 0; call < 5; call++) {
        quickjs.run("slow(); slow(); slow()");
        clock.now += 10 * TIME_MS;
      }
      turns = 0;
      assert.throws(() => quickjs.run("for (;;) nested()"), STOPPED);
      assert.equal(turns, 4);
    });

    test("a stop after an await rejects that task's promise, and no other", async () => {
      const { quickjs, errors } = await prepared(perf);
      quickjs.setGlobal("pause", () => new Promise((resolve) => setImmediate(resolve)));
      const kept = quickjs.run("var kept = pause().then(pause).then(spin); kept");
      const module = quickjs.run("export {}; await pause(); spin()");
      const innocent = quickjs.run("pause().then(pause).then(pause).then(() => 'done')");
      await assert.rejects(module, STOPPED);
      await assert.rejects(kept, STOPPED);
      assert.equal(await innocent, "done");
      assert.deepEqual(errors, []);
    });

    test("a stop rejects a promise that the script was about to settle", async () => {
      const { quickjs } = await prepared(perf);
      const promise = quickjs.run("var wake; new Promise((resolve) => wake = resolve).then(spin)");
      assert.throws(() => quickjs.call("wake"), STOPPED);
      await assert.rejects(promise, STOPPED);
    });

    test("a stop spares another task that awaited the same promise", async () => {
      const { quickjs, clock } = await prepared(perf);
      clock.stepMs = 0.1;
      quickjs.setGlobal("pause", () => new Promise((resolve) => setImmediate(resolve)));
      quickjs.run("var config = pause()");
      const good = quickjs.run("config.then(pause).then(pause).then(pause).then(() => 'done')");
      const bad = quickjs.run(`var wake, forever = new Promise((resolve) => wake = resolve);
        Promise.race([forever, config.then(pause).then(spin)])`);
      await assert.rejects(bad, STOPPED);
      assert.equal(await good, "done");
    });

    test("a runaway cannot start itself again from a promise of the host's", async () => {
      const { quickjs } = await prepared(perf);
      quickjs.setGlobal("ready", async () => {});
      const source = "var starts = 0; (function f() { starts++; ready().then(f); spin() })()";
      assert.throws(() => quickjs.run(source), STOPPED);
      await new Promise((resolve) => setImmediate(resolve));
      assert.equal(quickjs.getGlobal("starts"), 1);
    });

    test("a script that awaits the host for ever lets the host's timers run", async () => {
      const { quickjs } = await prepared(perf);
      let hasFired = false;
      setTimeout(() => (hasFired = true));
      quickjs.setGlobal("hasFired", async () => hasFired);
      assert.equal(
        await quickjs.run("(async () => { while (!(await hasFired())); return 1 })()"),
        1,
      );
    });

    test("endless jobs are stopped with a stack", () => {
      const source = "(function again() { queueMicrotask(again) })()";
      for (let round = 0; round < 5; round++) {
        assert.throws(() => shared.quickjs.run(source), { ...STOPPED, traceback: /at again/ });
      }
    });

    test("a module that was stopped after an await fails every later import", async () => {
      const { quickjs } = await prepared(perf);
      quickjs.addModule("stuck", "await 0; spin()");
      assert.throws(() => quickjs.run("import 'stuck'"), STOPPED);
      await assert.rejects(quickjs.run("import('stuck')"), /time limit/);
    });

    test("a rejected promise that the host ignores does not end its process", async () => {
      const { quickjs } = await prepared(perf);
      let received;
      quickjs.setGlobal("log", (value) => void (received = value));
      quickjs.run("log(Promise.reject(new Error('ignored')))");
      await new Promise((resolve) => setImmediate(resolve));
      await assert.rejects(received, /ignored/);
    });

    test("a stop that nobody waits for is printed", async () => {
      const { quickjs, errors } = await prepared(perf);
      quickjs.setGlobal("ready", Promise.resolve());
      quickjs.run("void ready.then(spin)");
      await new Promise((resolve) => setImmediate(resolve));
      assert.match(errors.join("\n"), /^Uncaught LimitError: .*time limit.*\n +at spin/);
    });
  });
}

test("a ring buffer shows what the script was doing", async () => {
  const { quickjs, clock } = await prepared(true);
  clock.stepMs = 0.05;
  const session = quickjs.profiler.start({ keepSeconds: 10 });
  assert.throws(
    () => quickjs.run("function stuck() { for (;;); } stuck()", { name: "p.js" }),
    STOPPED,
  );
  const { functions } = profileOf(session.snapshot());
  assert.ok(functions.get("stuck (p.js:1)").selfMs > 0.9 * TIME_MS);
});
