// Finds the C functions that Python code can call, and names them. It uses only the C API: Python
// code of ours would show to a tracer, and might be handed the program's KeyboardInterrupt.

import { getOrInsert } from "../../../base/maps.js";
import { type Interpreter, OBJECT, TYPE } from "./interpreter.js";

/** Where a C function has its arguments, after `self`. */
export type Convention = "none" | "one" | "tuple" | "array" | "class and array";

export interface Native {
  /** Its place in the function table. */
  readonly slot: number;
  /** One with no name counts as its caller. */
  readonly name: string | undefined;
  readonly convention: Convention;
  /** The `self` for which it has this name, if it may serve others under other names. */
  readonly self?: number;
  readonly returnsNothing?: boolean;
  /** Whether it is called all the time, and it is seldom long. */
  readonly isBusy?: boolean;
  /** Whether all that it does is to resume a generator or a coroutine. */
  readonly resumesPython?: boolean;
}

/** Words of structs that are in CPython's public headers. */
const METHOD_DEFINITION = { name: 0, code: 1, flags: 2 } as const;
const FUNCTION = { definition: 2, self: 3, module: 4 } as const;
const DESCRIPTOR = { definition: 5, wrapped: 6 } as const;
const WRAPPED_CALLABLE = 2;
const TYPE_VECTORCALL = 50;

const CALL_FLAGS = { tuple: 0x1, one: 0x8, array: 0x80, definingClass: 0x200 } as const;
const HEAP_TYPE = 1 << 9;
const IMMUTABLE_TYPE = 1 << 8;
const EXCEPTION_TYPE = 1 << 30;
const SLOT_IDS = { dealloc: 52, iternext: 63, new: 65, send: 81 } as const;

const BINARY_OPERATORS = `add sub mul matmul truediv floordiv mod pow and or xor iadd isub imul
  itruediv iand ior ixor contains getitem setitem eq`.split(/\s+/);
const OPERATORS = new Map<string, Convention>([
  ...BINARY_OPERATORS.map((name) => [`__${name}__`, "one"] as const),
  ["__init__", "tuple"],
  ["__call__", "tuple"],
  ["__repr__", "none"],
]);

/**
 * These are too busy for all their operators to be wrapped, so they have just the ones that can take
 * long with no tick and no large allocation.
 */
const BUSY_TYPES = new Map<string, readonly string[]>([
  ...["object", "type", "function", "method", "builtin_function_or_method", "super"]
    .concat("NoneType", "bool", "int", "float", "range", "slice", "enumerate", "zip", "property")
    .map((name) => [name, []] as [string, string[]]),
  ["str", ["__contains__", "__eq__"]],
  ["bytes", ["__contains__", "__eq__"]],
  ["tuple", ["__contains__", "__eq__", "__hash__"]],
  ["list", ["__contains__", "__eq__", "__init__", "__iadd__", "__setitem__"]],
  ["dict", ["__eq__", "__init__", "__ior__"]],
]);
const BUSIEST_TYPES = ["str", "tuple"];
/** These are called all the time, and do too little themselves to be worth a wrapper. */
const QUICK_FUNCTIONS = new Set(
  `builtins.abs builtins.callable builtins.chr builtins.getattr builtins.hasattr builtins.id
  builtins.isinstance builtins.issubclass builtins.iter builtins.len builtins.ord
  dict.__contains__ dict.__getitem__ dict.get dict.items dict.keys dict.pop dict.setdefault
  dict.values list.__getitem__ list.append set.__contains__ set.add set.discard
  frozenset.__contains__ str.endswith str.startswith
  re.Match.end re.Match.group re.Match.span re.Match.start`.split(/\s+/),
);
/** These are as busy, and are long only for a very long string. */
const BUSY_FUNCTIONS =
  /^(str\.(is\w+|[lr]?strip|lower|upper|r?partition)|_json\.encode_basestring(_ascii)?)$/;
/** Freeing one of these frees all that is in it. */
const CONTAINERS = ["list", "tuple", "dict", "set"];
const CALLABLE_TYPES = /cython_function|ufunc/;
const RESUMABLE_TYPES = ["generator", "coroutine", "async_generator_asend"];
/** Operators that are wrapped for one type alone. Each attribute of a proxy is a call to JavaScript. */
const OWN_OPERATORS = new Map<string, Convention>([
  ["JsProxy.__getattribute__", "one"],
  ["JsProxy.__setattr__", "one"],
  ["tuple.__hash__", "none"],
]);

function conventionOf(flags: number): Convention {
  if (flags & CALL_FLAGS.array) {
    return flags & CALL_FLAGS.definingClass ? "class and array" : "array";
  }
  return flags & CALL_FLAGS.tuple ? "tuple" : flags & CALL_FLAGS.one ? "one" : "none";
}

export class NativeFinder {
  readonly #python: Interpreter;
  /** A number for each module and type that has been searched, which changes if it has. */
  #searched = new Map<number, number>();
  /** For the length of one search. */
  readonly #isCallableType = new Map<number, boolean>();

  constructor(python: Interpreter) {
    this.#python = python;
  }

  /** Searches what is new since the last time. Of those that share a slot, the best name is first. */
  find(): Native[] {
    const { c } = this.#python;
    const raised = c._PyErr_GetRaisedException();
    const searched = new Map<number, number>();
    const isNew = (owner: number, state: number): boolean => {
      searched.set(owner, state);
      return this.#searched.get(owner) !== state;
    };

    const found: Native[][] = [];
    for (const type of this.#types()) {
      if (isNew(type, this.#python.word(type, TYPE.name))) {
        found.push([...this.#ofType(type)]);
      }
    }
    for (const [name, module] of this.#python.entries(c._PyImport_GetModuleDict())) {
      const members = this.#isA(module, c._PyModule_Type) ? c._PyModule_GetDict(module) : 0;
      if (members !== 0 && isNew(module, this.#python.word(members, OBJECT.size))) {
        found.push([...this.#ofModule(this.#python.text(name), members)]);
      }
    }
    const { monitoring } = this.#python;
    if (isNew(monitoring, 0)) {
      found.push([...this.#ofModule("sys.monitoring", c._PyModule_GetDict(monitoring))]);
    }
    this.#searched = searched;
    this.#isCallableType.clear();
    c._PyErr_SetRaisedException(raised);
    return found.flat().filter(({ slot, name = "" }) => slot !== 0 && !QUICK_FUNCTIONS.has(name));
  }

  #isA(object: number, type: number): boolean {
    const own = this.#python.typeOf(object);
    return own === type || this.#python.c._PyType_IsSubtype(own, type) !== 0;
  }

  /** A base comes before its subclasses. */
  #types(): Set<number> {
    const { c } = this.#python;
    const members = c._PyType_GetDict(c._PyType_Type);
    const subclassesOf = this.#python.lookUp(members, "__subclasses__");
    c._Py_DecRef(members);

    // What a set shares with a frozenset is named for the one that is used more.
    const types = new Set([c._PyBaseObject_Type, c._PySet_Type]);
    for (const type of types) {
      const subclasses = c._PyObject_CallOneArg(subclassesOf, type);
      for (let index = 0; subclasses !== 0 && index < c._PyList_Size(subclasses); index++) {
        types.add(c._PyList_GetItem(subclasses, index) >>> 0);
      }
      c._Py_DecRef(subclasses);
    }
    return types;
  }

  *#ofModule(moduleName: string, members: number): Generator<Native> {
    const python = this.#python;
    for (const [key, value] of this.#python.entries(members)) {
      if (!this.#isA(value, python.c._PyCFunction_Type)) {
        yield* this.#ofCallable(value, () => `${moduleName}.${python.text(key)}`);
        continue;
      }
      // Other modules may have imported it, under any name.
      const home = python.word(value, FUNCTION.module);
      if (python.typeOf(home) === python.c._PyUnicode_Type) {
        yield this.#ofFunction(value, python.text(home));
      }
    }
  }

  *#ofType(type: number): Generator<Native> {
    const python = this.#python;
    const { c } = python;
    const typeName = python.typeName(type).replace(/^pyodide\.ffi\./, "");
    const flags = c._PyType_GetFlags(type);
    const members = c._PyType_GetDict(type);
    const entries = members === 0 ? [] : this.#python.entries(members);
    c._Py_DecRef(members);

    const isBuiltIn = (flags & HEAP_TYPE) === 0;
    const resumesPython = isBuiltIn && RESUMABLE_TYPES.includes(typeName);
    const isBusy = (isBuiltIn && BUSY_TYPES.has(typeName)) || (flags & EXCEPTION_TYPE) !== 0;
    for (const [key, member] of entries) {
      const kind = python.typeOf(member);
      if (kind === c._PyWrapperDescr_Type) {
        yield* this.#ofOperator(member, typeName, python.text(key), isBusy);
      } else if (kind === c._PyMethodDescr_Type || kind === c._PyClassMethodDescr_Type) {
        const definition = python.word(member, DESCRIPTOR.definition);
        yield { ...this.#ofDefinition(definition, typeName), resumesPython };
      } else if (kind === c._PyStaticMethod_Type || kind === c._PyInstanceMethod_Type) {
        const callable = python.word(member, WRAPPED_CALLABLE);
        if (callable !== 0 && this.#isA(callable, c._PyCFunction_Type)) {
          yield this.#ofFunction(callable, typeName);
        }
      } else if (kind !== c._PyCFunction_Type) {
        yield* this.#ofCallable(member, () => `${typeName}.${python.text(key)}`);
      } else if (!isBusy && python.text(key) === "__new__") {
        yield { slot: c._PyType_GetSlot(type, SLOT_IDS.new), name: typeName, convention: "tuple" };
      }
    }

    if (flags & IMMUTABLE_TYPE && (!isBusy || ["list", "tuple", "dict"].includes(typeName))) {
      yield { slot: python.word(type, TYPE_VECTORCALL), name: typeName, convention: "array" };
    }
    const unnamed = { name: undefined, convention: "none" } as const;
    if (isBuiltIn && CONTAINERS.includes(typeName)) {
      const slot = c._PyType_GetSlot(type, SLOT_IDS.dealloc);
      yield { ...unnamed, slot, returnsNothing: true, isBusy: true };
    }
    for (const id of resumesPython ? [SLOT_IDS.iternext, SLOT_IDS.send] : []) {
      yield { ...unnamed, slot: c._PyType_GetSlot(type, id), resumesPython };
    }
  }

  *#ofOperator(wrapper: number, owner: string, key: string, isBusy: boolean): Generator<Native> {
    const name = `${owner}.${key}`;
    const convention = OWN_OPERATORS.get(name) ?? OPERATORS.get(key);
    if (convention !== undefined && (!isBusy || BUSY_TYPES.get(owner)?.includes(key))) {
      const slot = this.#python.word(wrapper, DESCRIPTOR.wrapped);
      yield {
        slot,
        // One C function does all six comparisons.
        name: key === "__eq__" ? `${owner}.<compare>` : name,
        convention,
        isBusy: isBusy && BUSIEST_TYPES.includes(owner),
      };
    }
  }

  #ofDefinition(definition: number, owner: string): Native {
    const python = this.#python;
    const name = `${owner}.${python.c.UTF8ToString(python.word(definition, METHOD_DEFINITION.name))}`;
    return {
      slot: python.word(definition, METHOD_DEFINITION.code),
      name,
      isBusy: BUSY_FUNCTIONS.test(name),
      convention: conventionOf(python.word(definition, METHOD_DEFINITION.flags)),
    };
  }

  /** All of pybind11's functions share their code, and differ in `self`. */
  #ofFunction(callable: number, owner: string): Native {
    const native = this.#ofDefinition(this.#python.word(callable, FUNCTION.definition), owner);
    return { ...native, self: this.#python.word(callable, FUNCTION.self) };
  }

  /** Cython's functions and numpy's ufuncs are objects of an extension's own type. */
  *#ofCallable(callable: number, nameOf: () => string): Generator<Native> {
    const python = this.#python;
    const type = python.typeOf(callable);
    if (getOrInsert(this.#isCallableType, type, () => CALLABLE_TYPES.test(python.typeName(type)))) {
      const slot = python.c._PyVectorcall_Function(callable);
      yield { slot, name: nameOf(), convention: "array", self: callable };
    }
  }
}
