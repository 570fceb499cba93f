// The only file of the reader that needs Node.

import { createReadStream } from "node:fs";
import type { CompilationLog } from "./compilation-log.js";
import type { Profile } from "./profile.js";
import { ProfileReader } from "./profile-reader.js";

/** Streams a trace from disk. Rejects with a TraceFormatError or with the system's error. */
export async function readProfileFile(
  path: string,
  compilations?: CompilationLog,
): Promise<Profile> {
  const reader = new ProfileReader(compilations);
  for await (const chunk of createReadStream(path)) {
    reader.push(chunk as Uint8Array);
  }
  return reader.finish();
}
