import { type Build, explainMissingBuild } from "../../record/module/emscripten.js";
import { GUEST_OPTIONS } from "../shared/guest.js";
import { checkOptionNames } from "../../base/options.js";
import { openLua } from "./state.js";
import type { Lua, LuaOptions } from "./types.js";

export { type Limit, LimitError, type Limits } from "../shared/limits.js";
export type { RunOptions } from "../shared/types.js";
export type * from "../../record/sessions/types.js";
export type { PgoFunctionStatus } from "./pgo/guide.js";
export { LuaError } from "./errors.js";
export type { LuaLibraries, LuaLibrary } from "./libraries.js";
export type { Lua, LuaCallee, LuaModuleSource, LuaOptions, LuaSource } from "./types.js";

const OPTIONS = [...GUEST_OPTIONS, "libraries", "jit", "jitThreshold", "pgo", "branchRecords"];

// The paths are spelled out, so that bundlers can follow them.
async function plainBuild(wasmUrl?: URL | string): Promise<Build> {
  const { default: factory } = await import("../../wasm/lua.mjs");
  return {
    name: "lua",
    factory,
    wasmUrl: wasmUrl ?? new URL("../../wasm/lua.wasm", import.meta.url),
  };
}

async function perfBuild(wasmUrl?: URL | string): Promise<Build> {
  const { default: factory } = await import("../../wasm/lua-perf.mjs");
  return {
    name: "lua-perf",
    factory,
    wasmUrl: wasmUrl ?? new URL("../../wasm/lua-perf.wasm", import.meta.url),
  };
}

async function trainingBuild(wasmUrl?: URL | string): Promise<Build> {
  const { default: factory } = await import("../../wasm/lua-training.mjs");
  return {
    name: "lua-training",
    factory,
    wasmUrl: wasmUrl ?? new URL("../../wasm/lua-training.wasm", import.meta.url),
  };
}

function loadBuild({ perf, branchRecords, wasmUrl }: LuaOptions): Promise<Build> {
  if (!perf) {
    return plainBuild(wasmUrl);
  }
  return branchRecords ? trainingBuild(wasmUrl) : perfBuild(wasmUrl);
}

/** Loads Lua 5.4, in Node, a page or a Worker. */
export async function createLua(options: LuaOptions = {}): Promise<Lua> {
  checkOptionNames(options, OPTIONS);
  return openLua(await loadBuild(options).catch(explainMissingBuild), options);
}
