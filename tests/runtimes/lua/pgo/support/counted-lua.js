import { readFileSync } from "node:fs";
import { createLua } from "../../../../../dist/lua/index.js";
import { openLua } from "../../../../../dist/runtimes/lua/state.js";
import { readCounts } from "../../../../../dist/runtimes/lua/pgo/counters.js";
import { startInstrumenting } from "../../../../../dist/runtimes/lua/pgo/instrumenting.js";
import factory from "../../../../../dist/wasm/lua-training.mjs";

const wasmUrl = new URL("../../../../../dist/wasm/lua-training.wasm", import.meta.url);
export const HARNESS = readFileSync(new URL("../../jit/generator/harness.lua", import.meta.url));

/** A Lua that counts as `run --instrument` does, and a way to read its counts. */
export async function createCountedLua(options = {}, mostBytes = undefined) {
  let module, list;
  const countingFactory = async (settings) => {
    module = await factory(settings);
    list = startInstrumenting(module, { counts: true, mostBytes });
    return module;
  };
  const lua = await openLua({ factory: countingFactory, wasmUrl }, { perf: true, ...options });
  return { lua, counts: () => readCounts(module, list) };
}

/** The instrumented profile of one chunk. */
export async function countsOf(source, options) {
  const { lua, counts } = await createCountedLua(options);
  lua.run(source, { name: "main.lua" });
  return counts().pgoProfile;
}

export function functionNamed({ functions }, name) {
  return functions.find((each) => each.name === name);
}

/** Everything that was counted, in an order and a form that both tiers must agree on. */
export function comparable({ functions }) {
  const keyOf = ({ chunk, definedLine, name, schema }) => [chunk, definedLine, name, schema].join();
  return functions
    .filter(({ blocks }) => blocks.some(({ count }) => count > 0))
    .map((each) => ({ ...each, hints: undefined }))
    .sort((a, b) => keyOf(a).localeCompare(keyOf(b)));
}

export async function createHarness(options) {
  const lua = await createLua(options);
  lua.run(HARNESS, { name: "harness.lua" });
  return lua;
}
