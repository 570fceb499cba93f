import { closeSync, existsSync, openSync, realpathSync, rmSync } from "node:fs";
import type { WASI } from "node:wasi";
import { DEFAULT_ALLOCATION_INTERVAL } from "../profiler/options.js";
import { printable } from "../trace/text.js";
import { CliError, describeSystemError } from "./errors.js";
import { ExitCode } from "./exit-codes.js";
import { announceTrace } from "./file-recording.js";
import { warn } from "./output.js";
import { exitCodeAfter, interruptibly } from "./run-endings.js";
import { chooseTracePath } from "./run-outputs.js";
import type { RunOptions } from "./run-script.js";
import { preopensFor, traceInModule } from "./wasi-folders.js";
import { importsOf } from "./wasi-imports.js";
import { compileWasiCommand, instantiateWasiCommand } from "./wasi-module.js";
import { hasWasiProfiler, WasiProfiler } from "./wasi-profiler.js";

/** What qjs.wasm may use, given the stack of large-stack.ts. */
const QJS_STACK_KB = "4096";

/** Finds out before the run whether the trace can be written, and leaves any old one alone. */
function realPathOfWritable(path: string): string {
  try {
    const isNew = !existsSync(path);
    closeSync(openSync(path, "a"));
    const realPath = realpathSync(path);
    if (isNew) {
      rmSync(realPath);
    }
    return realPath;
  } catch (error) {
    throw new CliError(`cannot write ${path}: ${describeSystemError(error)}`);
  }
}

/** The options decide what is recorded, whatever variables this process has. */
function environmentFor(options: RunOptions, trace: string | undefined): NodeJS.ProcessEnv {
  const { allocations, allocationInterval } = options;
  const allocationBytes = allocationInterval ?? (allocations && DEFAULT_ALLOCATION_INTERVAL);
  return {
    SAMPLEPOINT_QJS_STACK_KB: QJS_STACK_KB,
    ...process.env,
    SAMPLEPOINT_OUTPUT: trace && traceInModule(trace),
    SAMPLEPOINT_INTERVAL_MS: String(options.interval),
    SAMPLEPOINT_CALLSPEC: options.callspec,
    SAMPLEPOINT_ALLOCATION_INTERVAL: allocationBytes ? String(allocationBytes) : undefined,
  };
}

async function createWasi(argv: string[], options: RunOptions, trace?: string): Promise<WASI> {
  // Node would tell the user that WASI is experimental, as it is imported.
  process.removeAllListeners("warning");
  const { WASI } = await import("node:wasi");
  try {
    return new WASI({
      version: "preview1",
      args: argv,
      env: environmentFor(options, trace),
      preopens: preopensFor(argv.slice(1), trace),
      returnOnExit: true,
    });
  } catch (error) {
    throw new CliError(`cannot open the module's folders: ${describeSystemError(error)}`);
  }
}

function runToEnd(wasi: WASI, instance: WebAssembly.Instance): number {
  try {
    return interruptibly(() => wasi.start(instance));
  } catch (error) {
    return exitCodeAfter(error);
  }
}

/** Returns whether the file is whole. */
function finishTrace(profiler: WasiProfiler, path: string): boolean {
  try {
    const samples = profiler.finish();
    if (samples !== undefined) {
      announceTrace(path, samples);
    }
    return samples !== undefined;
  } catch {
    warn(`the module is too broken to end ${printable(path)}, which lacks its last half second`);
    return false;
  }
}

/** Runs a WASI command, which writes its own trace, and returns the exit code. */
export async function runWasiModule(
  path: string,
  args: string[],
  options: RunOptions,
): Promise<number> {
  const module = await compileWasiCommand(path);
  let trace = options.perf ? await chooseTracePath(path, options) : undefined;
  if (trace !== undefined && !hasWasiProfiler(module)) {
    const cause = "it does not link samplepoint::core with SAMPLEPOINT_PERF on";
    warn(`${printable(path)} has no profiler in it, so nothing is recorded: ${cause}`);
    trace = undefined;
  }

  const wasi = await createWasi([path, ...args], options, trace && realPathOfWritable(trace));
  const instance = await instantiateWasiCommand(path, module, importsOf(wasi));
  if (trace === undefined) {
    return runToEnd(wasi, instance);
  }
  const profiler = new WasiProfiler(instance);
  profiler.insistOnRecording();
  const exitCode = runToEnd(wasi, instance);
  return finishTrace(profiler, trace) || exitCode !== 0 ? exitCode : ExitCode.ourError;
}
