import { statSync } from "node:fs";
import { explained } from "../../base/node/errors.js";
import { readAtMost } from "../../base/node/whole-files.js";
import {
  MAX_PGO_PROFILE_SIZE,
  oversizedPgoProfile,
  parsePgoProfile,
  PgoFormatError,
  serializePgoProfile,
} from "../../runtimes/lua/pgo/format.js";
import type { PgoProfile } from "../../runtimes/lua/pgo/profile.js";
import { OutputFile } from "./output-file.js";
import { PGO_PROFILE } from "./output-rules.js";

export function readPgoProfileFile(path: string): PgoProfile {
  try {
    const bytes = readAtMost(path, MAX_PGO_PROFILE_SIZE);
    if (bytes === undefined) {
      throw oversizedPgoProfile();
    }
    return parsePgoProfile(bytes.toString("utf8"));
  } catch (error) {
    throw explained(error, `cannot read ${path}`, PgoFormatError);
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

/** If this fails, the file is as it was. */
export function writePgoProfileFile(path: string, pgoProfile: PgoProfile): void {
  try {
    const text = serializePgoProfile(pgoProfile);
    new OutputFile(path, PGO_PROFILE).finishWith([text]);
  } catch (error) {
    throw explained(error, `cannot write ${path}`, PgoFormatError);
  }
}
