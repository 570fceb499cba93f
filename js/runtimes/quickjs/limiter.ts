import { readString } from "../../record/module/memory.js";
import type { Guest } from "../shared/guest.js";
import { LimitError, LIMITS, type Limits } from "../shared/limits.js";
import type { GuestStatus } from "../shared/status.js";
import type { QuickJSModule } from "./exports.js";
import type { Promises } from "./promises.js";

/** A state must start with this much of its limit free, since part of that is held back. */
const LEAST_FREE_SHARE = 1 / 4;

/** Holds the calls into a state to its limits. */
export class Limiter {
  readonly #module: QuickJSModule;
  readonly #status: GuestStatus;
  readonly #limits: Limits;
  readonly #promises: Promises;
  #depth = 0;

  constructor({ module, status, limits }: Guest<QuickJSModule>, promises: Promises) {
    const { timeMs = 0, memoryBytes = 0 } = limits;
    const leastBytes = Math.ceil(module._spq_host_heap_size() / (1 - LEAST_FREE_SHARE));
    if (memoryBytes !== 0 && memoryBytes < leastBytes) {
      throw new RangeError(
        `limits.memoryBytes is ${String(memoryBytes)}, but QuickJS needs ${String(leastBytes)} to start`,
      );
    }
    module._spq_host_set_limits(timeMs, memoryBytes);
    this.#module = module;
    this.#status = status;
    this.#limits = limits;
    this.#promises = promises;
  }

  /** If `work` passes a limit, a LimitError takes the place of whatever it returns or throws. */
  call<Result>(work: () => Result): Result {
    this.#depth++;
    try {
      this.#module._spq_host_begin_call();
      return work();
    } finally {
      this.#depth--;
      if (this.#status.isOpen) {
        this.#endCall();
      }
    }
  }

  #endCall(): void {
    const limit = LIMITS[this.#status.lifeline.enter(() => this.#module._spq_host_end_call())];
    if (limit === undefined) {
      return;
    }
    const error = new LimitError(limit, this.#limits, this.#takeTraceback());
    if (this.#depth === 0) {
      this.#promises.abandonStopped(error);
    }
    throw error;
  }

  #takeTraceback(): string {
    const pointer = this.#status.lifeline.enter(() => this.#module._spq_host_take_stop());
    const traceback = pointer === 0 ? "" : readString(this.#module, pointer);
    this.#module._spq_host_free_text(pointer);
    return traceback.trimEnd();
  }
}
