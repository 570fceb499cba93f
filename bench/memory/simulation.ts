import { readFileSync } from "node:fs";
import { setFlagsFromString } from "node:v8";
import { runInNewContext } from "node:vm";
import type { EmscriptenModule, ModuleFactory } from "../../js/record/module/emscripten.js";
import { openLua } from "../../js/runtimes/lua/state.js";
import type { Lua } from "../../js/runtimes/lua/types.js";

/** Deadlines are at least half an interval apart, so at this pace each one gives a sample. */
const TICK_MS = 0.5;
const TICKS_PER_MINUTE = 60_000 / TICK_MS;

export interface MemoryUse {
  readonly wasmBytes: number;
  /** The live heap, with the array buffers other than the wasm memory. */
  readonly jsBytes: number;
}

export interface Simulation {
  readonly lua: Lua;
  runMinutes(minutes: number): void;
  measure(): MemoryUse;
}

setFlagsFromString("--expose-gc");
const collectGarbage = runInNewContext("gc") as () => void;

function liveJsBytes(): number {
  // Array buffers are swept in the background, and only the next collection waits for that.
  collectGarbage();
  collectGarbage();
  const { heapUsed, arrayBuffers } = process.memoryUsage();
  return heapUsed + arrayBuffers;
}

/** The perf build running the workload, on a clock that only the workload moves. */
export async function createSimulation(): Promise<Simulation> {
  const glueUrl = new URL("../../dist/wasm/lua-perf.mjs", import.meta.url);
  const glue = (await import(glueUrl.href)) as { default: ModuleFactory };
  let module: EmscriptenModule;
  const factory: ModuleFactory = async (settings) => {
    module = (await glue.default(settings)) as EmscriptenModule;
    return module;
  };

  let nowMs = 0;
  const build = { factory, wasmUrl: new URL("lua-perf.wasm", glueUrl) };
  const lua = await openLua(build, {}, { samplepointClock: () => nowMs });
  lua.setGlobal("tick", () => {
    nowMs += TICK_MS;
  });
  lua.run(readFileSync(new URL("workload.lua", import.meta.url)), { name: "workload.lua" });

  return {
    lua,
    runMinutes(minutes) {
      lua.call("run_ticks", minutes * TICKS_PER_MINUTE);
    },
    measure: () => ({ wasmBytes: module.HEAPU8.length, jsBytes: liveJsBytes() }),
  };
}
