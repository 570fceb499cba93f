import type { Guest } from "../shared/guest.js";
import { Handles } from "../shared/handles.js";
import { CopyMeter, hasLimit } from "../shared/limits.js";
import { argumentsFor } from "../shared/live.js";
import type { GuestStatus } from "../shared/status.js";
import type { Border } from "./border.js";
import { type Builtins, captureBuiltins } from "./builtins.js";
import { ErrorCopies } from "./error-copies.js";
import { QuickJSError } from "./errors.js";
import type { QuickJSHost, QuickJSModule, Slot, Trap } from "./exports.js";
import { Limiter } from "./limiter.js";
import { LiveAccess } from "./live-access.js";
import { Methods } from "./methods.js";
import { Promises } from "./promises.js";
import { type GuestCall, References } from "./references.js";
import { PENDING_EXCEPTION, Slots } from "./slots.js";
import { ToGuest } from "./to-guest.js";
import { ToHost } from "./to-host.js";

/** Each copy has a slot, and freeing more than this many is a part of copying worth timing. */
const MOST_SLOTS_UNTIMED = 32;

class BorderParts implements Border {
  readonly slots: Slots;
  readonly builtins: Builtins;
  readonly references: References;
  readonly errors: ErrorCopies;
  readonly promises: Promises;
  readonly methods: Methods;
  readonly meter: CopyMeter;
  readonly handles = new Handles();
  readonly toGuest: ToGuest = new ToGuest(this);
  readonly toHost: ToHost = new ToHost(this);

  /** `call` is what a function does that stands for one of the script's. */
  constructor(
    guest: Guest<QuickJSModule>,
    call: (call: GuestCall) => unknown,
    use: (work: () => void) => void,
  ) {
    const { module, status, marshal, limits } = guest;
    const heap = { size: () => module._spq_host_heap_size(), limit: limits.memoryBytes };
    this.slots = new Slots(module, status.lifeline, marshal);
    this.builtins = captureBuiltins(this.slots);
    this.references = new References(this.slots, heap, call);
    this.errors = new ErrorCopies(this.slots, this.builtins);
    this.promises = new Promises(this, status, limits, use);
    // QuickJS checks the time by itself, as its values are read.
    this.meter = new CopyMeter(limits, (isTooLarge) => {
      if (isTooLarge) {
        this.slots.perform(() => module._spq_host_stop_for_memory());
      }
    });
    this.methods = new Methods(this);
  }
}

/** Calls and exceptions across the border, in both directions. */
export class Bridge implements QuickJSHost {
  readonly border: BorderParts;
  /** Only a state with limits has one. */
  readonly #limiter: Limiter | undefined;
  readonly #liveAccess: LiveAccess;
  readonly #module: QuickJSModule;
  readonly #status: GuestStatus;

  constructor(guest: Guest<QuickJSModule>) {
    const { module, status } = guest;
    if (module._spq_host_open() === 0) {
      throw new QuickJSError("out of memory");
    }
    this.#module = module;
    this.#status = status;
    this.border = new BorderParts(
      guest,
      (call) => this.use(() => this.#callStandIn(call)),
      (work) => this.use(work),
    );
    this.#liveAccess = new LiveAccess(this.border, status);
    module.quickjsHost = this;
    if (hasLimit(guest.limits)) {
      this.#limiter = new Limiter(guest, this.border.promises);
    }
  }

  /** Runs `work`, and frees the slots that it pushes. */
  use<Result>(work: (border: BorderParts) => Result): Result {
    this.#status.checkUsable();
    return this.#limiter ? this.#limiter.call(() => this.#useSlots(work)) : this.#useSlots(work);
  }

  #useSlots<Result>(work: (border: BorderParts) => Result): Result {
    const start = this.border.slots.size;
    this.#status.beginUse();
    try {
      this.border.references.dropCollected();
      return work(this.border);
    } catch (error) {
      throw error === PENDING_EXCEPTION ? this.#takeException() : error;
    } finally {
      this.#leave(start);
    }
  }

  callSlot(callee: Slot, args: readonly unknown[], receiver?: Slot): unknown {
    const { slots, toGuest, toHost } = this.border;
    toGuest.pushAll(args);
    return toHost.value(slots.call(callee, args.length, receiver));
  }

  /** Does nothing while a script is waiting for the host, since no job may interrupt a script. */
  runJobs(): void {
    if (this.#status.isOutermostUse) {
      this.#status.lifeline.enter(() => this.#module._spq_host_run_jobs());
    }
  }

  call(handle: number, firstArgument: Slot): boolean {
    const { slots, handles, toGuest, toHost } = this.border;
    return this.#answer(() => {
      const result = handles.call(handle, () => toHost.values(firstArgument, slots.size));
      this.#status.unwindIfDead();
      toGuest.push(result);
    });
  }

  operate(trap: Trap, handle: number, firstArgument: Slot): boolean {
    return this.#answer(() => this.#liveAccess.operate(trap, handle, firstArgument));
  }

  retain(handle: number): void {
    this.border.handles.retain(handle);
  }

  release(handle: number): void {
    this.border.handles.release(handle);
  }

  /** Returns whether `pushResult` did so. If not, its exception is pending. */
  #answer(pushResult: () => void): boolean {
    try {
      pushResult();
      return true;
    } catch (error) {
      this.#status.unwindIfDead();
      this.#throwInGuest(error);
      return false;
    }
  }

  #callStandIn({ callee, receiver, args: given, isNew }: GuestCall): unknown {
    const args = argumentsFor(callee, given);
    const { slots, references, methods, toGuest, toHost } = this.border;
    const calleeSlot = references.push(callee);
    if (isNew) {
      toGuest.pushAll(args);
      return toHost.value(slots.construct(calleeSlot, args.length));
    }
    return methods.callOn(receiver, callee, (slot) => this.callSlot(calleeSlot, args, slot));
  }

  #leave(start: Slot): void {
    const { slots } = this.border;
    try {
      if (this.#status.isOpen) {
        if (slots.size - start > MOST_SLOTS_UNTIMED) {
          slots.marshal.time(() => slots.dropFrom(start));
        } else {
          slots.dropFrom(start);
        }
        this.runJobs();
        if (this.#status.isOutermostUse) {
          this.#status.lifeline.enter(() => this.#module._spq_host_report_rejections());
          this.border.promises.dropSettled();
        }
      }
    } finally {
      this.#status.endUse();
    }
  }

  #throwInGuest(error: unknown): void {
    if (error !== PENDING_EXCEPTION && !this.#tryToThrow(error)) {
      this.#tryToThrow(new Error("the host threw a value that cannot be read"));
    }
  }

  /** Returns whether an exception is now pending, be it another, such as "out of memory". */
  #tryToThrow(error: unknown): boolean {
    try {
      this.border.toGuest.push(error);
      this.#module._spq_host_throw();
      return true;
    } catch (failure) {
      this.#status.unwindIfDead();
      return failure === PENDING_EXCEPTION;
    }
  }

  #takeException(): QuickJSError {
    const { slots, errors, toHost } = this.border;
    try {
      return errors.wrap(toHost.value(slots.push((module) => module._spq_host_push_exception())));
    } catch {
      this.#status.unwindIfDead();
      this.#module._spq_host_push_exception();
      return new QuickJSError("the script threw a value that cannot be read");
    }
  }
}
