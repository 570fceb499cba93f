import { usesThis } from "../shared/handles.js";
import type { Border, Copy } from "./border.js";
import { STANDARD_PROTOTYPES } from "./builtins.js";
import { Kind, type Slot } from "./exports.js";

const KINDS_WITH_METHODS = [Kind.Record, Kind.Array, Kind.Map, Kind.Set, Kind.Error];
/** A copy is written as JSON from its own data, even once the state is closed. */
const LEFT_OUT = ["constructor", "toJSON"];
const SYMBOLS = ["iterator", "asyncIterator"] as const;
/** A proxy can make up a chain of prototypes that never ends. */
const MAX_PROTOTYPES = 100;

interface Original {
  readonly standIn: object;
  readonly isInstance: boolean;
  /** The fields that hold a primitive, as the copy and the original last agreed on them. */
  readonly fields: Map<string, unknown>;
}

type Inherited = Map<PropertyKey, PropertyDescriptor>;

function isPrimitive(value: unknown): boolean {
  return Object(value) !== value;
}

/** Makes the methods of a copy work: they run on the original, which it keeps alive. */
export class Methods {
  readonly #border: Border;
  readonly #standardPrototypes: Set<number>;
  readonly #originals = new WeakMap<object, Original>();
  readonly #usesThis = new WeakMap<object, boolean>();

  constructor(border: Border) {
    const { slots, builtins } = border;
    const addressOf = (path: string): number => slots.module._spq_host_address(builtins(path));
    this.#border = border;
    this.#standardPrototypes = new Set(STANDARD_PROTOTYPES.map(addressOf));
  }

  /** For all the copies of one conversion, once they are filled. */
  addTo(copies: Iterable<Copy>): void {
    const inheritedByPrototype = new Map<number, Inherited>();
    for (const copy of copies) {
      const inherited = this.#inheritedBy(copy, inheritedByPrototype);
      const isInstance = inherited !== undefined && inherited.size > 0;
      if (isInstance) {
        defineMissing(copy, inherited);
      }
      if (isInstance || copy.hasOwnMethod) {
        const entries = copy.kind === Kind.Record ? Object.entries(copy.value) : [];
        const fields = new Map(entries.filter(([, value]) => isPrimitive(value)));
        const standIn = this.#border.references.anchor(copy.slot);
        this.#originals.set(copy.value, { standIn, isInstance, fields });
      }
    }
  }

  /** For the stand-in of what cannot be copied, such as a generator. */
  addToOpaque(standIn: object, slot: Slot): object {
    const prototype = this.#pushPrototype(slot);
    if (prototype !== undefined) {
      defineMissing({ slot, kind: Kind.Other, value: standIn }, this.#readChain(prototype));
      this.#border.slots.dropFrom(prototype);
    }
    return standIn;
  }

  /** A stand-in for the object that `value` is a copy of, if it has methods. */
  originalOf(value: unknown): object | undefined {
    return this.#originals.get(value as object)?.standIn;
  }

  /** Runs `call` with the slot of the script's `this`, for a `callee` that is called on `receiver`. */
  callOn(receiver: unknown, callee: object, call: (receiver?: Slot) => unknown): unknown {
    const { references } = this.#border;
    const original = this.#originals.get(receiver as object);
    if (original === undefined) {
      // Any other `this`, such as a timer or an element, is not the script's to have.
      const isScripts = references.isStandIn(receiver as object);
      return call(isScripts ? references.push(receiver as object) : undefined);
    }
    const slot = references.push(original.standIn);
    if (original.fields.size === 0 || !this.#mayUseFields(callee)) {
      return call(slot);
    }
    const copy = receiver as Record<string, unknown>;
    this.#writeFields(copy, original.fields, slot);
    const result = call(slot);
    this.#readFields(copy, original.fields, slot);
    return result;
  }

  /** If `value` is the copy of an instance, makes the object in `slot` one of the same class. */
  restoreClass(value: object, slot: Slot): void {
    const { slots, builtins, references } = this.#border;
    const original = this.#originals.get(value);
    if (original?.isInstance) {
      const instance = references.push(original.standIn);
      slots.pushCopy(slot);
      slots.push((module) => module._spq_host_push_prototype(instance));
      slots.call(builtins("Object.setPrototypeOf"), 2);
      slots.dropFrom(instance);
    }
  }

  #mayUseFields(callee: object): boolean {
    const { slots, builtins, references } = this.#border;
    if (!this.#usesThis.has(callee)) {
      const source = slots.call(
        builtins("Function.prototype.toString"),
        0,
        references.push(callee),
      );
      this.#usesThis.set(callee, usesThis(slots.textAt(source)));
    }
    return this.#usesThis.get(callee) === true;
  }

  #writeFields(copy: Record<string, unknown>, fields: Original["fields"], original: Slot): void {
    const { slots, builtins, toGuest } = this.#border;
    for (const [key, agreed] of fields) {
      if (!Object.hasOwn(copy, key)) {
        fields.delete(key);
      } else if (!Object.is(copy[key], agreed)) {
        const value = toGuest.push(copy[key]);
        slots.pushCopy(original);
        slots.pushString(key);
        slots.pushCopy(value);
        slots.call(builtins("Reflect.set"), 3);
        fields.set(key, copy[key]);
      }
    }
  }

  #readFields(copy: Record<string, unknown>, fields: Original["fields"], original: Slot): void {
    const { slots, toHost } = this.#border;
    for (const key of fields.keys()) {
      const value = toHost.value(slots.pushProperty(original, key));
      Reflect.set(copy, key, value); // which a frozen copy ignores
      if (isPrimitive(value)) {
        fields.set(key, copy[key]);
      } else {
        fields.delete(key);
      }
    }
  }

  #inheritedBy({ slot, kind }: Copy, known: Map<number, Inherited>): Inherited | undefined {
    const { slots } = this.#border;
    const hasNone =
      !KINDS_WITH_METHODS.includes(kind) || slots.module._spq_host_has_standard_prototype(slot);
    const prototype = hasNone ? undefined : this.#pushPrototype(slot);
    if (prototype === undefined) {
      return undefined;
    }
    const address = slots.module._spq_host_address(prototype);
    if (known.has(address)) {
      slots.dropFrom(prototype);
    } else {
      known.set(address, this.#readChain(prototype));
    }
    return known.get(address);
  }

  /** Pushes nothing if the object has none, or a standard one. */
  #pushPrototype(object: Slot): Slot | undefined {
    const { slots } = this.#border;
    const prototype = slots.push((module) => module._spq_host_push_prototype(object));
    const address = slots.module._spq_host_address(prototype);
    if (slots.kindAt(prototype) === Kind.Null || this.#standardPrototypes.has(address)) {
      slots.dropFrom(prototype);
      return undefined;
    }
    return prototype;
  }

  #readChain(first: Slot): Inherited {
    const inherited: Inherited = new Map();
    let prototype: Slot | undefined = first;
    for (let count = 0; prototype !== undefined && count < MAX_PROTOTYPES; count++) {
      this.#readMethods(prototype, inherited);
      prototype = this.#pushPrototype(prototype);
    }
    return inherited;
  }

  #readMethods(prototype: Slot, inherited: Inherited): void {
    const { slots, builtins } = this.#border;
    slots.pushCopy(prototype);
    const descriptors = slots.call(builtins("Object.getOwnPropertyDescriptors"), 1);
    const lastKey = slots.push((module) => module._spq_host_push_keys(descriptors));
    for (let key = descriptors + 1; key <= lastKey; key++) {
      const name = slots.textAt(key);
      const isWanted = !LEFT_OUT.includes(name) && !inherited.has(name);
      const method = isWanted && this.#readMethod(slots.pushProperty(descriptors, name));
      if (method) {
        inherited.set(name, method);
      }
    }
    for (const name of SYMBOLS.filter((each) => !inherited.has(Symbol[each]))) {
      slots.pushCopy(builtins(`Symbol.${name}`));
      const descriptor = slots.push((module) => module._spq_host_get(descriptors));
      const method = slots.kindAt(descriptor) === Kind.Record && this.#readMethod(descriptor);
      if (method) {
        inherited.set(Symbol[name], method);
      }
    }
    slots.dropFrom(descriptors);
  }

  /** It is not enumerable, so a copy still compares and prints as its data. */
  #readMethod(descriptor: Slot): PropertyDescriptor | undefined {
    const { slots, toHost } = this.#border;
    const [value, get, set] = ["value", "get", "set"].map((part) => {
      const slot = slots.pushProperty(descriptor, part);
      return slots.kindAt(slot) === Kind.Function ? toHost.functionAt(slot) : undefined;
    });
    if (value !== undefined) {
      return { value, writable: true, configurable: true };
    }
    return (get ?? set) && { ...(get && { get }), ...(set && { set }), configurable: true };
  }
}

/** The standard methods of an Array, Map or Set go on working on the copy. */
function defineMissing({ kind, value }: Copy, inherited: Inherited): void {
  for (const [name, descriptor] of inherited) {
    const isTaken = kind === Kind.Record ? Object.hasOwn(value, name) : name in value;
    if (!isTaken) {
      Object.defineProperty(value, name, descriptor);
    }
  }
}
