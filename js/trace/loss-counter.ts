/** Counts the events missing from each capture thread's run of sequence numbers. */
export class LossCounter {
  readonly #lastNumbers = new Map<number, number>();
  #lostEvents = 0;

  get lostEvents(): number {
    return this.#lostEvents;
  }

  noteEvent(captureThreadId: number, sequenceNumber: number): void {
    this.noteNumbersUsed(captureThreadId, sequenceNumber - 1);
    this.#lastNumbers.set(captureThreadId, sequenceNumber);
  }

  /** The thread has numbered its events up to `lastNumber`, whether or not they were kept. */
  noteNumbersUsed(captureThreadId: number, lastNumber: number): void {
    // Signed 32-bit, since numbers wrap, and start over when a thread id is reused.
    const gap = (lastNumber - (this.#lastNumbers.get(captureThreadId) ?? 0)) | 0;
    if (gap > 0) {
      this.#lostEvents += gap;
      this.#lastNumbers.set(captureThreadId, lastNumber);
    }
  }
}
