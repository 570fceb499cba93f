import { realpathSync } from "node:fs";
import type { WASI } from "node:wasi";
import { DEFAULT_ALLOCATION_INTERVAL } from "../../base/options.js";
import { printable } from "../../base/text.js";
import { CliError, describeSystemError } from "../../base/node/errors.js";
import { ExitCode } from "../../cli/shared/exit-codes.js";
import { OutputFile } from "../../cli/shared/output-file.js";
import { cannotWrite, TRACE } from "../../cli/shared/output-rules.js";
import { succeeds, warn } from "../../cli/shared/output.js";
import { exitCodeAfter, interruptibly } from "../../cli/run/endings.js";
import { tracePathOf } from "../../cli/run/outputs.js";
import type { RunOptions } from "../../cli/run/script.js";
import { abandonTrace, settleTrace } from "../../cli/shared/trace-file.js";
import { preopensFor, traceInModule } from "./folders.js";
import { importsOf } from "./imports.js";
import { compileWasiCommand, instantiateWasiCommand } from "./module.js";
import { hasWasiProfiler, WasiProfiler } from "./profiler.js";

/** What qjs.wasm may use, given the stack of large-stack.ts. */
const QJS_STACK_KB = "4096";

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
function finishTrace(profiler: WasiProfiler, file: OutputFile, hasFailed: boolean): boolean {
  let samples: number | undefined;
  try {
    samples = profiler.finish();
  } catch {
    warn(`the module is too broken to end ${printable(file.path)}, which is cut short`);
    succeeds(() => file.keep());
    return false;
  }
  if (samples === undefined) {
    abandonTrace(file, "the new trace is incomplete");
    return false;
  }
  return settleTrace(file, { samples, hasFailed });
}

/** The module opens the file by itself, and can follow no link out of its folders. */
function pathForModule(file: OutputFile): string {
  try {
    return file.currentPath ?? realpathSync(file.path);
  } catch (error) {
    throw cannotWrite(file.path, error);
  }
}

/** The module's first write at an offset is the trace's header, after which the file can move. */
function showOnceBegun(file: OutputFile): () => void {
  let isShown = false;
  return () => {
    if (!isShown) {
      file.showUnfinished();
      isShown = true;
    }
  };
}

/** Runs a WASI command, which writes its own trace, and returns the exit code. */
export async function runWasiModule(
  path: string,
  args: string[],
  options: RunOptions,
): Promise<number> {
  const module = await compileWasiCommand(path);
  let trace = options.perf ? tracePathOf(path, options) : undefined;
  if (trace !== undefined && !hasWasiProfiler(module)) {
    const cause = "it does not link samplepoint::core with SAMPLEPOINT_PERF on";
    warn(`${printable(path)} has no profiler in it, so nothing is recorded: ${cause}`);
    trace = undefined;
  }

  const file = trace === undefined ? undefined : new OutputFile(trace, TRACE);
  let wasi: WASI;
  let instance: WebAssembly.Instance;
  try {
    wasi = await createWasi([path, ...args], options, file && pathForModule(file));
    instance = await instantiateWasiCommand(
      path,
      module,
      importsOf(wasi, file && showOnceBegun(file)),
    );
  } catch (error) {
    file?.discard();
    throw error;
  }
  if (file === undefined) {
    return runToEnd(wasi, instance);
  }
  const profiler = new WasiProfiler(instance);
  profiler.insistOnRecording();
  const exitCode = runToEnd(wasi, instance);
  return finishTrace(profiler, file, exitCode !== 0) || exitCode !== 0
    ? exitCode
    : ExitCode.ourError;
}
