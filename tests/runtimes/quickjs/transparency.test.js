import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { createQuickJS } from "../../../dist/quickjs/index.js";

/** Each loop is long enough for the interpreter to re-enter itself several times in it. */
const PROGRAM = `
  const LONG = 50000;
  const results = [];
  function sloppy(first, missing) {
    let sum = 0;
    const read = () => sum;
    for (let i = 0; i < LONG; i++) sum += arguments[0];
    first = 7;
    return [read(), arguments[0], missing, this.tag];
  }
  results.push(sloppy.call({ tag: "self" }, 2));

  function* steps(count = (() => { for (let i = 0; i < LONG; i++); return 2; })(), ...rest) {
    while (count--) { let i = 0; while (i < LONG) i++; yield i + rest.length; }
  }
  results.push([...steps(undefined, "extra")]);

  class Base { constructor() { for (let i = 0; i < LONG; i++); this.made = new.target.name; } }
  class Derived extends Base { constructor() { for (let i = 0; i < LONG; i++); super(); } }
  results.push(new Derived().made);

  function thrower() { for (const i of Array(LONG).keys()) if (i === LONG - 1) throw Error("late"); }
  try { thrower(); } catch (error) { results.push(error.message, error.stack); }

  const holder = {};
  holder.unnamed = function () {};
  results.push(holder.unnamed.name);
  results;`;

const EXPECTED = [[100000, 7, undefined, "self"], [50001, 50001], "Derived", "late"];

test("a program gives the same right answers in the plain build and under a session", async () => {
  const plain = (await createQuickJS()).run(PROGRAM, { name: "t.js" });
  assert.deepEqual(plain.slice(0, EXPECTED.length), EXPECTED);
  assert.equal(plain.at(-1), "");

  const perf = await createQuickJS({ perf: true });
  const session = perf.profiler.start({ intervalMs: 0.01, allocationIntervalBytes: 64 });
  assert.deepEqual(perf.run(PROGRAM, { name: "t.js" }), plain);
  session.stop();
});

for (const name of ["quickjs", "quickjs-command"]) {
  test(`${name}.wasm holds no profiler, and its perf twin does`, () => {
    const signsIn = (file) => {
      const wasm = readFileSync(new URL(`../../../dist/wasm/${file}.wasm`, import.meta.url));
      const signs = ["FastSerialization", "[idle]", "[gc]", "<promise job>", "MapIterator"];
      return signs.map((sign) => wasm.includes(sign));
    };
    assert.deepEqual(signsIn(name), [false, false, false, false, false]);
    assert.deepEqual(signsIn(`${name}-perf`), [true, true, true, true, true]);
  });
}

test("functions that await or return a promise are freed at the same moment in both builds", async () => {
  const source = `globalThis.freed = [];
    globalThis.registry = new FinalizationRegistry((name) => freed.push(name));
    const watched = (name, value) => (registry.register(value, name), value);
    watched("awaits", async function () { await watched("value", {}); })();
    watched("returns", async function () { return watched("promise", Promise.resolve()); })();
    Promise.resolve().then(() => freed.push("first job")).then(() => freed.push("second job"));`;
  const orderIn = async (options) => {
    const quickjs = await createQuickJS(options);
    quickjs.run(source);
    return quickjs.run("freed");
  };
  const plain = await orderIn({});
  assert.equal(plain.length, 6);
  assert.deepEqual(await orderIn({ perf: true }), plain);
});
