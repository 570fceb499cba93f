import { Lifeline } from "../../record/module/lifeline.js";
import type { JitOptions } from "../../runtimes/lua/jit.js";
import type { ProfilerModule } from "../../record/module/exports.js";
import { Recorder } from "../../record/sessions/core-sessions.js";
import { doWhileWaiting } from "../../runtimes/shared/blocking-files.js";
import { ExitCode } from "../shared/exit-codes.js";
import { type DiagnosticsFlags, openPorts } from "./diagnostics.js";
import { exitCodeAfter, interruptibly } from "./endings.js";
import { type ListenerOptions, startListeners } from "./listeners.js";
import { type OutputOptions, type RunOutput, startOutputs } from "./outputs.js";

export interface RunOptions extends OutputOptions, JitOptions, ListenerOptions, DiagnosticsFlags {
  readonly perf: boolean;
}

/** Runs one kind of program, and returns its exit code. */
export type Runner = (script: string, args: string[], options: RunOptions) => Promise<number>;

/** A language's command, loaded and given its arguments. */
export interface Interpreter {
  /** How viewers label the process. */
  readonly name: string;
  readonly module: object;
  /** Runs the script and returns its exit code. */
  readonly main: () => number;
  /** Writes out what the script left in buffers. */
  readonly flush?: () => void;
  /** Its own, which are finished last. */
  readonly outputs?: readonly RunOutput[];
}

function flushOutput({ flush }: Interpreter): void {
  try {
    flush?.();
  } catch {
    // The pipe is closed or the module is too broken, and the trace matters more.
  }
}

/** Returns the exit code, however the script ends. */
function runToEnd(interpreter: Interpreter, lifeline: Lifeline): number {
  try {
    return lifeline.enter(() => interruptibly(interpreter.main));
  } catch (error) {
    flushOutput(interpreter); // ahead of our own message
    return exitCodeAfter(error);
  } finally {
    flushOutput(interpreter);
  }
}

/** Runs the script with the recordings that `options` ask for, and returns the exit code. */
export async function runScript(
  script: string,
  options: RunOptions,
  interpreter: Interpreter,
): Promise<number> {
  const lifeline = new Lifeline();
  const module = interpreter.module as ProfilerModule;
  const recorder = options.perf ? new Recorder(module, lifeline) : undefined;
  // First, so that the trace does not hold the wait for a tool.
  const server = options.perf
    ? await openPorts(module, lifeline, `${interpreter.name} ${script}`, options)
    : undefined;
  const outputs = await startListeners(interpreter.module, recorder, options);
  if (recorder !== undefined) {
    outputs.unshift(...startOutputs(recorder, interpreter.name, script, options));
  }
  outputs.push(...(interpreter.outputs ?? []));
  // Lua's only waits are reads, which a chore would slow down.
  if (server !== undefined || interpreter.name !== "lua") {
    doWhileWaiting(() => {
      server?.poll();
      outputs.forEach((output) => output.whileWaiting?.());
    });
  }
  const exitCode = runToEnd(interpreter, lifeline);
  const unwritten = outputs.filter((output) => !output.finish(exitCode !== 0));
  server?.close();
  return exitCode === 0 && unwritten.length > 0 ? ExitCode.ourError : exitCode;
}
