/*
 * Objects that a script has by reference.
 *
 * Whatever the script reaches through a live object is live in turn, at the moment when it is read:
 * fields, elements, the results of methods, and the arguments of callbacks that it has given them.
 * Two rules keep it from reaching more. What all objects and functions inherit is hidden by name.
 * And a value that would open up the host is withheld however it was come by, since a method such
 * as `get(key)` goes round the first rule.
 */
import { isList, isObject } from "./objects.js";

/** A value as the guest is to hold it. */
export interface Lent {
  readonly value: unknown;
  /** What a function, or the object that has it as a method, is called in a profile. */
  readonly name?: string | undefined;
  /** The `this` of a function's calls. */
  readonly receiver?: object | undefined;
  readonly isLive?: boolean;
}

export type Key = string | number | symbol;

/** What `live` returns. It is for passing to a script, and has nothing of its own to offer. */
export class Live implements Lent {
  readonly isLive = true;

  constructor(
    readonly value: object,
    readonly name?: string | undefined,
    readonly receiver?: object | undefined,
  ) {}
}

const liveClasses = new WeakSet<object>();

/** A class that was given to `live` cannot be called, so it is an object that has its statics. */
export function isCallable({ value, isLive }: Lent): boolean {
  return typeof value === "function" && !(isLive === true && liveClasses.has(value));
}

/**
 * Passes `object` to a script by reference, in place of a copy. The script can then read and set its
 * fields and call its methods, and has the objects that those give by reference too.
 */
export function live(object: object): Live {
  if (Object(object) !== object) {
    const kind = (object as unknown) === null ? "null" : typeof object;
    throw new TypeError(`live needs an object or a function, not ${kind}`);
  }
  if (opensHost(object)) {
    throw new TypeError("the global object, a prototype, eval and Function cannot be live");
  }
  if (typeof object === "function" && /^class\b/.test(Function.prototype.toString.call(object))) {
    liveClasses.add(object);
  }
  return object instanceof Live ? object : new Live(object);
}

/** `path` is how the script reaches it. */
export function lentUnder(live: Live, path: string | undefined): Live {
  return path === undefined ? live : new Live(live.value, path, live.receiver);
}

function compilesCode(candidate: unknown): boolean {
  const isFunctionClass = (each: unknown): boolean =>
    typeof each === "function" && typeof each.prototype === "function";
  // The classes of async and generator functions extend Function.
  return (
    candidate === eval ||
    isFunctionClass(candidate) ||
    isFunctionClass(Object.getPrototypeOf(candidate))
  );
}

/** These tests hold for the objects of other realms too. */
function opensHost(value: object): boolean {
  const { constructor } = value as { constructor?: { prototype?: unknown } | null };
  if (constructor?.prototype === value) {
    return true;
  }
  return typeof value === "function" ? compilesCode(value) : Object.hasOwn(value, "globalThis");
}

/** What the script gets for a value that it has reached through a live object. */
export function reach(value: unknown, name?: string, receiver?: object): unknown {
  if (!isObject(value) || value instanceof Live || value instanceof ArrayBuffer) {
    return value;
  }
  return opensHost(value) ? undefined : new Live(value, name, receiver);
}

/** Whether only the root of the object's prototypes has `key`. */
function isInheritedFromRoot(object: object, key: Key): boolean {
  let owner: object | null = object;
  while (owner !== null && !Object.hasOwn(owner, key)) {
    owner = Object.getPrototypeOf(owner) as object | null;
  }
  return owner !== null && owner !== object && Object.getPrototypeOf(owner) === null;
}

export function isForbidden(key: Key): boolean {
  return key === "constructor" || key === "__proto__";
}

function isHidden(object: object, key: Key): boolean {
  if (typeof object === "function" && key in Function.prototype) {
    return isForbidden(key) || !Object.hasOwn(object, key);
  }
  return key in Object.prototype && (isForbidden(key) || isInheritedFromRoot(object, key));
}

export function hasField(object: object, key: Key): boolean {
  return !isHidden(object, key) && key in object;
}

export function fieldNames(object: object): string[] {
  return Object.keys(object).filter((key) => !isForbidden(key));
}

function classNameOf(object: object): string {
  const { constructor } = object as { constructor?: { name?: unknown } | null };
  const name: unknown = typeof object === "function" ? object.name : constructor?.name;
  return typeof name === "string" && name !== "" ? name : "Object";
}

/** A method stays bound to its object, and is called `owner.key` in profiles. */
export function readField({ value, name }: Lent, key: Key): unknown {
  const object = value as Record<Key, unknown>;
  const field = isHidden(object, key) ? undefined : object[key];
  if (isList(object) && typeof key === "number") {
    return reach(field);
  }
  return typeof field === "function"
    ? reach(field, `${name ?? classNameOf(object)}.${String(key)}`, object)
    : reach(field, String(key));
}

export function writeField(object: object, key: Key, value: unknown): void {
  if (isForbidden(key) || !Reflect.set(object, key, value)) {
    throw new TypeError(`the field '${String(key)}' of a live object cannot be set`);
  }
}

const callbacks = new WeakSet<object>();

let isReadingForLive = false;

/** `read` converts what the script gives to `taker`. If that is live, each function is a callback. */
export function readFor<Result>(taker: Lent | undefined, read: () => Result): Result {
  const outer = isReadingForLive;
  isReadingForLive = taker?.isLive === true;
  try {
    return read();
  } finally {
    isReadingForLive = outer;
  }
}

/** For each function of the script's that is converted, at any depth. */
export function noteFunction<StandIn extends object>(standIn: StandIn): StandIn {
  if (isReadingForLive) {
    callbacks.add(standIn);
  }
  return standIn;
}

/** Otherwise `entities.forEach(hurt)` would hurt only copies. */
export function argumentsFor(callback: object, args: unknown[]): unknown[] {
  return callbacks.has(callback) ? args.map((argument) => reach(argument)) : args;
}
