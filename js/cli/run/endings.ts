import { interruptibly, isInterruption } from "../../base/node/interrupts.js";
import { exitCodeOf } from "../../record/module/emscripten.js";
import { Lifeline } from "../../record/module/lifeline.js";
import { BrokenPipe } from "../../runtimes/shared/blocking-files.js";
import { ExitCode, inform } from "../shared/output.js";

/** After Ctrl-C, a reader that has stalled is given this long to take the last of the output. */
const PATIENCE_MS = 500;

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
  const flushOutput = (timeoutMs?: number): void => {
    try {
      interruptibly(() => flush?.(), timeoutMs);
    } catch {
      // The pipe is closed or stalled, or the module is too broken, and the trace matters more.
    }
  };
  try {
    const exitCode = await lifeline.enter(() => interruptibly(main));
    flushOutput();
    return exitCode;
  } catch (error) {
    flushOutput(isInterruption(error) ? PATIENCE_MS : undefined); // ahead of our own message
    return exitCodeAfter(error);
  }
}
