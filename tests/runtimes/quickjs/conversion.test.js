import assert from "node:assert/strict";
import { test } from "node:test";
import { inspect } from "node:util";
import fc from "fast-check";
import { createQuickJS } from "../../../dist/quickjs/index.js";

const quickjs = await createQuickJS();
const echo = quickjs.run("(value) => value");
const same = quickjs.run("(a, b) => a === b");

// Each means the same on both sides, so the host's own engine says what to expect.
for (const source of [
  "[undefined, null, true, false, -0, NaN, 2 ** 53, 0.1, -Infinity]",
  "[0n, -1n, 2n ** 200n]",
  "['', '\\0a', '\\uFEFFé한😀', 'a\\uD800b\\uDFFF', '\\uDC00\\uD800', 'é'.repeat(9000) + '\\uD800']",
  "({ '': 1, 7: 2, '\\uD800': 3, ['__proto__']: { a: 4 } })",
  "[1, , undefined, 4, ,]",
  "Object.assign([], { 4000000000: 1 })",
  "[new Map([[{ a: 1 }, new Set([1, [2]])]]), new Date(86400000), /a+/giu]",
  "[new Uint8Array([1, 2, 3]).subarray(1), new Uint8Array(0), new Uint8Array([9]).buffer]",
  "[new Float64Array([0.5]), new BigInt64Array([-1n]), new Uint8ClampedArray(1), new Int16Array(1)]",
  "Object.assign(new RangeError('far'), { code: 7 })",
]) {
  test(`${source} crosses both ways`, () => {
    const expected = eval(source);
    assert.deepEqual(quickjs.run(source), expected);
    assert.deepEqual(echo(expected), expected);
  });
}

test("an error keeps its cause", () => {
  assert.deepEqual(quickjs.run("new Error('a', { cause: [1] })").cause, [1]);
  assert.equal(quickjs.run("(error) => error.cause")(new Error("a", { cause: 2 })), 2);
});

test("any data comes back equal", () => {
  const options = { withBigInt: true, withDate: true, withMap: true, withSet: true };
  const data = fc.anything({ ...options, withTypedArray: true, stringUnit: "binary" });
  const comesBack = (value) =>
    assert.equal(inspect(echo(value), { depth: null }), inspect(value, { depth: null }));
  fc.assert(fc.property(data, comesBack), { seed: 1, numRuns: 300 });
});

test("the script sees its own classes, whatever it has done to the globals", async () => {
  const other = await createQuickJS();
  other.run(`const { Map: RealMap } = globalThis; globalThis.Map = globalThis.BigInt = null;
    const check = (map, bytes) => map instanceof RealMap && map.get(1n) && bytes.constructor.name`);
  assert.equal(other.call("check", new Map([[1n, true]]), Buffer.from("a")), "Uint8Array");
});

test("cycles and sharing are kept, to any depth", () => {
  const ring = { members: new Set() };
  ring.members.add(ring);
  const copy = echo([ring, ring]);
  assert.equal(copy[0], copy[1]);
  assert.ok(copy[0].members.has(copy[0]));
  assert.equal(same(ring, ring), true);

  let chain = null;
  for (let depth = 0; depth < 30_000; depth++) {
    chain = { next: chain };
  }
  let depth = 0;
  for (let link = echo(chain); link !== null; link = link.next) {
    depth++;
  }
  assert.equal(depth, 30_000);
});

test("a script's instances and proxies arrive as their own enumerable properties", () => {
  const source = `[new (class { x = 1; get y() { return 2 } })(), new Proxy([3], {})]`;
  assert.deepEqual(quickjs.run(source), [{ x: 1 }, [3]]);
});

test("what cannot be copied goes back as itself", () => {
  for (const value of [() => 1, Symbol("s"), new URL("file:///"), new WeakMap()]) {
    assert.equal(echo(value), value);
    quickjs.setGlobal("kept", [value]);
    assert.equal(quickjs.run("(value) => value === kept[0]")(value), true);
  }
  quickjs.run("var things = [() => 1, Symbol(), new WeakSet(), Promise.resolve()]");
  quickjs.getGlobal("things").forEach((standIn, index) => {
    assert.equal(quickjs.getGlobal("things")[index], standIn);
    assert.equal(quickjs.run("(value) => things.indexOf(value)")(standIn), index);
  });
});

test("promises settle across the border", async () => {
  const addOne = quickjs.run("async (promise) => ({ sum: (await promise) + 1 })");
  assert.deepEqual(await addOne(Promise.resolve(1)), { sum: 2 });

  const failure = new TypeError("no");
  await assert.rejects(addOne(Promise.reject(failure)), { name: "QuickJSError", cause: failure });
  await assert.rejects(quickjs.run("Promise.resolve({ get a() { throw 'unreadable' } })"), {
    value: "unreadable",
  });
});
