// All that we use of a Pyodide, nearly none of which it documents.

/** What `loadPyodide` resolves to. */
export interface Pyodide {
  readonly version: string;
  runPython(code: string): unknown;
}

/** Functions of CPython's C API and of Pyodide's. Each takes and returns addresses or integers. */
const FUNCTIONS = [
  "_JsProxy_GetMethod",
  "_PyCapsule_GetPointer",
  "_PyCapsule_New",
  "_PyCFunction_NewEx",
  "_PyContextVar_Get",
  "_PyContextVar_Reset",
  "_PyContextVar_Set",
  "_PyDict_GetItemString",
  "_PyDict_Next",
  "_PyErr_GetRaisedException",
  "_PyErr_SetRaisedException",
  "_PyEval_GetGlobals",
  "_PyEval_RestoreThread",
  "_PyEval_SaveThread",
  "_PyImport_GetModuleDict",
  "_PyInterpreterState_Get",
  "_PyList_Append",
  "_PyList_GetItem",
  "_PyList_New",
  "_PyList_SetSlice",
  "_PyList_Size",
  "_PyLong_FromLong",
  "_PyMem_GetAllocator",
  "_PyMem_RawCalloc",
  "_PyModule_GetDict",
  "_PyObject_CallOneArg",
  "_PyObject_Vectorcall",
  "_PySys_GetObject",
  "_PyThreadState_GetUnchecked",
  "_PyType_GetDict",
  "_PyType_GetFlags",
  "_PyType_GetSlot",
  "_PyType_IsSubtype",
  "_PyUnicode_FromString",
  "_PyVectorcall_Function",
  "_Py_DecRef",
  "_Py_IncRef",
  "_sbrk",
] as const;

/** Addresses of their static data. */
const ADDRESSES = [
  "_PyBaseObject_Type",
  "_PyCFunction_Type",
  "_PyClassMethodDescr_Type",
  "_PyCode_Type",
  "_PyInstanceMethod_Type",
  "_PyMethodDescr_Type",
  "_PyModule_Type",
  "_PySet_Type",
  "_PyStaticMethod_Type",
  "_PyTuple_Type",
  "_PyType_Type",
  "_PyUnicode_Type",
  "_PyWrapperDescr_Type",
  "_Py_EMSCRIPTEN_SIGNAL_HANDLING",
  "_Py_Version",
  "__Py_NoneStruct",
] as const;

const HELPERS = [
  "_JsProxy_Val",
  "_hiwire_get",
  "addFunction",
  "getFunctionAddress",
  "resolveGlobalSymbol",
  "stringToUTF8",
  "UTF8ToString",
] as const;

export type CFunction = (...args: number[]) => number;

/** `pyodide._module` */
export interface Exports
  extends
    Record<(typeof FUNCTIONS)[number], CFunction>,
    Record<(typeof ADDRESSES)[number], number> {
  readonly wasmTable: WebAssembly.Table;
  Py_EmscriptenSignalBuffer: Record<0, number> | undefined;
  _JsProxy_Val(proxy: number): unknown;
  _hiwire_get(reference: number): unknown;
  addFunction(call: (...args: number[]) => unknown, signature: string): number;
  getFunctionAddress(call: unknown): number;
  resolveGlobalSymbol(name: string): { sym?: unknown };
  stringToUTF8(text: string, address: number, room: number): void;
  UTF8ToString(address: number): string;
}

interface PyProxy {
  get(key: string): unknown;
  set(key: string, value: unknown): void;
  destroy(): void;
}

interface Internals {
  readonly _module: Exports;
  toPy(value: object): PyProxy;
  runPython(code: string, options: { globals: PyProxy; filename: string }): unknown;
}

/** The words that begin every object, and every type. Extension modules rely on them too. */
export const OBJECT = { type: 1, size: 2 } as const;
export const TYPE = { name: 3, basicSize: 4 } as const;
export const STRING = {
  state: 4,
  asciiHeader: 20,
  otherHeader: 28,
  isAscii: 64,
  isCompact: 32,
} as const;
const MAX_TEXT_LENGTH = 4096;

const OLDEST_PYTHON = 0x030d0000;
const SCRATCH_BYTES = 256;
const TAKES_ARRAY = 0x80;
const METHOD_DEFINITION_WORDS = 4;

/** An assumption about Pyodide's internals has failed. */
export class UnknownBuild extends Error {}

export function assume(holds: boolean, complaint: string): asserts holds {
  if (!holds) {
    throw new UnknownBuild(complaint);
  }
}

function checkExports(module: Partial<Exports> | undefined): void {
  assume(typeof module === "object", "it does not show its Emscripten module");
  const missing = [
    ...[...FUNCTIONS, ...HELPERS].filter((name) => typeof module[name] !== "function"),
    ...ADDRESSES.filter((name) => typeof module[name] !== "number"),
    ...(module.wasmTable instanceof WebAssembly.Table ? [] : ["wasmTable"]),
  ];
  assume(missing.length === 0, `it does not export ${missing.join(", ")}`);
}

/** The file name of the Python code that we bring. */
export const OWN_FILE = "<samplepoint>";

/** Runs it in a namespace of its own, which starts with `globals`. */
export function runOwnCode(
  pyodide: Pyodide,
  code: string,
  globals: Record<string, unknown>,
): unknown {
  const internals = pyodide as unknown as Internals;
  const namespace = internals.toPy({});
  try {
    Object.entries(globals).forEach(([name, value]) => namespace.set(name, value));
    return internals.runPython(code, { globals: namespace, filename: OWN_FILE });
  } finally {
    namespace.destroy();
  }
}

/** The exports and the memory of one Pyodide. An address is in bytes, and an index in words. */
export class Interpreter {
  readonly c: Exports;
  readonly memory: WebAssembly.Memory;
  readonly #pyodide: Pyodide;
  #words: Uint32Array;
  #bytes: Uint8Array;
  #scratch: number | undefined;

  constructor(pyodide: Pyodide) {
    this.#pyodide = pyodide;
    this.c = (pyodide as unknown as Internals)._module;
    checkExports(this.c);
    const memory = this.c.resolveGlobalSymbol("memory").sym;
    assume(memory instanceof WebAssembly.Memory, "it does not show its memory");
    this.memory = memory;
    this.#words = new Uint32Array(memory.buffer);
    this.#bytes = new Uint8Array(memory.buffer);
    assume(this.word(this.c._Py_Version) >= OLDEST_PYTHON, "its Python is older than 3.13");
  }

  /** Growth empties the views, so never keep one across a call into Pyodide. */
  get words(): Uint32Array {
    return this.#words.length > 0
      ? this.#words
      : (this.#words = new Uint32Array(this.memory.buffer));
  }

  get bytes(): Uint8Array {
    return this.#bytes.length > 0
      ? this.#bytes
      : (this.#bytes = new Uint8Array(this.memory.buffer));
  }

  /** Room for the arguments and results of one call. */
  get scratch(): number {
    return (this.#scratch ??= this.allocate(SCRATCH_BYTES));
  }

  word(address: number, index = 0): number {
    return this.words[(address >>> 2) + index] ?? 0;
  }

  setWord(address: number, index: number, value: number): void {
    this.words[(address >>> 2) + index] = value;
  }

  typeOf(object: number): number {
    return this.word(object, OBJECT.type);
  }

  typeName(type: number): string {
    return this.c.UTF8ToString(this.word(type, TYPE.name));
  }

  /** Where the items of an object of this type begin. */
  headerSize(type: number): number {
    return this.word(type, TYPE.basicSize);
  }

  /** Zeroed, and never freed. */
  allocate(size: number): number {
    const address = this.c._PyMem_RawCalloc(1, size) >>> 0;
    if (address === 0) {
      throw new RangeError("Pyodide is out of memory");
    }
    return address;
  }

  /** Reads a `str` in place. The C API would allocate. */
  text(string: number): string {
    const state = this.word(string, STRING.state);
    const width = (state >> 2) & 7;
    const header = state & STRING.isAscii ? STRING.asciiHeader : STRING.otherHeader;
    // The text of a subclass is in a block of its own.
    const start =
      state & STRING.isCompact ? string + header : this.word(string + STRING.otherHeader);
    const Characters = width === 1 ? Uint8Array : width === 2 ? Uint16Array : Uint32Array;
    const length = Math.min(this.word(string, OBJECT.size), MAX_TEXT_LENGTH);
    return String.fromCodePoint(...new Characters(this.memory.buffer, start, length));
  }

  /** Those whose key is a `str`, as borrowed references. */
  entries(dictionary: number): [key: number, value: number][] {
    const at = this.scratch;
    const entries: [number, number][] = [];
    this.setWord(at, 0, 0);
    while (this.c._PyDict_Next(dictionary, at, at + 4, at + 8) !== 0) {
      entries.push([this.word(at, 1), this.word(at, 2)]);
    }
    return entries.filter(([key]) => this.typeOf(key) === this.c._PyUnicode_Type);
  }

  /** A borrowed reference, or 0. */
  lookUp(dictionary: number, key: string): number {
    return this.c._PyDict_GetItemString(dictionary, this.#inScratch(key)) >>> 0;
  }

  /** The module `sys.monitoring`, which `sys.modules` does not list. */
  get monitoring(): number {
    const module = this.c._PySys_GetObject(this.#inScratch("monitoring")) >>> 0;
    assume(this.typeOf(module) === this.c._PyModule_Type, "it has no sys.monitoring");
    return module;
  }

  /** A short `str`. */
  createText(text: string): number {
    return this.c._PyUnicode_FromString(this.#inScratch(text));
  }

  /** A built-in function that tells `call` its first argument, and returns None. */
  createFunction(call: (argument: number) => void): number {
    const code = this.c.addFunction((_self, args) => {
      call(this.word(args));
      return this.c.__Py_NoneStruct;
    }, "iiii");
    const definition = this.allocate(4 * METHOD_DEFINITION_WORDS);
    const emptyName = definition + 4 * (METHOD_DEFINITION_WORDS - 1);
    this.words.set([emptyName, code, TAKES_ARRAY], definition >>> 2);
    return this.c._PyCFunction_NewEx(definition, 0, 0);
  }

  /**
   * Returns whether the call could be made and raised nothing. It cannot while C code has let go of
   * the GIL. An exception that the program is raising is kept.
   */
  tryCall(callable: number, args: readonly number[]): boolean {
    const { c, scratch } = this;
    if (c._PyThreadState_GetUnchecked() === 0) {
      return false;
    }
    const raised = c._PyErr_GetRaisedException();
    this.words.set(args, scratch >>> 2);
    const result = c._PyObject_Vectorcall(callable, scratch, args.length, 0);
    c._Py_DecRef(result);
    c._PyErr_SetRaisedException(raised);
    return result !== 0;
  }

  run(code: string, globals: Record<string, unknown>): unknown {
    return runOwnCode(this.#pyodide, code, globals);
  }

  #inScratch(text: string): number {
    this.c.stringToUTF8(text, this.scratch, SCRATCH_BYTES);
    return this.scratch;
  }
}
