// CPython's private structs change with each version. So there is no table of versions: known
// Python code runs, and each field is found as the one word that holds what it must.

import { assume, type Interpreter, OWN_FILE, UnknownBuild } from "./interpreter.js";
import { readLineTable } from "./line-table.js";

/** Fields are indexes of words. */
export interface Layout {
  readonly thread: { readonly frame: number };
  readonly frame: Readonly<Record<"previous" | "function" | "locals" | "instruction", number>>;
  readonly function: { readonly name: number };
  readonly code: Readonly<
    Record<"name" | "file" | "firstLine" | "flags" | "lineTable" | "version", number>
  >;
  /** The address of the variable that has the current thread state. */
  readonly currentThread: number;
  /** The address of the count of ticks until CPython next looks for a signal. */
  readonly countdown: number;
  /** The address of the interpreter's reference to `gc.callbacks`. */
  readonly collectorCallbacks: number;
  /** Places in the function table. */
  readonly calls: Readonly<Record<"python" | "javaScript" | "javaScriptMethod", number>>;
}

/** What CPython sets the countdown to, just before it looks. */
export const FULL_COUNTDOWN = 50;
/** The low bits of a frame's first word, which is its code, are a tag, as are its function's. */
export const TAG_BITS = 3;
/** Of the object that stands for `thing.method` during a call, the word that has the function. */
export const METHOD_FUNCTION = 2;

const STRUCT_WORDS = 40;
const INTERPRETER_WORDS = 4096;
const FIRST_LINE = 7777;
const LINES_TO_CALL = 2;
const SPINS = 120;

const PROBE = `
import gc

def inner(spin):
    mine = 1
    visit(id(spin))
    return locals() == {"spin": spin, "mine": 1}

def spin(times):
    for _ in range(times):
        pass

older = inner.__code__.replace(co_qualname="older")
code = inner.__code__ = older.replace(co_qualname="ïnner", co_firstlineno=${FIRST_LINE})
inner.__qualname__ = "Probe.inner"
outer = compile("inner(spin)", "outer", "eval")
scope = {}
method_name = "method"
tell(
    code=id(code), older=id(older), name=id(code.co_qualname), file=id(code.co_filename),
    flags=code.co_flags, lineTable=id(code.co_linetable), outer=id(outer), scope=id(scope),
    callbacks=id(gc.callbacks), python=id(inner), javaScript=id(visit), thing=id(thing),
    methodName=id(method_name), functionName=id(inner.__qualname__),
)
has_same_locals = eval(outer, globals(), scope)
if has_same_locals:
    time_spins(spin)
has_same_locals
`;

type Known = Record<
  | "code"
  | "older"
  | "name"
  | "file"
  | "flags"
  | "lineTable"
  | "outer"
  | "scope"
  | "callbacks"
  | "python"
  | "javaScript"
  | "thing"
  | "methodName"
  | "functionName",
  number
>;

function findIndex(what: string, count: number, test: (index: number) => boolean): number {
  const found = Array.from({ length: count }, (_, index) => index).find(test);
  assume(found !== undefined, `${what} cannot be found`);
  return found;
}

function findCode(python: Interpreter, known: Known): Layout["code"] {
  const holding = (what: string, value: number): number =>
    findIndex(`a function's ${what}`, STRUCT_WORDS, (at) => python.word(known.code, at) === value);
  assume(python.text(known.name) === "ïnner", "its strings cannot be read");
  assume(python.text(known.file) === OWN_FILE, "its strings cannot be read");
  return {
    name: holding("name", known.name),
    file: holding("file", known.file),
    firstLine: holding("first line", FIRST_LINE),
    flags: holding("flags", known.flags),
    lineTable: holding("line table", known.lineTable),
    // The first word counts references.
    version: findIndex(
      "a function's version",
      STRUCT_WORDS,
      (at) => at > 0 && python.word(known.code, at) === python.word(known.older, at) + 1,
    ),
  };
}

/** Called while `inner` is on top. It marks that frame as stacks.ts does, which must not show. */
function findFrames(python: Interpreter, known: Known): Pick<Layout, "thread" | "frame"> {
  const codeOf = (frame: number): number => (python.word(frame) & ~TAG_BITS) >>> 0;
  const leadingTo = (what: string, struct: number, code: number): number =>
    findIndex(what, STRUCT_WORDS, (at) => codeOf(python.word(struct, at)) === code);

  const thread = python.c._PyThreadState_GetUnchecked();
  const frame = leadingTo("the current frame", thread, known.code);
  const inner = python.word(thread, frame);
  const previous = leadingTo("a frame's caller", inner, known.outer);
  const holdsFunction = (at: number): boolean =>
    (python.word(inner, at) & ~TAG_BITS) >>> 0 === known.python;
  const ofFunction = findIndex("a frame's function", STRUCT_WORDS, holdsFunction);
  const outer = python.word(inner, previous);
  const locals = findIndex(
    "a frame's locals",
    STRUCT_WORDS,
    (at) => python.word(outer, at) === known.scope,
  );
  assume(python.word(inner, locals) === 0, "a function's frame has a dictionary of locals");

  const { lines } = readLineTable(python, known.lineTable, FIRST_LINE);
  const start = known.code + python.headerSize(python.c._PyCode_Type);
  const instruction = findIndex(
    "a frame's line",
    STRUCT_WORDS,
    (at) => lines[(python.word(inner, at) - start) / 2] === FIRST_LINE + LINES_TO_CALL,
  );
  python.setWord(inner, locals, python.c.__Py_NoneStruct);
  return { thread: { frame }, frame: { previous, function: ofFunction, locals, instruction } };
}

/** It is the word that changes what CPython gives. Reading it is far quicker than asking. */
function findCurrentThread(python: Interpreter): number {
  const { words, c } = python;
  const thread = c._PyThreadState_GetUnchecked() >>> 0;
  for (let at = -1; (at = words.indexOf(thread, at + 1)) >= 0;) {
    words[at] = 0;
    const isIt = c._PyThreadState_GetUnchecked() === 0;
    words[at] = thread;
    if (isIt) {
      return 4 * at;
    }
  }
  throw new UnknownBuild("the current thread cannot be found");
}

function findCalls(python: Interpreter, known: Known, method: unknown): Layout["calls"] {
  const { c } = python;
  const bound = c._JsProxy_GetMethod(known.thing, known.methodName);
  const calls = {
    python: c._PyVectorcall_Function(known.python),
    javaScript: c._PyVectorcall_Function(known.javaScript),
    javaScriptMethod: c._PyVectorcall_Function(bound),
  };
  const isKnown =
    new Set([0, ...Object.values(calls)]).size === 4 &&
    c._hiwire_get(python.word(bound, METHOD_FUNCTION)) === method;
  c._Py_DecRef(bound);
  assume(isKnown, "it calls JavaScript in an unknown way");
  return calls;
}

/** Calls `onCheck` whenever CPython looks for a signal during `work`. */
function duringChecks(python: Interpreter, onCheck: () => void, work: () => void): void {
  const { c } = python;
  const buffer = c.Py_EmscriptenSignalBuffer;
  const wasChecking = python.bytes[c._Py_EMSCRIPTEN_SIGNAL_HANDLING] ?? 0;
  c.Py_EmscriptenSignalBuffer = Object.defineProperty({ 0: 0 }, 0, {
    get: () => (onCheck(), 0),
    set: () => undefined,
  });
  python.bytes[c._Py_EMSCRIPTEN_SIGNAL_HANDLING] = 1;
  try {
    work();
  } finally {
    c.Py_EmscriptenSignalBuffer = buffer;
    python.bytes[c._Py_EMSCRIPTEN_SIGNAL_HANDLING] = wasChecking;
  }
}

/** It is the static word that is full at every check, and is counted down in between. */
function findCountdown(python: Interpreter, spin: (times: number) => void): number {
  const full = new Set<number>();
  const moving = new Set<number>();
  const noteFullWords = (): void => {
    const statics = python.words.subarray(0, python.c._Py_EMSCRIPTEN_SIGNAL_HANDLING / 4);
    for (let at = -1; (at = statics.indexOf(FULL_COUNTDOWN, at + 1)) >= 0;) {
      full.add(at * 4);
    }
  };
  duringChecks(python, noteFullWords, () => {
    spin(SPINS);
    const before = new Map([...full].map((address) => [address, python.word(address)]));
    for (const times of [1, 2, 3]) {
      spin(times);
      for (const [address, count] of before) {
        if (python.word(address) !== count && python.word(address) <= FULL_COUNTDOWN) {
          moving.add(address);
        }
      }
    }
  });
  const [countdown] = moving;
  assume(countdown !== undefined && moving.size === 1, "its countdown to signals cannot be found");

  let checks = 0;
  const checkAgain = (): void => {
    checks++;
    python.setWord(countdown, 0, 0);
  };
  duringChecks(python, checkAgain, () => spin(SPINS));
  python.setWord(countdown, 0, FULL_COUNTDOWN);
  assume(checks >= SPINS - FULL_COUNTDOWN, "its countdown to signals cannot be set");
  return countdown;
}

/** Throws UnknownBuild unless every assumption holds. It leaves the interpreter as it was. */
export function findLayout(python: Interpreter): Layout {
  const found: Partial<Layout> = {};
  let known: Known;
  let failure: unknown;
  // An exception would pass through Python, and lose its class.
  const step =
    <Argument>(find: (argument: Argument) => Partial<Layout>) =>
    (argument: Argument): void => {
      try {
        Object.assign(found, failure === undefined ? find(argument) : {});
      } catch (error) {
        failure = error;
      }
    };

  const thing = { method: (): void => undefined };
  const hasSameLocals = python.run(PROBE, {
    thing,
    tell: step((told: Known) => {
      known = told;
      const state = python.c._PyInterpreterState_Get() >>> 0;
      const isCallbacks = (at: number): boolean => python.word(state, at) === known.callbacks;
      const isName = (at: number): boolean => python.word(known.python, at) === known.functionName;
      return {
        function: { name: findIndex("a function's own name", STRUCT_WORDS, isName) },
        code: findCode(python, known),
        calls: findCalls(python, known, thing.method),
        collectorCallbacks: state + 4 * findIndex("gc.callbacks", INTERPRETER_WORDS, isCallbacks),
      };
    }),
    visit: step(() => ({ ...findFrames(python, known), currentThread: findCurrentThread(python) })),
    time_spins: step((spin: () => void) => ({ countdown: findCountdown(python, spin) })),
  });
  if (failure !== undefined) {
    throw failure as Error;
  }
  assume(hasSameLocals === true, "its frames cannot be marked");
  const layout = found as Layout;
  const idleFrame = python.word(python.c._PyThreadState_GetUnchecked(), layout.thread.frame);
  assume(idleFrame === 0, "it has frames while it is idle");
  return layout;
}
