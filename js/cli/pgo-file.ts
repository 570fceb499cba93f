import { statSync } from "node:fs";
import {
  beginsAsProfile,
  MAX_PROFILE_SIZE,
  oversizedProfile,
  parseProfile,
  ProfileFormatError,
  serializeProfile,
} from "../pgo/format.js";
import type { PgoProfile } from "../pgo/profile.js";
import { CliError, describeSystemError, isSystemError } from "./errors.js";
import { readAtMost, replaceFile } from "./whole-files.js";

export function readProfileFile(path: string): PgoProfile {
  try {
    const bytes = readAtMost(path, MAX_PROFILE_SIZE);
    if (bytes === undefined) {
      throw oversizedProfile();
    }
    return parseProfile(bytes.toString("utf8"));
  } catch (error) {
    throw explained(error, `cannot read ${path}`);
  }
}

/** False for a pipe or a device, whose content a writer does not replace. */
export function hasContent(path: string): boolean {
  try {
    const stats = statSync(path);
    return stats.isFile() && stats.size > 0;
  } catch {
    return false; // Writing will fail too if it matters, and name the cause.
  }
}

/** `-o *.nettrace` is an easy slip, and would cost the first trace. */
export function checkReplaceable(path: string): void {
  try {
    if (
      hasContent(path) &&
      !beginsAsProfile(readAtMost(path, MAX_PROFILE_SIZE)?.toString() ?? "")
    ) {
      throw new CliError(`cannot write ${path}: it exists and is not a profile`);
    }
  } catch (error) {
    throw explained(error, `cannot write ${path}`);
  }
}

/** If this fails, the file is as it was. */
export function writeProfileFile(path: string, profile: PgoProfile): void {
  try {
    replaceFile(path, serializeProfile(profile));
  } catch (error) {
    throw explained(error, `cannot write ${path}`);
  }
}

function explained(error: unknown, failure: string): unknown {
  return error instanceof ProfileFormatError || isSystemError(error)
    ? new CliError(`${failure}: ${describeSystemError(error)}`)
    : error;
}
