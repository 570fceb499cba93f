// The file of a trace, for `run` and `collect`: when it replaces an older trace, and what is said.

import { isSystemError } from "../../base/node/errors.js";
import { readAtMost } from "../../base/node/whole-files.js";
import { printable } from "../../base/text.js";
import { type Profile, readProfile, TraceFormatError } from "../../trace/index.js";
import { isWork, stillClockWarning } from "../../trace/query/health.js";
import type { OutputFile } from "./output-file.js";
import { inform, succeeds, warn } from "./output.js";

/** A program that never got past loading leaves far less. */
const MOST_BYTES_WITHOUT_WORK = 256 * 1024;

export interface TraceOutcome {
  readonly samples: number;
  /** Whether the program, or the connection to it, ended badly. */
  readonly hasFailed: boolean;
}

/** So that the suggested command can be pasted. */
export function asShellWord(path: string): string {
  const word = path.startsWith("-") ? `./${path}` : path;
  return /[\s!"#$&'()*;<>?[\]`{|}]/.test(word) ? `'${word.replaceAll("'", "'\\''")}'` : word;
}

/** Keeps the trace, unless it would cost an older one for nothing. False if that goes wrong. */
export function settleTrace(file: OutputFile, { samples, hasFailed }: TraceOutcome): boolean {
  const mayBeWorthless = hasFailed && file.hasOlder;
  const profile = mayBeWorthless || samples === 0 ? readIfSmall(file) : undefined;
  if (mayBeWorthless && (samples === 0 || profile?.stacks.some(isWork) === false)) {
    return abandonTrace(file, "no work was sampled");
  }
  return succeeds(() => {
    file.keep();
    const path = printable(file.path);
    const stillClock = profile && stillClockWarning(profile);
    if (samples > 0) {
      inform(`wrote ${path}; see it with: samplepoint report ${asShellWord(path)}`);
    } else if (stillClock !== undefined) {
      warn(`${path} has no samples: ${stillClock}`);
    } else if (!hasFailed) {
      warn(`the run was too short to sample, so ${path} has no samples; try a smaller --interval`);
    }
  });
}

/** Leaves the older trace, if there is one. False if that goes wrong. */
export function abandonTrace(file: OutputFile, reason: string): boolean {
  return succeeds(() => {
    file.discard();
    if (file.hasOlder) {
      inform(`kept the older ${file.path}, since ${reason}`);
    }
  });
}

function readIfSmall({ currentPath }: OutputFile): Profile | undefined {
  try {
    const bytes = currentPath && readAtMost(currentPath, MOST_BYTES_WITHOUT_WORK);
    return bytes ? readProfile(bytes) : undefined;
  } catch (error) {
    if (error instanceof TraceFormatError || isSystemError(error)) {
      return undefined; // the program may have done anything to the file
    }
    throw error;
  }
}
