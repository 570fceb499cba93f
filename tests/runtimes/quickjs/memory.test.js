import assert from "node:assert/strict";
import { test } from "node:test";
import { openQuickJS } from "../../../dist/runtimes/quickjs/state.js";
import factory from "../../../dist/wasm/quickjs.mjs";
import { collectGarbage } from "../../support/collector.js";

/** `heapSize` is that of the wasm memory, which never shrinks. */
async function openWatched() {
  let module;
  const quickjs = await openQuickJS(
    {
      factory: async (settings) => (module = await factory(settings)),
      wasmUrl: new URL("../../../dist/wasm/quickjs.wasm", import.meta.url),
    },
    {},
  );
  return { quickjs, heapSize: () => module.HEAPU8.length };
}

/** A hundred of these are more than the heap starts with. */
const LARGE = "x".repeat(200_000);

test("values and errors that cross are freed", async () => {
  const { quickjs, heapSize } = await openWatched();
  quickjs.setGlobal("echo", (value) => value);
  quickjs.setGlobal("fail", (text) => {
    throw new Error(text);
  });
  quickjs.run("const relay = (value) => echo(value), rethrow = (text) => fail(text)");

  const before = heapSize();
  for (let round = 0; round < 150; round++) {
    quickjs.call("relay", { [LARGE + round]: [new Map([[1, LARGE]]), new Uint8Array(200_000)] });
    assert.throws(() => quickjs.call("rethrow", LARGE));
    assert.throws(() => quickjs.run(`({ a: "${LARGE}${round}", get b() { throw 1 } })`));
  }
  assert.equal(heapSize(), before);
});

test("a script's functions and promises are freed once the host has dropped them", async () => {
  const { quickjs, heapSize } = await openWatched();
  quickjs.run("const wrap = async (text) => (await text, () => text)");

  const before = heapSize();
  for (let batch = 0; batch < 8; batch++) {
    for (let round = 0; round < 20; round++) {
      await quickjs.call("wrap", Promise.resolve(LARGE));
    }
    await collectGarbage();
  }
  assert.equal(heapSize(), before);
});

test("a host's function is freed once the script has dropped it", async () => {
  const { quickjs } = await openWatched();
  const watched = new WeakRef(() => {});
  quickjs.setGlobal("callback", watched.deref());
  const isAlive = async () => {
    await collectGarbage();
    return watched.deref() !== undefined;
  };

  assert.equal(await isAlive(), true);
  quickjs.setGlobal("callback", null);
  assert.equal(await isAlive(), false);
});
