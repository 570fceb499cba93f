import { TraceFormatError } from "./errors.js";
import { Inflate, Z_SYNC_FLUSH } from "./libraries.js";

export const GZIP_MAGIC = "\x1f\x8b";

const MEBIBYTE = 2 ** 20;
/** A megabyte can unpack to a gigabyte, so the size of the file does not bound the work. */
const MAX_UNPACKED_BYTES = 512 * MEBIBYTE;

/** Unpacks gzip as it comes. Node's zlib would not serve a page, nor the browser's a plain call. */
export class Unpacker {
  readonly #onChunk: (chunk: Uint8Array) => void;
  readonly #maxBytes: number;
  #inflate: Inflate | undefined;
  #unpackedBytes = 0;

  constructor(onChunk: (chunk: Uint8Array) => void, maxBytes = MAX_UNPACKED_BYTES) {
    this.#onChunk = onChunk;
    this.#maxBytes = maxBytes;
  }

  push(chunk: Uint8Array): void {
    // A file may hold several streams, and one may have ended just where the last chunk did.
    if (this.#inflate === undefined || this.#inflate.ended) {
      this.#inflate = new Inflate();
      this.#inflate.onData = (unpacked) => this.#pass(unpacked);
    }
    // With a flush, a file that was cut short gives all that it has.
    if (!this.#inflate.push(chunk, Z_SYNC_FLUSH)) {
      throw new TraceFormatError(`its gzip is damaged: ${this.#inflate.msg}`);
    }
  }

  #pass(unpacked: Uint8Array): void {
    this.#unpackedBytes += unpacked.length;
    if (this.#unpackedBytes > this.#maxBytes) {
      const limit = `${this.#maxBytes / MEBIBYTE} MiB`;
      throw new TraceFormatError(`it unpacks to over ${limit}; unpack it first, with gunzip`);
    }
    this.#onChunk(unpacked);
  }
}
