import { stat } from "node:fs/promises";

/** Compares identities and not paths, so that links and other spellings are caught too. */
export async function isSameFile(firstPath: string, secondPath: string): Promise<boolean> {
  try {
    const first = await stat(firstPath, { bigint: true });
    const second = await stat(secondPath, { bigint: true });
    return first.dev === second.dev && first.ino === second.ino;
  } catch {
    // Usually the output is new. Any real problem is reported by the read or write that follows.
    return false;
  }
}
