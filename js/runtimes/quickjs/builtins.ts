import { GLOBALS, type Slot } from "./exports.js";
import type { Slots } from "./slots.js";

/** In the order of QuickJS's JSTypedArrayEnum, without Float16Array. */
export const TYPED_ARRAYS = [
  Uint8ClampedArray,
  Int8Array,
  Uint8Array,
  Int16Array,
  Uint16Array,
  Int32Array,
  Uint32Array,
  BigInt64Array,
  BigUint64Array,
  Float32Array,
  Float64Array,
];

const ERRORS = [Error, EvalError, RangeError, ReferenceError, SyntaxError, TypeError, URIError];

/** The standard class of that name, or else Error. */
export function errorClassFor(name: string): ErrorConstructor {
  return ERRORS.find((errorClass) => errorClass.name === name) ?? Error;
}

/** Those whose methods a copy already has, in the host's own version. */
export const STANDARD_PROTOTYPES = [Object, Array, Map, Set, ...ERRORS].map(
  ({ name }) => `${name}.prototype`,
);

const PATHS = [
  ...STANDARD_PROTOTYPES,
  ...[BigInt, Date, Map, Number, RegExp, Set, ...TYPED_ARRAYS, ...ERRORS].map(({ name }) => name),
  "Array.from",
  "Function.prototype.toString",
  "Map.prototype.set",
  "Object.assign",
  "Object.getOwnPropertyDescriptors",
  "Object.setPrototypeOf",
  "Promise.prototype.then",
  "Reflect.set",
  "Set.prototype.add",
  "Symbol.asyncIterator",
  "Symbol.iterator",
  "Symbol.toStringTag",
];

/** Gives the slot of a builtin that conversions need, by its path from the global scope. */
export type Builtins = (path: string) => Slot;

/** Keeps the builtins in slots for good, before a script can replace them. */
export function captureBuiltins(slots: Slots): Builtins {
  const push = (path: string): Slot =>
    path.split(".").reduce((object, key) => slots.pushProperty(object, key), GLOBALS);
  const byPath = new Map(PATHS.map((path) => [path, push(path)]));
  return (path) => byPath.get(path) ?? slots.nothing;
}
