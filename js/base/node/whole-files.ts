import * as fs from "node:fs";

const PIECE_SIZE = 256 * 1024;

/** The file's bytes, however many a pipe or a device turns out to have. */
export function* piecesOfFile(path: string): Generator<Buffer, void> {
  const file = fs.openSync(path, "r");
  try {
    const buffer = Buffer.allocUnsafe(PIECE_SIZE);
    for (let size; (size = fs.readSync(file, buffer)) > 0;) {
      yield Buffer.from(buffer.subarray(0, size));
    }
  } finally {
    fs.closeSync(file);
  }
}

/** Undefined if there is more than `limit` bytes, which a pipe or a device does not tell ahead. */
export function readAtMost(path: string, limit: number): Buffer | undefined {
  const pieces: Buffer[] = [];
  let size = 0;
  for (const piece of piecesOfFile(path)) {
    pieces.push(piece);
    size += piece.length;
    if (size > limit) {
      return undefined;
    }
  }
  return Buffer.concat(pieces);
}
