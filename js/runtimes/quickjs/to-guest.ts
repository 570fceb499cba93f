import { functionNameOf, type Lent, receiverFor } from "../shared/handles.js";
import { Live, lentUnder, reach } from "../shared/live.js";
import { FEW_VALUES } from "../shared/marshal.js";
import { isPlain, pathTo } from "../shared/objects.js";
import type { Border } from "./border.js";
import { TYPED_ARRAYS } from "./builtins.js";
import { QuickJSError } from "./errors.js";
import { Kind, type Slot } from "./exports.js";

/** `path` is how the script reaches the copy, which names the functions in it. */
interface Copy {
  readonly slot: Slot;
  readonly path: string | undefined;
}

/** What one conversion has met. It is also a queue, so nesting is not limited by recursion. */
type Copies = Map<unknown, Copy>;

const NO_COPIES: Copies = new Map();

/** A script's exception that passes through the host comes back as the value that was thrown. */
function unwrap(value: unknown): unknown {
  return value instanceof QuickJSError ? value.value : value;
}

function mayBeCopied(value: unknown): value is object {
  return typeof value === "object" && value !== null && !(value instanceof Live);
}

/** The elements and no holes, without walking the length of a sparse array. */
function* elementsOf(array: readonly unknown[]): Iterable<readonly [string | number, unknown]> {
  for (let index = 0; index < array.length; index++) {
    if (!(index in array)) {
      yield* Object.entries(array).slice(index);
      return;
    }
    yield [index, array[index]];
  }
}

/** Pushes the host's values. It leaves slots below them, which the caller drops in the end. */
export class ToGuest {
  readonly #border: Border;

  constructor(border: Border) {
    this.#border = border;
  }

  /** `name` is what a function, or the object around one, is called in a profile. */
  push(value: unknown, name?: string): Slot {
    this.pushAll([value], name);
    return this.#border.slots.top;
  }

  /** Objects that the values share become objects that they share. */
  pushAll(values: readonly unknown[], name?: string): void {
    const copies =
      values.length > FEW_VALUES || values.some(mayBeCopied)
        ? this.#border.slots.marshal.time(() => this.#copyAll(values, name))
        : NO_COPIES;
    for (const value of values) {
      this.#pushPrepared(value, name, copies);
    }
  }

  #copyAll(values: readonly unknown[], name: string | undefined): Copies {
    const copies: Copies = new Map();
    for (const value of values) {
      this.#prepare(value, name, copies);
    }
    for (const [value, copy] of copies) {
      this.#fill(value as object, copy, copies);
      this.#border.methods.restoreClass(value as object, copy.slot);
    }
    return copies;
  }

  /** Makes the copy of an object, which stays empty until the queue reaches it. */
  #prepare(wrapped: unknown, path: string | undefined, copies: Copies): void {
    const value = unwrap(wrapped);
    if (!mayBeCopied(value) || copies.has(value)) {
      return;
    }
    const { references, errors } = this.#border;
    if (!references.isStandIn(value) && errors.originalOf(value) === undefined) {
      const slot = this.#pushEmptyCopy(value);
      if (slot !== undefined) {
        copies.set(value, { slot, path });
      }
    }
  }

  /** An instance of any other class cannot be copied without losing its methods, so it is not. */
  #pushEmptyCopy(value: object): Slot | undefined {
    const { slots, builtins, errors, promises } = this.#border;
    if (Array.isArray(value)) {
      return slots.push((module) => module._spq_host_push_array(value.length));
    }
    if (isPlain(value)) {
      return slots.pushSimple(Kind.Record);
    }
    if (value instanceof Map || value instanceof Set) {
      return slots.construct(builtins(value instanceof Map ? "Map" : "Set"), 0);
    }
    if (value instanceof Date) {
      slots.pushNumber(value.getTime());
      return slots.construct(builtins("Date"), 1);
    }
    if (value instanceof RegExp) {
      slots.pushString(value.source);
      slots.pushString(value.flags);
      return slots.construct(builtins("RegExp"), 2);
    }
    if (value instanceof Error) {
      return errors.push(value);
    }
    return value instanceof Promise ? promises.push(value) : this.#pushBytes(value);
  }

  #pushBytes(value: object): Slot | undefined {
    const { slots, builtins } = this.#border;
    if (value instanceof ArrayBuffer) {
      return slots.pushBuffer(new Uint8Array(value));
    }
    const arrayClass = TYPED_ARRAYS.find((candidate) => value instanceof candidate);
    if (arrayClass === undefined) {
      return undefined;
    }
    const { buffer, byteOffset, byteLength } = value as ArrayBufferView;
    slots.pushBuffer(new Uint8Array(buffer, byteOffset, byteLength));
    return slots.construct(builtins(arrayClass.name), 1);
  }

  #fill(value: object, copy: Copy, copies: Copies): void {
    if (Array.isArray(value)) {
      this.#addProperties(elementsOf(value), copy, copies);
    } else if (isPlain(value)) {
      this.#addProperties(Object.entries(value), copy, copies, value);
    } else if (value instanceof Error) {
      this.#addProperties(Object.entries(value), copy, copies);
      this.#addProperties("cause" in value ? [["cause", value.cause]] : [], copy, copies);
    } else if (value instanceof Map) {
      this.#addMembers("Map.prototype.set", value.entries(), copy, copies);
    } else if (value instanceof Set) {
      this.#addMembers("Set.prototype.add", value.entries(), copy, copies);
    }
  }

  #addProperties(
    entries: Iterable<readonly [string | number, unknown]>,
    owner: Copy,
    copies: Copies,
    methodOwner?: object,
  ): void {
    const { slots } = this.#border;
    for (const [key, value] of entries) {
      const mayNeedName = typeof value === "function" || typeof value === "object";
      const path = mayNeedName ? pathTo(key, owner.path) : undefined;
      this.#prepare(value, path, copies);
      slots.pushKey(key);
      this.#pushPrepared(value, path, copies, methodOwner && receiverFor(value, methodOwner));
      slots.store(owner.slot);
    }
  }

  #addMembers(method: string, entries: Iterable<unknown[]>, owner: Copy, copies: Copies): void {
    const { slots, builtins } = this.#border;
    for (const entry of entries) {
      entry.forEach((value) => this.#prepare(value, undefined, copies));
      entry.forEach((value) => this.#pushPrepared(value, undefined, copies));
      slots.dropFrom(slots.call(builtins(method), entry.length, owner.slot));
    }
  }

  /** Pushes exactly one slot. */
  #pushPrepared(
    wrapped: unknown,
    name: string | undefined,
    copies: Copies,
    receiver?: object,
  ): Slot {
    const { slots, builtins, references, errors } = this.#border;
    const value = unwrap(wrapped);
    switch (typeof value) {
      case "number":
        return slots.pushNumber(value);
      case "string":
        return slots.pushString(value);
      case "boolean":
        return slots.pushSimple(value ? Kind.True : Kind.False);
      case "undefined":
        return slots.pushSimple(Kind.Undefined);
      case "bigint":
        slots.pushString(String(value));
        return slots.call(builtins("BigInt"), 1);
    }
    if (value === null) {
      return slots.pushSimple(Kind.Null);
    }
    if (value instanceof Live) {
      return this.#pushLive(lentUnder(value, name));
    }
    const object = value as object;
    const slot = copies.get(object)?.slot ?? errors.originalOf(object);
    if (slot !== undefined) {
      return slots.pushCopy(slot);
    }
    if (references.isStandIn(object)) {
      return references.push(object);
    }
    return this.#pushHandle(typeof value === "function" ? { value, name, receiver } : { value });
  }

  #pushLive(live: Live): Slot {
    const { references, promises } = this.#border;
    const { value } = live;
    if (references.isStandIn(value)) {
      return references.push(value);
    }
    return value instanceof Promise
      ? promises.push(value.then((result) => reach(result)))
      : this.#pushHandle(live);
  }

  #pushHandle(lent: Lent): Slot {
    const { slots, handles } = this.#border;
    handles.lend(lent, (handle) => {
      if (slots.module._spq_host_knows_handle(handle) !== 0) {
        slots.perform((module) => module._spq_host_push_known_handle(handle));
      } else {
        this.#pushModelOf(lent);
        slots.perform((module) => module._spq_host_push_new_handle(handle));
      }
    });
    return slots.top;
  }

  /** A function's name, the target of a live object's proxy, or undefined. */
  #pushModelOf(lent: Lent): Slot {
    const { slots } = this.#border;
    const name = functionNameOf(lent);
    if (name !== undefined) {
      return slots.pushString(name);
    }
    if (lent.isLive && Array.isArray(lent.value)) {
      return slots.push((module) => module._spq_host_push_array(0));
    }
    if (typeof lent.value === "function") {
      return slots.push((module) => module._spq_host_push_constructible());
    }
    return slots.pushSimple(lent.isLive ? Kind.Record : Kind.Undefined);
  }
}
