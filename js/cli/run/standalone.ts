// Runs a module that writes its own trace.

import { realpathSync } from "node:fs";
import { printable } from "../../base/text.js";
import type { StandaloneInstance, StandaloneProgram } from "../../runtimes/shared/command.js";
import { OutputFile } from "../shared/output-file.js";
import { cannotWrite, TRACE } from "../shared/output-rules.js";
import { ExitCode, succeeds, warn } from "../shared/output.js";
import { abandonTrace, settleTrace } from "../shared/trace-file.js";
import { runToEnd } from "./endings.js";

/** Returns whether the file is whole. */
function finishTrace(instance: StandaloneInstance, file: OutputFile, hasFailed: boolean): boolean {
  let samples: number | undefined;
  try {
    samples = instance.finishTrace();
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

/** Returns the exit code. With no `tracePath`, nothing is recorded. */
export async function runStandalone(
  path: string,
  program: StandaloneProgram,
  tracePath: string | undefined,
): Promise<number> {
  if (tracePath !== undefined && !program.hasProfiler) {
    const cause = "it does not link samplepoint::core with SAMPLEPOINT_PERF on";
    warn(`${printable(path)} has no profiler in it, so nothing is recorded: ${cause}`);
  }
  if (tracePath === undefined || !program.hasProfiler) {
    return runToEnd((await program.instantiate()).main);
  }

  const file = new OutputFile(tracePath, TRACE);
  let instance: StandaloneInstance;
  try {
    const onBegun = (): void => file.showUnfinished();
    instance = await program.instantiate({ path: pathForModule(file), onBegun });
  } catch (error) {
    file.discard();
    throw error;
  }
  const exitCode = await runToEnd(instance.main);
  const isWhole = finishTrace(instance, file, exitCode !== 0);
  return isWhole || exitCode !== 0 ? exitCode : ExitCode.ourError;
}
