import { randomUUID } from "node:crypto";
import * as fs from "node:fs";
import { dirname, join } from "node:path";

const PIECE_SIZE = 256 * 1024;

/** Undefined if there is more than `limit` bytes, which a pipe or a device does not tell ahead. */
export function readAtMost(path: string, limit: number): Buffer | undefined {
  const file = fs.openSync(path, "r");
  try {
    const buffer = Buffer.allocUnsafe(PIECE_SIZE);
    const pieces: Buffer[] = [];
    for (let size = 0; size <= limit;) {
      const bytesRead = fs.readSync(file, buffer);
      if (bytesRead === 0) {
        return Buffer.concat(pieces);
      }
      pieces.push(Buffer.from(buffer.subarray(0, bytesRead)));
      size += bytesRead;
    }
    return undefined;
  } finally {
    fs.closeSync(file);
  }
}

/** A file gets the whole text or stays as it was. A pipe or a device is simply written to. */
export function replaceFile(path: string, text: string): void {
  const existing = fs.statSync(path, { throwIfNoEntry: false });
  const isDanglingLink = !existing && fs.lstatSync(path, { throwIfNoEntry: false }) !== undefined;
  if (isDanglingLink || (existing && !existing.isFile())) {
    fs.writeFileSync(path, text);
    return;
  }
  if (existing) {
    // Renaming would get past a file's own permissions.
    fs.accessSync(path, fs.constants.W_OK);
  }
  const target = existing ? fs.realpathSync(path) : path;
  const partial = join(dirname(target), `.samplepoint-${randomUUID()}`);
  try {
    fs.writeFileSync(partial, text, { flag: "wx" });
    if (existing) {
      fs.chmodSync(partial, existing.mode);
    }
    fs.renameSync(partial, target);
  } finally {
    fs.rmSync(partial, { force: true });
  }
}
