import type { GuidedModule } from "./pgo/guide.js";
import type { InstrumentingModule } from "./pgo/instrumenting.js";
import { checkNumber, checkOptional } from "../../base/options.js";

export const MAX_JIT_THRESHOLD = 1_000_000_000;
const JIT_OFF = -1;

export interface JitOptions {
  /** Compile hot functions to WebAssembly as the script runs. Default true. */
  jit?: boolean;
  /** Calls and loop rounds before a function is compiled. With 0, all are at first use. */
  jitThreshold?: number;
}

/** What src/runtimes/lua/jit/tiering.c exports. */
export interface JitModule extends GuidedModule, InstrumentingModule {
  _spl_jiterp_set_threshold(threshold: number): void;
}

/** Must come before any Lua is loaded. */
export function configureJit(module: JitModule, { jit = true, jitThreshold }: JitOptions): void {
  checkOptional("jit", jit, "boolean");
  if (jitThreshold !== undefined) {
    checkNumber("jitThreshold", jitThreshold, 0, MAX_JIT_THRESHOLD);
    if (!Number.isInteger(jitThreshold)) {
      throw new RangeError(`jitThreshold must be a whole number, not ${String(jitThreshold)}`);
    }
    module._spl_jiterp_set_threshold(jitThreshold);
  }
  if (!jit) {
    module._spl_jiterp_set_threshold(JIT_OFF);
  }
}
