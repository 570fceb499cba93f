import type { RawSink } from "./core-sessions.js";

/**
 * Holds what a session writes while it starts, which is a description of all existing code. The
 * real sink may not run yet, and the core could not keep so much for one that refuses.
 */
export class EarlyBytes {
  readonly #pieces: { readonly bytes: Uint8Array; readonly offset: number }[] = [];

  readonly keep: RawSink = (bytes, offset) => {
    try {
      this.#pieces.push({ bytes: bytes.slice(), offset });
      return true;
    } catch {
      return false; // out of memory: the core counts what it cannot keep
    }
  };

  /** Returns whether `sink` has now taken every piece. */
  deliverTo(sink: RawSink): boolean {
    for (let piece = this.#pieces[0]; piece !== undefined; piece = this.#pieces[0]) {
      if (!sink(piece.bytes, piece.offset)) {
        return false;
      }
      this.#pieces.shift();
    }
    return true;
  }
}
