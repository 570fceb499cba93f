import { messageOf } from "../shared/errors.js";
import { type Builtins, errorClassFor } from "./builtins.js";
import { QuickJSError } from "./errors.js";
import { Kind, type Slot } from "./exports.js";
import type { Slots } from "./slots.js";

/** What an error had on its way out of QuickJS. */
interface Origin {
  readonly traceback: string;
  /** The host's error that it was made from, if any. */
  readonly cause: unknown;
}

function describeThrown(value: unknown): string {
  try {
    return typeof value === "object" && !(value instanceof Error)
      ? JSON.stringify(value)
      : String(value);
  } catch {
    return messageOf(value);
  }
}

/**
 * Copies Error objects across the border. The latest pair is remembered, so that an error which
 * unwinds through both sides is still itself when it gets back.
 */
export class ErrorCopies {
  readonly #slots: Slots;
  readonly #builtins: Builtins;
  readonly #origins = new WeakMap<object, Origin>();
  readonly #latestInGuest: Slot;
  #latestInHost: Error | undefined;

  constructor(slots: Slots, builtins: Builtins) {
    this.#slots = slots;
    this.#builtins = builtins;
    this.#latestInGuest = slots.pushSimple(Kind.Undefined);
  }

  /** The slot of the error that `error` has just been copied from, if it has. */
  originalOf(error: object): Slot | undefined {
    const isLatestCopy = error === this.#latestInHost && this.#origins.has(error);
    return isLatestCopy ? this.#latestInGuest : undefined;
  }

  /** Pushes an error of the same name and message, with the script's stack. */
  push(error: Error): Slot {
    const slots = this.#slots;
    const errorClass = errorClassFor(error.name);
    slots.pushString(messageOf(error));
    const slot = slots.construct(this.#builtins(errorClass.name), 1);
    if (error.name !== errorClass.name) {
      slots.pushString("name");
      slots.pushString(String(error.name));
      slots.store(slot);
    }
    this.#remember(slot, error);
    return slot;
  }

  copyOf(slot: Slot): Error {
    const name = this.#slots.textOf(slot, "name");
    const copy = new (errorClassFor(name))(this.#slots.textOf(slot, "message"));
    if (copy.name !== name) {
      Object.defineProperty(copy, "name", { value: name, writable: true, configurable: true });
    }
    const traceback = this.#slots.textOf(slot, "stack").trimEnd();
    copy.stack = `${String(copy)}\n${traceback}`;

    this.#origins.set(copy, { traceback, cause: this.#causeOf(slot) });
    this.#remember(slot, copy);
    return copy;
  }

  /** What to throw in the host for a value that a script has thrown. */
  wrap(thrown: unknown): QuickJSError {
    const { traceback, cause } = this.#origins.get(thrown as object) ?? {};
    const options = cause === undefined ? undefined : { cause };
    return new QuickJSError(describeThrown(thrown), traceback, thrown, options);
  }

  #causeOf(slot: Slot): unknown {
    const { module } = this.#slots;
    const twin = this.#latestInHost;
    if (
      twin === undefined ||
      module._spq_host_address(slot) !== module._spq_host_address(this.#latestInGuest)
    ) {
      return undefined;
    }
    return this.#origins.has(twin) ? this.#origins.get(twin)?.cause : twin;
  }

  #remember(slot: Slot, error: Error): void {
    this.#slots.module._spq_host_assign(this.#latestInGuest, slot);
    this.#latestInHost = error;
  }
}
