// A command's TRACE... arguments, and the one profile that they stand for.

import { existsSync } from "node:fs";
import { basename, dirname, resolve } from "node:path";
import { explained } from "../../base/node/errors.js";
import { printable } from "../../base/text.js";
import {
  addUpFiles,
  CompilationLog,
  describeUnreadable,
  type JitTally,
  type Profile,
  type ReadOptions,
  readProfileFile,
  TraceFormatError,
  TraceQueryError,
} from "../../trace/index.js";
import { type FilterOptions, readOptionsOf } from "./filter-options.js";
import { loadProfile, ProgressLine, traceFilesOf, warnIfTruncated } from "./load-profile.js";
import { warn } from "./output.js";

export const TRACES_HELP = ".nettrace files, gzipped or not, or folders of them; all are added up";

export interface LoadOptions extends Omit<ReadOptions, "sourceMaps"> {
  /** Takes what the jiterpreter did. */
  readonly jit?: JitTally;
}

export class Traces {
  readonly files: readonly [string, ...string[]];
  /** For messages. Not escaped. */
  readonly name: string;
  /** As `name`, without folders. */
  readonly title: string;
  /** Those that were named, and those of the files that were. */
  readonly folders: readonly string[];

  constructor(paths: readonly string[]) {
    this.files = traceFilesOf(paths) as [string, ...string[]];
    const named = this.files.length === 1 ? this.files : paths;
    const [first = ""] = named;
    const more = named.length > 1 ? ` and ${named.length - 1} more` : "";
    this.name = first + more;
    this.title = basename(resolve(first)) + more;
    const files = new Set(this.files);
    const folders = [...paths, ...named].map((path) => (files.has(path) ? dirname(path) : path));
    this.folders = [...new Set(folders)].filter((folder) => existsSync(folder));
  }

  /** Of several, one that cannot be read is reported and left out. */
  async load(options: FilterOptions, { jit, ...details }: LoadOptions = {}): Promise<Profile> {
    const [first] = this.files;
    const readOptions = { ...details, ...readOptionsOf(first, options) };
    if (this.files.length === 1) {
      return withJit(jit, (compilations) => loadProfile(first, { ...readOptions, compilations }));
    }

    const progress = new ProgressLine(printable(this.name), process.stderr);
    let filesRead = 0;
    const read = async (file: string, ofEach: ReadOptions): Promise<Profile> => {
      progress.update(filesRead++, this.files.length);
      const profile = await withJit(jit, (compilations) =>
        readProfileFile(file, { ...ofEach, compilations }),
      );
      if (profile.truncated) {
        progress.erase();
        warnIfTruncated(file, profile);
      }
      return profile;
    };
    try {
      return await addUpFiles(this.files, {
        ...readOptions,
        read,
        sourceRoots: options.sourceRoot,
        onUnreadable: (unreadable) => {
          progress.erase();
          warn(describeUnreadable(unreadable));
        },
      });
    } catch (error) {
      const failure = `cannot add up ${printable(this.name)}`;
      throw explained(error, failure, TraceFormatError, TraceQueryError);
    } finally {
      progress.erase();
    }
  }
}

async function withJit(
  jit: JitTally | undefined,
  read: (compilations?: CompilationLog) => Promise<Profile>,
): Promise<Profile> {
  if (jit === undefined) {
    return read();
  }
  const compilations = new CompilationLog();
  const profile = await read(compilations);
  if (profile.mismatch === null) {
    jit.add(compilations, profile);
  }
  return profile;
}
