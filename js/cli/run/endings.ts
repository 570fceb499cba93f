import { interruptibly, isInterruption } from "../../base/node/interrupts.js";
import { exitCodeOf } from "../../record/module/emscripten.js";
import { Lifeline } from "../../record/module/lifeline.js";
import { BrokenPipe } from "../../runtimes/shared/blocking-files.js";
import { ExitCode, inform } from "../shared/output.js";

/** Says why a program was cut short, unless that goes without saying. */
function exitCodeAfter(error: unknown): number {
  if (isInterruption(error)) {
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
export async function runToEnd(
  main: () => number | Promise<number>,
  flush?: () => void,
  lifeline = new Lifeline(),
): Promise<number> {
  const flushOutput = (): void => {
    try {
      flush?.();
    } catch {
      // The pipe is closed or the module is too broken, and the trace matters more.
    }
  };
  try {
    return await lifeline.enter(() => interruptibly(main));
  } catch (error) {
    flushOutput(); // ahead of our own message
    return exitCodeAfter(error);
  } finally {
    flushOutput();
  }
}
