import { ProfileReader } from "../../../dist/trace/index.js";

/** Reads a trace through one small buffer that is overwritten after every push. */
export function readInChunks(bytes, chunkSize) {
  const reader = new ProfileReader();
  const buffer = new Uint8Array(chunkSize);
  for (let start = 0; start < bytes.length; start += chunkSize) {
    const chunk = bytes.subarray(start, start + chunkSize);
    buffer.set(chunk);
    reader.push(buffer.subarray(0, chunk.length));
    buffer.fill(0xff);
  }
  return reader.finish();
}
