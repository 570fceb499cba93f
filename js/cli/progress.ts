const QUIET_MS = 300;
const REDRAW_MS = 100;
const ERASE_LINE = "\r\x1b[K";

/** A line on a terminal that shows how far a slow read has come. Elsewhere it writes nothing. */
export class ProgressLine {
  readonly #subject: string;
  #nextDrawMs = performance.now() + QUIET_MS;
  #isShown = false;

  constructor(subject: string) {
    this.#subject = subject;
  }

  update(bytesRead: number, size: number): void {
    if (!process.stderr.isTTY || performance.now() < this.#nextDrawMs) {
      return;
    }
    const done =
      size >= bytesRead
        ? `${Math.floor((100 * bytesRead) / size)}%`
        : `${Math.floor(bytesRead / 1e6)} MB`;
    // A line that wraps could not be erased.
    const line = `${done} read of ${this.#subject}`.slice(0, (process.stderr.columns || 80) - 1);
    process.stderr.write(ERASE_LINE + line);
    this.#nextDrawMs = performance.now() + REDRAW_MS;
    this.#isShown = true;
  }

  erase(): void {
    if (this.#isShown) {
      process.stderr.write(ERASE_LINE);
      this.#isShown = false;
    }
  }
}
