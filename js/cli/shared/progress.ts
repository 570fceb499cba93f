const QUIET_MS = 300;
const REDRAW_MS = 100;
const ERASE_LINE = "\r\x1b[K";

/** A line on a terminal that shows how far a slow read has come. Elsewhere it writes nothing. */
export class ProgressLine {
  readonly #subject: string;
  readonly #output: NodeJS.WriteStream;
  #nextDrawMs = performance.now() + QUIET_MS;
  #isShown = false;

  constructor(subject: string, output: NodeJS.WriteStream) {
    this.#output = output;
    this.#subject = subject;
  }

  update(bytesRead: number, size: number): void {
    if (!this.#output.isTTY || performance.now() < this.#nextDrawMs) {
      return;
    }
    const done =
      size >= bytesRead
        ? `${Math.floor((100 * bytesRead) / size)}%`
        : `${Math.floor(bytesRead / 1e6)} MB`;
    // A line that wraps could not be erased.
    const line = `${done} read of ${this.#subject}`.slice(0, (this.#output.columns || 80) - 1);
    this.#output.write(ERASE_LINE + line);
    this.#nextDrawMs = performance.now() + REDRAW_MS;
    this.#isShown = true;
  }

  erase(): void {
    if (this.#isShown) {
      this.#output.write(ERASE_LINE);
      this.#isShown = false;
    }
  }
}
