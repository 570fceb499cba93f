import { createContext, Script } from "node:vm";
import { exitCodeOf } from "../../record/module/emscripten.js";
import { Lifeline } from "../../record/module/lifeline.js";
import { BrokenPipe } from "../../runtimes/shared/blocking-files.js";
import { ExitCode, inform } from "../shared/output.js";

// Made ahead of time, as it takes milliseconds that a profile would show as idle.
const context = createContext();

/** No signal handler can run during a wasm loop, but node:vm can end one from another thread. */
function interruptibly(work: () => number): number {
  context.work = work;
  return new Script("work()").runInContext(context, { breakOnSigint: true }) as number;
}

/** Says why a program was cut short, unless that goes without saying. */
function exitCodeAfter(error: unknown): number {
  if ((error as NodeJS.ErrnoException).code === "ERR_SCRIPT_EXECUTION_INTERRUPTED") {
    inform("interrupted");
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

/** Returns the exit code, however the program ends. */
export function runToEnd(
  main: () => number,
  flush?: () => void,
  lifeline = new Lifeline(),
): number {
  const flushOutput = (): void => {
    try {
      flush?.();
    } catch {
      // The pipe is closed or the module is too broken, and the trace matters more.
    }
  };
  try {
    return lifeline.enter(() => interruptibly(main));
  } catch (error) {
    flushOutput(); // ahead of our own message
    return exitCodeAfter(error);
  } finally {
    flushOutput();
  }
}
