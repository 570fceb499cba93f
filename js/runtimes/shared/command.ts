// What a runtime gives to `samplepoint run`.

import { existsSync } from "node:fs";
import { fileURLToPath } from "node:url";
import {
  type Build,
  type EmscriptenModule,
  instantiate,
  isPerfBuild,
} from "../../record/module/emscripten.js";
import { type FileSystemModule, makeFilesBlocking } from "./blocking-files.js";
import { UserError } from "../../base/node/errors.js";

export interface CommandModule extends EmscriptenModule, FileSystemModule {}

/** The names of a command's modules in dist/wasm. */
export interface Builds {
  readonly plain: string;
  readonly perf: string;
  /** For making PGO profiles. */
  readonly training?: string;
}

export interface CommandOptions {
  /** One of the runtime's `builds`, if it has any. */
  readonly build: string;
  readonly interval: number;
  readonly callspec?: string;
  readonly allocations?: boolean;
  readonly allocationInterval?: number;
}

/** A script in one of our modules, whose sessions the caller starts. */
export interface HostedProgram {
  /** What viewers call the process. */
  readonly name: string;
  readonly module: object;
  /** Whether it can wait for anything but a read. If not, a chore would only slow its reads. */
  readonly hasTimers: boolean;
  /** Runs the script and returns its exit code, or a promise if it goes on in the event loop. */
  readonly main: () => number | Promise<number>;
  /** Writes out what the script left in buffers. */
  readonly flush?: () => void;
}

/** Where a module is to write its own trace. */
export interface TraceTarget {
  readonly path: string;
  /** Called once the header is written, after which the file can move. */
  readonly onBegun: () => void;
}

export interface StandaloneInstance {
  readonly main: () => number;
  /**
   * Ends the trace, if a trap or Ctrl-C kept the module from doing so. Returns the number of
   * samples, or undefined after the module has said what went wrong. Throws if it is too broken.
   */
  readonly finishTrace: () => number | undefined;
}

/** A module that runs its own session. */
export interface StandaloneProgram {
  readonly hasProfiler: boolean;
  readonly instantiate: (trace?: TraceTarget) => Promise<StandaloneInstance>;
}

/** What the command.ts of every runtime exports. It runs none of the program's code. */
export type LoadProgram = (
  script: string,
  args: readonly string[],
  options: CommandOptions,
) => Promise<HostedProgram | StandaloneProgram>;

/** Loads a language's command, which works on this process's files and streams. */
export async function loadCommandModule<Module extends CommandModule>(
  build: string,
  settings: Record<string, unknown> = {},
): Promise<Module> {
  const path = `../../wasm/${build}`;
  const wasmUrl = new URL(`${path}.wasm`, import.meta.url);
  // `npm start` builds only the module that it needs.
  if (!existsSync(wasmUrl)) {
    throw new UserError(`${fileURLToPath(wasmUrl)} has not been built: run "npm run build"`);
  }
  const glue = (await import(`${path}.mjs`)) as { default: Build["factory"] };
  const mayHaveBell = isPerfBuild(build);
  const module = await instantiate<Module>(
    { factory: glue.default, wasmUrl, mayHaveBell },
    settings,
  );
  makeFilesBlocking(module);
  return module;
}
