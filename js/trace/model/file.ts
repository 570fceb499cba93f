import { open } from "node:fs/promises";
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
  const file = await open(path);
  try {
    const { size } = await file.stat();
    const buffer = new Uint8Array(size > 0 ? Math.min(size, CHUNK_SIZE) : CHUNK_SIZE);
    for (let position = 0; ;) {
      const { bytesRead } = await file.read(buffer, 0, buffer.length, null);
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
