import {
  printable,
  readProfileFile,
  TraceFormatError,
  type CompilationLog,
  type Profile,
} from "../trace/index.js";
import { CliError, describeSystemError, isSystemError } from "./errors.js";
import { warn } from "./output.js";

/** Reads the trace a user named, and says on standard error if it was cut short. */
export async function loadProfile(path: string, compilations?: CompilationLog): Promise<Profile> {
  try {
    const profile = await readProfileFile(path, compilations);
    if (profile.truncated) {
      warn(`${printable(path)} is truncated; it was read up to its last whole block`);
    }
    return profile;
  } catch (error) {
    if (error instanceof TraceFormatError) {
      throw new CliError(`cannot read ${printable(path)}: ${error.message}`);
    }
    if (isSystemError(error)) {
      throw new CliError(`cannot read ${printable(path)}: ${describeSystemError(error)}`);
    }
    throw error;
  }
}
