import "./one-file.js";
import type { QuickJSSyncVariant } from "quickjs-emscripten-core";
import plainGlue from "../../../wasm/quickjs-variant.mjs";
import perfGlue from "../../../wasm/quickjs-variant-perf.mjs";
import { variantOf } from "./module.js";

export type * from "../../../record/sessions/types.js";
export { profilerOf } from "./module.js";

/** Our QuickJS for `newQuickJSWASMModuleFromVariant`, with no profiler in it. */
export const variant: QuickJSSyncVariant = /* @__PURE__ */ variantOf("quickjs-variant", {
  factory: plainGlue,
  wasmUrl: () => new URL("../../../wasm/quickjs-variant.wasm", import.meta.url),
});

/** The same with the profiler, which `profilerOf` gives. */
export const perfVariant: QuickJSSyncVariant = /* @__PURE__ */ variantOf("quickjs-variant-perf", {
  factory: perfGlue,
  wasmUrl: () => new URL("../../../wasm/quickjs-variant-perf.wasm", import.meta.url),
});
