import { createContext, Script } from "node:vm";
import { exitCodeOf } from "../../record/module/emscripten.js";
import { BrokenPipe } from "../../runtimes/shared/blocking-files.js";
import { ExitCode } from "../shared/exit-codes.js";

// Made ahead of time, as it takes milliseconds that a profile would show as idle.
const context = createContext();

/** No signal handler can run during a wasm loop, but node:vm can end one from another thread. */
export function interruptibly(work: () => number): number {
  context.work = work;
  return new Script("work()").runInContext(context, { breakOnSigint: true }) as number;
}

/** Says why a program was cut short, unless that goes without saying. */
export function exitCodeAfter(error: unknown): number {
  if ((error as NodeJS.ErrnoException).code === "ERR_SCRIPT_EXECUTION_INTERRUPTED") {
    console.error("samplepoint: interrupted");
    return ExitCode.interrupted;
  }
  if (error instanceof BrokenPipe) {
    return ExitCode.brokenPipe;
  }
  const exitCode = exitCodeOf(error);
  if (exitCode === undefined) {
    console.error(`samplepoint: the WebAssembly module crashed: ${String(error)}`);
  }
  return exitCode ?? ExitCode.scriptFailed;
}
