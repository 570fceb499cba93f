import { parse, resolve } from "node:path";
import type { ProfilerModule } from "../profiler/exports.js";
import { Recorder } from "../profiler/recorder.js";
import { DebugInfoDump } from "./debug-info-dump.js";
import { CliError } from "./errors.js";
import { FileRecording } from "./file-recording.js";
import type { LuaCommand } from "./lua-command.js";
import { isSameFile } from "./same-file.js";

export const STANDARD_INPUT = "-";

export interface OutputOptions {
  readonly output?: string;
  readonly interval: number;
  readonly callspec?: string;
  readonly record: boolean;
  readonly dumpPreciseDebugInfo?: string;
}

/** A file that a run writes. */
export interface RunOutput {
  /** Returns whether the file is whole. */
  finish(): boolean;
}

function defaultTracePath(script: string): string {
  return `${script === STANDARD_INPUT ? "stdin" : parse(script).name}.nettrace`;
}

async function checkDistinct(
  path: string | undefined,
  other: string | undefined,
  otherIs: string,
): Promise<void> {
  if (path === undefined || other === undefined) {
    return;
  }
  if (resolve(path) === resolve(other) || (await isSameFile(path, other))) {
    throw new CliError(`cannot write ${path}: it is ${otherIs}`);
  }
}

/** Starts the sessions that `options` ask for, in the order in which to finish them. */
export async function startOutputs(
  lua: LuaCommand,
  script: string,
  options: OutputOptions,
): Promise<RunOutput[]> {
  const scriptPath = script === STANDARD_INPUT ? undefined : script;
  const tracePath = options.record ? (options.output ?? defaultTracePath(script)) : undefined;
  const dumpPath = options.dumpPreciseDebugInfo;
  await checkDistinct(tracePath, scriptPath, "the script itself");
  await checkDistinct(dumpPath, scriptPath, "the script itself");
  await checkDistinct(dumpPath, tracePath, "also the trace");

  // The trace is innermost, so that it does not count the dump's work as idle time.
  const recorder = new Recorder(lua.module as object as ProfilerModule, lua.lifeline);
  const dumps = dumpPath === undefined ? [] : [new DebugInfoDump(recorder, dumpPath)];
  if (tracePath === undefined) {
    return dumps;
  }
  try {
    const trace = new FileRecording(recorder, {
      path: tracePath,
      intervalMs: options.interval,
      callspec: options.callspec,
      commandLine: `lua ${script}`,
    });
    return [trace, ...dumps];
  } catch (error) {
    dumps.forEach((dump) => dump.finish()); // so that it is not left as half a JSON text
    throw error;
  }
}
