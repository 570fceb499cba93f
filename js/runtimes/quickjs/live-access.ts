import type { Lent } from "../shared/handles.js";
import {
  fieldNames,
  hasField,
  isForbidden,
  type Key,
  reach,
  readField,
  readFor,
  writeField,
} from "../shared/live.js";
import { isList } from "../shared/objects.js";
import type { GuestStatus } from "../shared/status.js";
import type { Border } from "./border.js";
import { Kind, type Slot, Trap } from "./exports.js";

/** The answer that leaves a question to the proxy's target, which has the script's own prototype. */
const INHERITED = Symbol("inherited");

/** Those that mean the same to the script and to the host. */
const SHARED_SYMBOLS: readonly symbol[] = [Symbol.iterator, Symbol.toStringTag];

/** The script's own `map` and `sort` do for a live array, and so stay within its limits. */
function isArrayMethod(object: object, key: Key): boolean {
  return (
    Array.isArray(object) &&
    key !== "length" &&
    key in Array.prototype &&
    Reflect.get(object, key) === Reflect.get(Array.prototype, key)
  );
}

function get(lent: Lent, key: Key | undefined): unknown {
  const object = lent.value as object;
  if (key !== undefined && isForbidden(key)) {
    return undefined;
  }
  if (key === undefined || isArrayMethod(object, key)) {
    return INHERITED;
  }
  const field = readField(lent, key);
  return field === undefined && !hasField(object, key) ? INHERITED : field;
}

/** It must agree with the target, of which only an array's length is fixed. */
function describe(lent: Lent, key: Key | undefined): PropertyDescriptor | undefined {
  const object = lent.value as object;
  if (key === undefined || isForbidden(key) || !Object.hasOwn(object, key)) {
    return undefined;
  }
  return {
    value: readField(lent, key),
    writable: true,
    enumerable: Object.prototype.propertyIsEnumerable.call(object, key),
    configurable: !(Array.isArray(object) && key === "length"),
  };
}

/** The traps of the proxies that live objects are to a script. */
export class LiveAccess {
  readonly #border: Border;
  readonly #status: GuestStatus;

  constructor(border: Border, status: GuestStatus) {
    this.#border = border;
    this.#status = status;
  }

  /** Pushes the trap's result. Its arguments begin with the proxy's target, and go on with a key. */
  operate(trap: Trap, handle: number, target: Slot): void {
    const { slots, handles, builtins, toGuest } = this.#border;
    if (trap === Trap.Set && slots.module._spq_host_handle_at(slots.top) !== handle) {
      // The receiver only inherits from the live object, and gets a field of its own.
      slots.call(builtins("Reflect.set"), slots.size - target);
      return;
    }
    const result = this.#resultOf(trap, handles.lentAs(handle) as Lent, target + 1);
    this.#status.unwindIfDead();
    if (result === INHERITED) {
      slots.pushCopy(target + 1);
      slots.perform((module) => module._spq_host_get(target));
    } else {
      toGuest.push(result);
    }
  }

  #resultOf(trap: Trap, lent: Lent, keySlot: Slot): unknown {
    const object = lent.value as object;
    if (trap === Trap.Keys) {
      return Array.isArray(object) ? [...fieldNames(object), "length"] : fieldNames(object);
    }
    if (trap === Trap.SetPrototype || trap === Trap.PreventExtensions) {
      return false;
    }
    if (trap === Trap.Construct) {
      const args = readFor(lent, () => this.#border.toHost.value(keySlot)) as unknown[];
      return reach(Reflect.construct(object as new (...args: unknown[]) => unknown, args));
    }
    const key = this.#keyAt(keySlot, object);
    const readValue = (): unknown => readFor(lent, () => this.#border.toHost.value(keySlot + 1));
    switch (trap) {
      case Trap.Get:
        return get(lent, key);
      case Trap.Has:
        return key !== undefined && hasField(object, key);
      case Trap.Describe:
        return describe(lent, key);
      case Trap.Delete:
        return key !== undefined && !isForbidden(key) && Reflect.deleteProperty(object, key);
      case Trap.Set:
        return this.#set(object, key, readValue());
      case Trap.Define: {
        const descriptor = readValue() as PropertyDescriptor;
        return "value" in descriptor && this.#set(object, key, descriptor.value);
      }
    }
  }

  #set(object: object, key: Key | undefined, value: unknown): true {
    if (key === undefined || typeof key === "symbol") {
      throw new TypeError("a live object cannot be given a symbol for a key");
    }
    writeField(object, key, value);
    return true;
  }

  /** Undefined for a symbol that means nothing to the host. */
  #keyAt(slot: Slot, object: object): Key | undefined {
    const { slots, builtins } = this.#border;
    if (slots.kindAt(slot) === Kind.Symbol) {
      const address = slots.module._spq_host_address(slot);
      return SHARED_SYMBOLS.find(
        ({ description = "" }) => slots.module._spq_host_address(builtins(description)) === address,
      );
    }
    const key = slots.textAt(slot);
    return isList(object) && /^(0|[1-9]\d{0,8})$/.test(key) ? Number(key) : key;
  }
}
