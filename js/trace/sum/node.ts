import { dirname } from "node:path";
import { describeSystemError, isSystemError } from "../../base/node/errors.js";
import { TraceFormatError } from "../decode/errors.js";
import type { MappedReadOptions } from "../maps/chooser.js";
import { scriptFinderFor } from "../maps/node.js";
import type { ReadOptions } from "../model/profile-reader.js";
import type { Profile, UnreadableTrace } from "../model/profile.js";
import { ProfileSum } from "./profile-sum.js";

export interface FileSumOptions extends MappedReadOptions {
  readonly read: (file: string, options: ReadOptions) => Promise<Profile>;
  /** Where to seek scripts, before each trace's own folder. */
  readonly sourceRoots?: readonly string[];
  readonly onUnreadable?: (trace: UnreadableTrace) => void;
}

/** A file that cannot be read is left out. Throws as `ProfileSum.finish` does. */
export async function addUpFiles(
  files: readonly string[],
  { read, sourceRoots, onUnreadable, ...options }: FileSumOptions,
): Promise<Profile> {
  const sum = new ProfileSum(options);
  let folder: string | undefined;
  for (const trace of files) {
    if (dirname(trace) !== folder) {
      folder = dirname(trace);
      options.sourceMaps?.lookWith(scriptFinderFor(trace, sourceRoots));
    }
    try {
      sum.add(trace, await read(trace, sum.readOptions));
    } catch (error) {
      if (!(error instanceof TraceFormatError || isSystemError(error))) {
        throw error;
      }
      const unreadable = { trace, reason: describeSystemError(error) };
      sum.leaveOut(unreadable);
      onUnreadable?.(unreadable);
    }
  }
  return sum.finish();
}
