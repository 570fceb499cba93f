import { hasLimit, LimitError, type Limits } from "../shared/limits.js";
import type { GuestStatus } from "../shared/status.js";
import { Turns } from "../shared/turns.js";
import type { Border } from "./border.js";
import type { Slot } from "./exports.js";

/** A promise of the host's that still waits for QuickJS. */
interface Follower {
  /** The script holds this for as long as it can settle the promise. */
  readonly handler: object;
  abandon(reason: unknown): void;
}

/** Makes a promise on one side of the border follow one on the other. */
export class Promises {
  readonly #border: Border;
  readonly #status: GuestStatus;
  readonly #use: (work: () => void) => void;
  readonly #waiting = new Set<Follower>();
  readonly #limits: Limits;
  readonly #turns: Turns;
  /** The host's promises that have settled in this call. */
  readonly #settled: object[] = [];
  /** The latest stop that has rejected a promise, and so needs no other report. */
  #deliveredStop: LimitError | undefined;

  /** `use` is the bridge's. */
  constructor(
    border: Border,
    status: GuestStatus,
    limits: Limits,
    use: (work: () => void) => void,
  ) {
    this.#use = use;
    this.#border = border;
    this.#status = status;
    this.#limits = limits;
    this.#turns = new Turns(limits);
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
      .then((value) => this.#resume(() => this.#fulfil(resolve, value)))
      .catch((reason: unknown) => this.#resume(() => reject(reason)))
      .finally(release);
    return slot;
  }

  /** A promise that settles as the one in `slot` does, or with the value of `result` for its own. */
  follow(slot: Slot, result?: () => unknown): Promise<unknown> {
    let fulfil!: (value: unknown) => void;
    let fail!: (reason: unknown) => void;
    const promise = new Promise((...settlers) => ([fulfil, fail] = settlers));
    if (hasLimit(this.#limits)) {
      promise.catch(() => undefined); // a rejection that the host ignores must not end its process
    }
    const finish = (): void => {
      this.#waiting.delete(follower);
      this.#settled.push(promise);
    };
    const abandon = (reason: unknown): void => {
      promise.catch(() => undefined); // closing is no fault, unless something awaits the promise
      finish();
      fail(reason);
    };
    const resolve = (value: unknown): void => {
      fulfil(result === undefined ? value : result());
      finish();
    };
    const reject = (reason: unknown): void => {
      finish();
      fail(this.#border.errors.wrap(reason));
    };
    const follower = { handler: reject, abandon };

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
    }
  }

  /** A call has been stopped, which rejects the promises that it would have settled. */
  abandonStopped(error: LimitError): void {
    for (const follower of this.#waiting) {
      if (!this.#border.handles.isHeld(follower.handler)) {
        follower.abandon(error);
        this.#deliveredStop = error;
      }
    }
  }

  /** A loop that only awaits the script never lets the host's collector report anything. */
  dropSettled(): void {
    for (let promise = this.#settled.pop(); promise; promise = this.#settled.pop()) {
      this.#border.references.forgetIfUnused(promise);
    }
  }

  #fulfil(resolve: object, value: unknown): void {
    const { slots, references, toGuest } = this.#border;
    this.#use(() => {
      const callee = references.push(resolve);
      const begin = slots.module._spq_host_marshal_for_resolver?.bind(null, callee);
      slots.marshal.time(() => toGuest.push(value), begin);
      slots.call(callee, 1);
    });
  }

  #resume(settle: () => unknown): Promise<void> | undefined {
    const nextTurn = this.#turns.nextIfDue();
    if (nextTurn !== undefined) {
      return nextTurn.then(() => this.#resume(settle));
    }
    try {
      if (this.#status.isOpen) {
        settle();
      }
    } catch (error) {
      if (!(error instanceof LimitError)) {
        throw error;
      }
      if (error !== this.#deliveredStop) {
        this.#border.slots.module.printErr(`Uncaught ${String(error)}`); // it has no caller
      }
    }
    return undefined;
  }

  #then(promise: Slot, ...handlers: unknown[]): Slot {
    const { slots, builtins, toGuest } = this.#border;
    toGuest.pushAll(handlers);
    return slots.call(builtins("Promise.prototype.then"), handlers.length, promise);
  }
}
