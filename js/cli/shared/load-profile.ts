import { UserError, describeSystemError, isSystemError } from "../../base/node/errors.js";
import { printable } from "../../base/text.js";
import {
  type Profile,
  type ReadOptions,
  readProfileFile,
  TraceFormatError,
  TraceQueryError,
} from "../../trace/index.js";
import { warn } from "./output.js";
import { ProgressLine } from "./progress.js";

/** Reads the trace a user named, and says on standard error if it was cut short. */
export async function loadProfile(path: string, options: ReadOptions = {}): Promise<Profile> {
  const profile = await readWithProgress(path, options).catch((error: unknown) => {
    throw explained(error, path);
  });
  if (profile.truncated) {
    warn(`${printable(path)} is truncated; it was read up to its last whole block`);
  }
  return profile;
}

/** Runs `query`, and if the trace at `path` has no answer, tells the user which file that is. */
export function ask<Answer>(path: string, query: () => Answer): Answer {
  try {
    return query();
  } catch (error) {
    throw explained(error, path);
  }
}

async function readWithProgress(path: string, options: ReadOptions): Promise<Profile> {
  const progress = new ProgressLine(printable(path), process.stderr);
  try {
    return await readProfileFile(path, { ...options, onProgress: progress.update.bind(progress) });
  } finally {
    progress.erase();
  }
}

function explained(error: unknown, path: string): unknown {
  if (error instanceof TraceQueryError) {
    return new UserError(`${printable(path)}: ${error.message}`);
  }
  if (error instanceof TraceFormatError) {
    return new UserError(`cannot read ${printable(path)}: ${error.message}`);
  }
  if (isSystemError(error)) {
    return new UserError(`cannot read ${printable(path)}: ${describeSystemError(error)}`);
  }
  return error;
}
