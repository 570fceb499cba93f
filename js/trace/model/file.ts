import { readFileSync, statSync } from "node:fs";
import { open } from "node:fs/promises";
import { setImmediate } from "node:timers/promises";
import type { Profile } from "./profile.js";
import { ProfileReader, type ReadOptions } from "./profile-reader.js";

const CHUNK_SIZE = 1024 * 1024;

export interface FileReadOptions extends ReadOptions {
  /** `size` is 0 for a pipe. */
  readonly onProgress?: (bytesRead: number, size: number) => void;
}

/** Streams a trace from disk. Rejects as a ProfileReader throws, or with the system's error. */
export async function readProfileFile(
  path: string | URL,
  options: FileReadOptions = {},
): Promise<Profile> {
  const reader = new ProfileReader(options);
  const stats = statSync(path, { throwIfNoEntry: false });
  // Among thousands of small traces, waiting for each step of the reading is a fifth of the time.
  if (stats?.isFile() && stats.size <= CHUNK_SIZE) {
    await setImmediate();
    reader.push(readFileSync(path));
    return reader.finish();
  }
  const file = await open(path);
  try {
    const { size } = await file.stat();
    const buffer = new Uint8Array(CHUNK_SIZE);
    for (let position = 0; ;) {
      const { bytesRead } = await file.read(buffer, 0, CHUNK_SIZE, null);
      if (bytesRead === 0) {
        return reader.finish();
      }
      reader.push(buffer.subarray(0, bytesRead));
      position += bytesRead;
      options.onProgress?.(position, size);
    }
  } finally {
    await file.close();
  }
}
