import { spareStack } from "./stack.js";

/** Several times what it takes to finish a trace. */
const SPARE_BYTES = 160 * 1024;

/**
 * Tracks whether a module can still run code. An exception that crosses wasm frames, be it a trap,
 * an exit or Ctrl-C, abandons the C stack halfway, and the module is dead from then on.
 */
export class Lifeline {
  #death: { readonly cause: unknown } | undefined;
  #depth = 0;
  #callouts = 0;
  readonly #onDeath: (() => void)[] = [];

  get isDead(): boolean {
    return this.#death !== undefined;
  }

  get causeOfDeath(): unknown {
    return this.#death?.cause;
  }

  /** Whether the module is somewhere on the current call stack. */
  get isRunning(): boolean {
    return this.#depth > 0;
  }

  /** Whether the module is waiting for JavaScript at a point where it cannot be re-entered. */
  get isInCallout(): boolean {
    return this.#callouts > 0;
  }

  /** `listener` runs once the last frame of the dead module has left the stack. */
  onDeath(listener: () => void): void {
    this.#onDeath.push(listener);
  }

  /** Makes a call into the module, which dies if that throws. */
  enter<Result>(call: () => Result): Result {
    this.#depth++;
    try {
      return call();
    } catch (error) {
      this.#death ??= { cause: error };
      throw error;
    } finally {
      if (--this.#depth === 0 && this.isDead) {
        this.#announceDeathSafely();
      }
    }
  }

  /** Runs the application's code from a place such as a sink, where the guest must stay put. */
  callOut(callback: () => void): void {
    this.#callouts++;
    try {
      callback();
    } finally {
      this.#callouts--;
    }
  }

  /** After a stack overflow the listeners would overflow too, halfway through their work. */
  #announceDeathSafely(): void {
    if (spareStack(SPARE_BYTES) >= SPARE_BYTES) {
      this.#announceDeath();
    } else {
      queueMicrotask(() => this.#announceDeath());
    }
  }

  #announceDeath(): void {
    for (const listener of this.#onDeath.splice(0)) {
      listener();
    }
  }
}
