import { LimitError } from "../shared/limits.js";
import type { GuestStatus } from "../shared/status.js";
import type { Border } from "./border.js";
import type { Slot } from "./exports.js";

/** A call into the state, with the later calls that settle the promises which it waits for. */
type Task = number;

/** A promise of the host's that still waits for QuickJS. */
interface Follower {
  readonly task: Task;
  /** The script holds this for as long as it can settle the promise. */
  readonly handler: object;
  abandon(reason: unknown): void;
}

/** Makes a promise on one side of the border follow one on the other. */
export class Promises {
  readonly #border: Border;
  readonly #status: GuestStatus;
  readonly #waiting = new Set<Follower>();
  #taskCount = 0;
  #task: Task = 0;
  #resumedTask: Task | undefined;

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
    const task = this.#task;
    void promise
      .then((value) => this.#resume(task, () => resolve(value)))
      .catch((reason: unknown) => this.#resume(task, () => reject(reason)))
      .catch((error: unknown) => {
        if (!(error instanceof LimitError)) {
          throw error;
        }
      })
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
      this.#waiting.delete(follower);
    };
    const reject = (reason: unknown): void => {
      this.#waiting.delete(follower);
      fail(this.#border.errors.wrap(reason));
    };
    const follower = { task: this.#task, handler: reject, abandon };

    // In two steps, so that a value which cannot be converted rejects the promise too.
    const { slots } = this.#border;
    const start = slots.size;
    this.#then(this.#then(slot, resolve, undefined), undefined, reject);
    slots.dropFrom(start);
    this.#waiting.add(follower);
    return promise;
  }

  /** Rejects the promises that can no longer settle, with the error that says why. */
  abandonAll(): void {
    try {
      this.#status.checkOpen();
    } catch (reason) {
      this.#waiting.forEach((follower) => follower.abandon(reason));
      this.#waiting.clear();
    }
  }

  /** An outermost call begins, under limits. */
  beginCall(): void {
    this.#task = this.#resumedTask ?? ++this.#taskCount;
  }

  /** That call has been stopped, which rejects the promises that it would have settled. */
  abandonStopped(error: LimitError): void {
    const { handles, slots } = this.#border;
    const lost = [...this.#waiting].filter(
      ({ task, handler }) => task === this.#task || !handles.isHeld(handler),
    );
    for (const follower of lost) {
      this.#waiting.delete(follower);
      follower.abandon(error);
    }
    if (lost.length === 0 && this.#resumedTask !== undefined) {
      slots.module.printErr(`Uncaught ${String(error)}`); // there is no caller to throw it at
    }
  }

  #resume(task: Task, settle: () => unknown): void {
    this.#resumedTask = task;
    try {
      if (this.#status.isOpen) {
        settle();
      }
    } finally {
      this.#resumedTask = undefined;
    }
  }

  #then(promise: Slot, ...handlers: unknown[]): Slot {
    const { slots, builtins, toGuest } = this.#border;
    toGuest.pushAll(handlers);
    return slots.call(builtins("Promise.prototype.then"), handlers.length, promise);
  }
}
