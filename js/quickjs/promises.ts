import type { GuestStatus } from "../host/status.js";
import type { Border } from "./border.js";
import type { Slot } from "./exports.js";

/** Makes a promise on one side of the border follow one on the other. */
export class Promises {
  readonly #border: Border;
  readonly #status: GuestStatus;
  /** Each rejects a promise of the host's that still waits for QuickJS. */
  readonly #waiting = new Set<(reason: unknown) => void>();

  constructor(border: Border, status: GuestStatus) {
    this.#border = border;
    this.#status = status;
  }

  /** Pushes a promise that settles as `promise` does. */
  push(promise: Promise<unknown>): Slot {
    const { slots, references } = this.#border;
    const slot = slots.size;
    slots.perform((module) => module._spq_host_push_promise());
    const resolve = references.functionFor(slot + 1);
    const reject = references.functionFor(slot + 2);
    slots.dropFrom(slot + 1);

    const release = (): void => {
      // They hold the promise, and so its value, which need not wait for the host's collector.
      if (this.#status.isOpen) {
        references.release(resolve);
        references.release(reject);
      }
    };
    void promise
      .then((value) => this.#status.isOpen && resolve(value))
      .catch((reason: unknown) => this.#status.isOpen && reject(reason))
      .finally(release);
    return slot;
  }

  /** A promise that settles as the one in `slot` does, or with the value of `result` for its own. */
  follow(slot: Slot, result?: () => unknown): Promise<unknown> {
    let fulfil!: (value: unknown) => void;
    let fail!: (reason: unknown) => void;
    const promise = new Promise((...settlers) => ([fulfil, fail] = settlers));
    const abandon = (reason: unknown): void => {
      promise.catch(() => undefined); // closing is no fault, unless something awaits the promise
      fail(reason);
    };
    const resolve = (value: unknown): void => {
      fulfil(result === undefined ? value : result());
      this.#waiting.delete(abandon);
    };
    const reject = (reason: unknown): void => {
      this.#waiting.delete(abandon);
      fail(this.#border.errors.wrap(reason));
    };

    // In two steps, so that a value which cannot be converted rejects the promise too.
    const { slots } = this.#border;
    const start = slots.size;
    this.#then(this.#then(slot, resolve, undefined), undefined, reject);
    slots.dropFrom(start);
    this.#waiting.add(abandon);
    return promise;
  }

  /** Rejects the promises that can no longer settle, with the error that says why. */
  abandonAll(): void {
    try {
      this.#status.checkOpen();
    } catch (reason) {
      this.#waiting.forEach((abandon) => abandon(reason));
      this.#waiting.clear();
    }
  }

  #then(promise: Slot, ...handlers: unknown[]): Slot {
    const { slots, builtins, toGuest } = this.#border;
    toGuest.pushAll(handlers);
    return slots.call(builtins("Promise.prototype.then"), handlers.length, promise);
  }
}
