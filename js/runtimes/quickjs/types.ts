import type { GuestOptions, RunOptions } from "../shared/types.js";
import type { Profiler } from "../../record/sessions/types.js";

/** JavaScript source text, or its bytes in UTF-8. */
export type QuickJSSource = string | Uint8Array;

/** A module's source, or an object or function that is its default export. */
export type QuickJSModuleSource = QuickJSSource | object;

export interface QuickJSOptions extends GuestOptions {
  /** Modules for `import`, by name. See `QuickJS.addModule`. */
  modules?: Readonly<Record<string, QuickJSModuleSource>>;
}

/**
 * One QuickJS context in a WebAssembly instance of its own. Its exceptions are thrown as
 * QuickJSError, and its promise jobs run when the outermost call into it returns.
 */
export interface QuickJS {
  /**
   * Runs a script and returns the value of its last statement, or runs a module and returns its
   * exports. A module that is still waiting gives a promise of them.
   */
  run(source: QuickJSSource, options?: RunOptions): unknown;
  /** Calls a global function, and returns its result. */
  call(name: string, ...args: unknown[]): unknown;
  /** Globals include what a script declares with let, const and class. */
  getGlobal(name: string): unknown;
  /** A function appears in profiles under `name`, and one inside an object as `name.key`. */
  // eslint-disable-next-line @typescript-eslint/no-explicit-any -- lets callbacks omit their types
  setGlobal(name: string, value: (...args: any[]) => unknown): void;
  // eslint-disable-next-line @typescript-eslint/unified-signatures -- unknown would swallow that
  setGlobal(name: string, value: unknown): void;
  /** Makes `name` importable. A plain object's properties are also its named exports. */
  addModule(name: string, module: QuickJSModuleSource): void;
  /**
   * Lets go at once of a function from the script, or of the original behind a copy that has
   * methods. Neither can be called again.
   */
  release(value: unknown): void;
  /** The bytes in the script's heap. */
  memoryUsage(): number;
  /** Stops its sessions, and rejects its promises that are still pending. Twice is harmless. */
  close(): void;
  /** Recording needs `perf: true`. */
  readonly profiler: Profiler;
}
