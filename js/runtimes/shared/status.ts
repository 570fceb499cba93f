import { exitCodeOf } from "../../record/module/emscripten.js";
import { messageOf } from "./errors.js";
import { Lifeline } from "../../record/module/lifeline.js";

function describeDeath(cause: unknown): string {
  const exitCode = exitCodeOf(cause);
  return exitCode === undefined
    ? `it crashed (${messageOf(cause)})`
    : `the script called os.exit(${String(exitCode)})`;
}

/** Whether a language's state can be used just now, with an error that says why not. */
export class GuestStatus {
  readonly lifeline = new Lifeline();
  readonly #language: string;
  #isClosed = false;
  #uses = 0;

  constructor(language: string) {
    this.#language = language;
  }

  get isOpen(): boolean {
    return !this.#isClosed && !this.lifeline.isDead;
  }

  get isOutermostUse(): boolean {
    return this.#uses === 1;
  }

  /** A use lasts also between two calls into the module, as when a value's getter runs. */
  beginUse(): void {
    this.#uses++;
  }

  endUse(): void {
    this.#uses--;
  }

  checkOpen(): void {
    if (this.lifeline.isDead) {
      const cause = this.lifeline.causeOfDeath;
      throw new Error(`this ${this.#language} state has ended: ${describeDeath(cause)}`, { cause });
    }
    if (this.#isClosed) {
      throw new Error(`this ${this.#language} state is closed`);
    }
  }

  checkUsable(): void {
    this.checkOpen();
    if (this.lifeline.isInCallout) {
      throw new Error(
        `${this.#language} cannot be used from inside a profiler's sink or a print callback`,
      );
    }
  }

  /** The script that called the host must not go on, even if a handler caught the trap or exit. */
  unwindIfDead(): void {
    if (this.lifeline.isDead) {
      throw this.lifeline.causeOfDeath;
    }
  }

  /** `finish` is the last call into the module. Does nothing unless the state is open. */
  close(finish?: () => void): void {
    if (!this.isOpen) {
      return;
    }
    if (this.lifeline.isRunning || this.#uses > 0) {
      throw new Error(`a ${this.#language} state cannot be closed while it is running`);
    }
    this.lifeline.enter(() => finish?.());
    this.#isClosed = true;
  }
}
