import { type Build, explainMissingBuild } from "../../record/module/emscripten.js";
import { GUEST_OPTIONS } from "../shared/guest.js";
import { checkOptionNames } from "../../base/options.js";
import { openQuickJS } from "./state.js";
import type { QuickJS, QuickJSOptions } from "./types.js";

export { type Limit, LimitError, type Limits } from "../shared/limits.js";
export type { RunOptions } from "../shared/types.js";
export type * from "../../record/sessions/types.js";
export { QuickJSError } from "./errors.js";
export type { QuickJS, QuickJSModuleSource, QuickJSOptions, QuickJSSource } from "./types.js";

// The paths are spelled out, so that bundlers can follow them.
async function plainBuild(wasmUrl?: URL | string): Promise<Build> {
  const { default: factory } = await import("../../wasm/quickjs.mjs");
  return {
    name: "quickjs",
    factory,
    wasmUrl: wasmUrl ?? new URL("../../wasm/quickjs.wasm", import.meta.url),
  };
}

async function perfBuild(wasmUrl?: URL | string): Promise<Build> {
  const { default: factory } = await import("../../wasm/quickjs-perf.mjs");
  return {
    name: "quickjs-perf",
    factory,
    wasmUrl: wasmUrl ?? new URL("../../wasm/quickjs-perf.wasm", import.meta.url),
  };
}

/** Loads QuickJS, in Node, a page or a Worker. */
export async function createQuickJS(options: QuickJSOptions = {}): Promise<QuickJS> {
  checkOptionNames(options, GUEST_OPTIONS);
  const loadBuild = options.perf ? perfBuild : plainBuild;
  return openQuickJS(await loadBuild(options.wasmUrl).catch(explainMissingBuild), options);
}
