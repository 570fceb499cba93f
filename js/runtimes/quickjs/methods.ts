import type { Border, Copy } from "./border.js";
import { Kind, type Slot } from "./exports.js";

/** The prototypes whose methods a copy already has, in the host's own version. */
const STANDARD_CLASSES = ["Object", "Array", "Map", "Set"];
const KINDS_WITH_METHODS = [Kind.Record, Kind.Array, Kind.Map, Kind.Set];
/** A proxy can make up a chain of prototypes that never ends. */
const MAX_PROTOTYPES = 100;

type Inherited = Map<string, PropertyDescriptor>;

/** Makes the methods of a copy work: they run on the original, which it keeps alive. */
export class Methods {
  readonly #border: Border;
  readonly #standardPrototypes: Set<number>;
  readonly #originals = new WeakMap<object, object>();
  readonly #instances = new WeakSet<object>();
  readonly #snapshots = new Snapshots();

  constructor(border: Border) {
    const { slots, builtins } = border;
    const addressOf = (name: string): number =>
      slots.module._spq_host_address(builtins(`${name}.prototype`));
    this.#border = border;
    this.#standardPrototypes = new Set(STANDARD_CLASSES.map(addressOf));
  }

  /** For all the copies of one conversion, once they are filled. */
  addTo(copies: readonly Copy[]): void {
    const inheritedByPrototype = new Map<number, Inherited>();
    const instances: object[] = [];
    for (const copy of copies.filter(({ kind }) => KINDS_WITH_METHODS.includes(kind))) {
      const inherited = this.#inheritedBy(copy.slot, inheritedByPrototype);
      if (inherited !== undefined && inherited.size > 0) {
        defineMissing(copy, inherited);
        instances.push(copy.value);
        this.#instances.add(copy.value);
      }
      if (copy.hasOwnMethod || this.#instances.has(copy.value)) {
        this.#originals.set(copy.value, this.#border.references.anchor(copy.slot));
      }
    }
    if (instances.length > 0) {
      this.#snapshots.take(instances, new Set(copies.map(({ value }) => value)));
    }
  }

  /** A stand-in for the object that `value` is a copy of, if it has methods. */
  originalOf(value: unknown): object | undefined {
    return this.#originals.get(value as object);
  }

  /** The same, for an instance of a class that can go back as itself with nothing lost. */
  originalIfUnchanged(value: object, unchanged: Set<unknown>): object | undefined {
    const canGoBack = this.#instances.has(value) && this.#snapshots.isUnchanged(value, unchanged);
    return canGoBack ? this.originalOf(value) : undefined;
  }

  #inheritedBy(object: Slot, known: Map<number, Inherited>): Inherited | undefined {
    const { slots } = this.#border;
    const isStandard = slots.module._spq_host_has_standard_prototype(object) !== 0;
    const prototype = isStandard ? undefined : this.#pushPrototype(object);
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
      const isWanted = name !== "constructor" && !inherited.has(name);
      const method = isWanted && this.#readMethod(slots.pushProperty(descriptors, name));
      if (method) {
        inherited.set(name, method);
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

type Contents = ArrayLike<unknown>;

/** All that a change to a copy could alter, without looking inside its members. */
function contentsOf(copy: object): Contents {
  if (copy instanceof Map || copy instanceof Set) {
    return [...copy.entries()].flat();
  }
  if (copy instanceof Date) {
    return [copy.getTime()];
  }
  if (copy instanceof ArrayBuffer || ArrayBuffer.isView(copy)) {
    return new Uint8Array(ArrayBuffer.isView(copy) ? copy.buffer : copy).slice();
  }
  return Object.entries(copy).flat();
}

function areSame(left: Contents, right: Contents): boolean {
  const matches = (member: unknown, index: number): boolean => Object.is(member, right[index]);
  return left.length === right.length && Array.prototype.every.call(left, matches);
}

function membersIn(contents: Contents): unknown[] {
  return Array.isArray(contents) ? contents : [];
}

/** Remembers what copies held when they were made, to tell whether the host has changed them. */
class Snapshots {
  readonly #byCopy = new WeakMap<object, Contents>();

  /** Takes in the `roots`, and all of the `copies` that they lead to. */
  take(roots: Iterable<object>, copies: ReadonlySet<unknown>): void {
    const reached = new Set(roots);
    for (const copy of reached) {
      const contents = contentsOf(copy);
      this.#byCopy.set(copy, contents);
      for (const member of membersIn(contents).filter((value) => copies.has(value))) {
        reached.add(member as object);
      }
    }
  }

  /** Whether `root` and all that it leads to are as they were. `known` grows by what is. */
  isUnchanged(root: object, known: Set<unknown>): boolean {
    const reached = new Set<unknown>([root]);
    for (const value of reached) {
      const before = known.has(value) ? undefined : this.#byCopy.get(value as object);
      if (before === undefined) {
        continue;
      }
      if (!areSame(before, contentsOf(value as object))) {
        return false;
      }
      membersIn(before).forEach((member) => reached.add(member));
    }
    reached.forEach((value) => known.add(value));
    return true;
  }
}
