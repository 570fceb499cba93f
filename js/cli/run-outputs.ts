import { parse, resolve } from "node:path";
import type { Recorder } from "../profiler/recorder.js";
import { DebugInfoDump } from "./debug-info-dump.js";
import { CliError } from "./errors.js";
import { FileRecording } from "./file-recording.js";
import { isSameFile } from "./same-file.js";

export const STANDARD_INPUT = "-";

export interface PgoOptions {
  readonly pgo?: string;
  readonly instrument?: string;
  readonly branchRecords?: boolean;
}

export interface OutputOptions extends PgoOptions {
  readonly output?: string;
  readonly interval: number;
  readonly callspec?: string;
  readonly allocations?: boolean;
  readonly allocationInterval?: number;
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

function fileOf(script: string): string | undefined {
  return script === STANDARD_INPUT ? undefined : script;
}

/** Undefined if nothing is to be recorded. */
export async function chooseTracePath(
  script: string,
  options: OutputOptions,
): Promise<string | undefined> {
  const path = options.record ? (options.output ?? defaultTracePath(script)) : undefined;
  await checkDistinct(path, fileOf(script), "the script itself");
  return path;
}

/** Starts the sessions that `options` ask for, in the order in which to finish them. */
export async function startOutputs(
  recorder: Recorder,
  commandName: string,
  script: string,
  options: OutputOptions,
): Promise<RunOutput[]> {
  const tracePath = await chooseTracePath(script, options);
  const dumpPath = options.dumpPreciseDebugInfo;
  await checkDistinct(dumpPath, fileOf(script), "the script itself");
  await checkDistinct(dumpPath, tracePath, "also the trace");
  for (const path of [tracePath, dumpPath]) {
    await checkDistinct(path, options.instrument, "also the profile");
    await checkDistinct(path, options.pgo, "also the profile");
  }

  // The trace is innermost, so that it does not count the dump's work as idle time.
  const dumps = dumpPath === undefined ? [] : [new DebugInfoDump(recorder, dumpPath)];
  if (tracePath === undefined) {
    return dumps;
  }
  try {
    const trace = new FileRecording(recorder, {
      path: tracePath,
      intervalMs: options.interval,
      callspec: options.callspec,
      allocations: options.allocations,
      allocationIntervalBytes: options.allocationInterval,
      commandLine: `${commandName} ${script}`,
    });
    return [trace, ...dumps];
  } catch (error) {
    dumps.forEach((dump) => dump.finish()); // so that it is not left as half a JSON text
    throw error;
  }
}
