import { getOrInsert } from "../../base/maps.js";

interface CaptureThread {
  readonly id: number;
  lastNumber: number;
}

/** Counts the events missing from each capture thread's run of sequence numbers. */
export class LossCounter {
  readonly #threads = new Map<number, CaptureThread>();
  /** Spares most events a look-up. */
  #recent: CaptureThread | undefined;
  #lostEvents = 0;

  get lostEvents(): number {
    return this.#lostEvents;
  }

  noteEvent(captureThreadId: number, sequenceNumber: number): void {
    this.noteNumbersUsed(captureThreadId, sequenceNumber - 1);
    this.#threadOf(captureThreadId).lastNumber = sequenceNumber;
  }

  /** The thread has numbered its events up to `lastNumber`, whether or not they were kept. */
  noteNumbersUsed(captureThreadId: number, lastNumber: number): void {
    const thread = this.#threadOf(captureThreadId);
    // Signed 32-bit, since numbers wrap, and start over in a segment or for a reused thread id.
    const gap = (lastNumber - thread.lastNumber) | 0;
    if (gap > 0) {
      this.#lostEvents += gap;
      thread.lastNumber = lastNumber;
    }
  }

  #threadOf(id: number): CaptureThread {
    if (this.#recent?.id !== id) {
      this.#recent = getOrInsert(this.#threads, id, () => ({ id, lastNumber: 0 }));
    }
    return this.#recent;
  }
}
