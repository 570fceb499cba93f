// CPython calls C functions, JavaScript and its allocator through the function table, whose entries
// can be replaced. The wrappers that replace them are wasm: JSPI can suspend through them, and
// they let most calls pass in a few nanoseconds.
//
// How long a call takes depends mostly on the sizes of its arguments and on where it is made. So a
// wrapper sorts each call into a class by those, and each class has a cell of two numbers: how many
// more calls to let pass untimed, and how many ticks each of those pays. timing.ts fills them in.
// The cells are one hash table. Classes that collide are timed as one, which only blunts the choice.

import { type Interpreter, OBJECT } from "../cpython/interpreter.js";
import type { Layout } from "../cpython/layout.js";
import type { Convention } from "../cpython/natives.js";
import * as wasm from "./assembler.js";

const CELL_BITS = 15;
const CELL = { passes: 0, ticks: 2, size: 4 } as const;

export function fillCell(python: Interpreter, cell: number, passes: number, ticks: number): void {
  python.setWord(cell, 0, (passes << (8 * CELL.passes)) | (ticks << (8 * CELL.ticks)));
}

/** The words through which the wrappers are steered. */
export const CONTROLS = {
  /** A call that pays this many ticks is timed, although its cell has passes left. */
  timedFromTicks: 0,
  /** Whether a call of Python code may be coming from outside Python. */
  mayBeOutside: 1,
  /** It does if there is no frame, or if this one, which has called JavaScript, is the current one. */
  frameInJavaScript: 2,
  /** The frame that made the innermost timed call. */
  frameInTimedCall: 3,
} as const;

/** From this size on, filling a block takes several microseconds. */
const LARGE_BLOCK = 8192;
/** Larger words, such as half of a float, would scatter one kind of call over many classes. */
const LARGEST_SIZE = 1 << 22;
const PAGE_BYTES = 1 << 16;
const GOLDEN_RATIO = 0x9e3779b9;
/** Puts a size class above the bits in which call sites differ. */
const SIZE_CLASS_STEP = 1 << 26;

export type Shape =
  | {
      readonly kind: "native";
      readonly convention: Convention;
      readonly returnsNothing?: boolean;
      /** Its time is its caller's. */
      readonly isUnnamed: boolean;
    }
  | { readonly kind: "javaScript" }
  | { readonly kind: "python" }
  /** The parameters whose product is the size of the block. */
  | { readonly kind: "allocator"; readonly factors: readonly number[] };

export interface Target {
  /** What the listener is told. */
  readonly id: number;
  readonly slot: number;
  readonly shape: Shape;
  /** Such a function has no cells. */
  readonly isAlwaysTimed: boolean;
  /** Whether it is wrapped only during a patrol. */
  readonly isPatrolled: boolean;
}

/** The token of a call that is of no interest, whose end is then not told. */
export const IGNORED = -1;

/** None of these may throw. */
export interface WrapperListener {
  readonly enterNative: (id: number, cell: number, self: number, args: number) => number;
  readonly leaveNative: (token: number) => void;
  readonly enterPython: () => number;
  readonly leavePython: () => void;
  readonly allocate: (cell: number) => void;
}

/** The first imports of each module. The originals follow. */
const IMPORTS = {
  enterNative: 0,
  leaveNative: 1,
  enterPython: 2,
  leavePython: 3,
  allocate: 4,
} as const;
const FIRST_ORIGINAL = Object.keys(IMPORTS).length;

/** Writes the code of one wrapper. */
class Writer {
  readonly #python: Interpreter;
  readonly #layout: Layout;
  readonly #controls: number;
  readonly #cells: number;
  readonly #callOriginal: wasm.Code;
  /** Leaves the rest to the original. */
  readonly #pass: wasm.Code;
  /** The indexes of its locals. */
  readonly #cell: number;
  readonly #temporary: number;
  readonly #address: number;

  constructor(setting: Setting, original: number, parameters: number) {
    this.#python = setting.python;
    this.#layout = setting.layout;
    this.#controls = setting.controls;
    this.#cells = setting.cells;
    const args = Array.from({ length: parameters }, (_, index) => wasm.get(index));
    this.#callOriginal = wasm.call(original, ...args);
    this.#pass = wasm.tailCall(original, ...args);
    this.#cell = parameters;
    this.#temporary = parameters + 1;
    this.#address = parameters + 2;
  }

  body(target: Target): wasm.Code {
    const { shape } = target;
    switch (shape.kind) {
      case "native":
        return this.#timing(target, this.#nativeClass(shape.convention));
      case "javaScript":
        return this.#timing(target, this.#callSite());
      case "python":
        return this.#entry();
      case "allocator":
        return this.#allocator(target, shape.factors);
    }
  }

  #control(index: number): wasm.Code {
    return wasm.load(wasm.constant(this.#controls), 4 * index);
  }

  #currentFrame(): wasm.Code {
    const thread = wasm.load(wasm.constant(this.#layout.currentThread));
    return wasm.load(thread, 4 * this.#layout.thread.frame);
  }

  /** An argument may be an integer and no address at all, as for `items * 3`, and must not trap. */
  #peek(address: wasm.Code, index = 0): wasm.Code {
    const local = wasm.get(this.#address);
    const memoryBytes = wasm.multiply(wasm.memoryPages, wasm.constant(PAGE_BYTES));
    const limit = wasm.subtract(memoryBytes, wasm.constant(4 * (index + 1)));
    const checked = wasm.select(local, wasm.constant(0), wasm.isBelow(local, limit));
    return [wasm.set(this.#address, address), wasm.load(checked, 4 * index)];
  }

  /** The word that has a container's size has something else in other objects, which does no harm. */
  #sizeClass(convention: Convention): wasm.Code {
    const magnitude = (object: wasm.Code): wasm.Code => {
      const [size, most] = [wasm.get(this.#address), wasm.constant(LARGEST_SIZE)];
      return [
        wasm.set(this.#address, this.#peek(object, OBJECT.size)),
        wasm.leadingZeros(wasm.select(size, most, wasm.isBelow(size, most))),
      ];
    };
    const ofLast = (items: wasm.Code, count: wasm.Code): wasm.Code => {
      // The count may have its top bit set, which the multiplication drops.
      const end = wasm.add(items, wasm.multiply(count, wasm.constant(4)));
      return magnitude(this.#peek(wasm.subtract(end, wasm.constant(4))));
    };
    const firstAndLast = (items: wasm.Code, count: wasm.Code): wasm.Code => {
      const sum = wasm.add(magnitude(this.#peek(items)), ofLast(items, count));
      return wasm.select(sum, wasm.constant(0), wasm.multiply(count, wasm.constant(2)));
    };
    const tupleHeader = wasm.constant(this.#python.headerSize(this.#python.c._PyTuple_Type));
    const ofArguments: Record<Convention, () => wasm.Code> = {
      none: () => wasm.constant(0),
      one: () => magnitude(wasm.get(1)),
      tuple: () =>
        firstAndLast(wasm.add(wasm.get(1), tupleHeader), this.#peek(wasm.get(1), OBJECT.size)),
      array: () => firstAndLast(wasm.get(1), wasm.get(2)),
      "class and array": () => firstAndLast(wasm.get(2), wasm.get(3)),
    };
    const sum = wasm.add(magnitude(wasm.get(0)), ofArguments[convention]());
    return wasm.shiftRight(sum, wasm.constant(1));
  }

  #callSite(): wasm.Code {
    return wasm.load(this.#currentFrame(), 4 * this.#layout.frame.instruction);
  }

  #atCallSite(sizeClass: wasm.Code): wasm.Code {
    return wasm.add(wasm.multiply(sizeClass, wasm.constant(SIZE_CLASS_STEP)), this.#callSite());
  }

  /** With no arguments, the size of `self` says enough. Freeing is such a call, and is everywhere. */
  #nativeClass(convention: Convention): wasm.Code {
    const sizeClass = this.#sizeClass(convention);
    return convention === "none" ? sizeClass : this.#atCallSite(sizeClass);
  }

  /** Returns from the wrapper if the call's class has a pass left. */
  #passIfAllowed({ id }: Target, callClass: wasm.Code): wasm.Code {
    const cell = wasm.get(this.#cell);
    const key = wasm.add(callClass, wasm.constant(Math.imul(id, GOLDEN_RATIO)));
    const hash = wasm.multiply(key, wasm.constant(GOLDEN_RATIO));
    const index = wasm.shiftRight(hash, wasm.constant(32 - CELL_BITS));
    const passes = wasm.loadHalf(cell, CELL.passes);
    const ticks = wasm.loadHalf(cell, CELL.ticks);
    const countdown = wasm.constant(this.#layout.countdown);
    const left = wasm.subtract(wasm.load(countdown), ticks);
    const isLeft = wasm.isBelow(ticks, wasm.load(countdown));
    return [
      wasm.set(
        this.#cell,
        wasm.add(wasm.constant(this.#cells), wasm.multiply(index, wasm.constant(CELL.size))),
      ),
      wasm.when(
        wasm.select(
          passes,
          wasm.constant(0),
          wasm.isBelow(ticks, this.#control(CONTROLS.timedFromTicks)),
        ),
        wasm.storeHalf(cell, wasm.subtract(passes, wasm.constant(1))),
        wasm.when(ticks, wasm.store(countdown, wasm.select(left, wasm.constant(0), isLeft))),
        this.#pass,
      ),
    ];
  }

  /** So freeing a tree is one timed call, and not one for each list in it. */
  #passIfCallerIsTimed(): wasm.Code {
    const caller = this.#control(CONTROLS.frameInTimedCall);
    return wasm.when(wasm.equals(this.#currentFrame(), caller), this.#pass);
  }

  #between(enter: wasm.Code, leave: number): wasm.Code {
    return [
      wasm.set(this.#temporary, enter),
      wasm.when(wasm.equals(wasm.get(this.#temporary), wasm.constant(IGNORED)), this.#pass),
      this.#callOriginal,
      wasm.call(leave, wasm.get(this.#temporary)),
    ];
  }

  #timing(target: Target, callClass: wasm.Code): wasm.Code {
    // With one parameter, the second local is the cell, which is as good as anything.
    const args = [wasm.constant(target.id), wasm.get(this.#cell), wasm.get(0), wasm.get(1)];
    return [
      target.isAlwaysTimed ? [] : this.#passIfAllowed(target, callClass),
      target.shape.kind === "native" && target.shape.isUnnamed ? this.#passIfCallerIsTimed() : [],
      this.#between(wasm.call(IMPORTS.enterNative, ...args), IMPORTS.leaveNative),
    ];
  }

  #entry(): wasm.Code {
    const frame = wasm.get(this.#temporary);
    return [
      wasm.when(wasm.isZero(this.#control(CONTROLS.mayBeOutside)), this.#pass),
      wasm.set(this.#temporary, this.#currentFrame()),
      wasm.when(
        frame,
        wasm.when(wasm.differs(frame, this.#control(CONTROLS.frameInJavaScript)), this.#pass),
      ),
      this.#between(wasm.call(IMPORTS.enterPython), IMPORTS.leavePython),
    ];
  }

  #allocator(target: Target, factors: readonly number[]): wasm.Code {
    const size = factors.map(wasm.get).reduce((product, factor) => wasm.multiply(product, factor));
    return [
      wasm.when(wasm.isBelow(size, wasm.constant(LARGE_BLOCK)), this.#pass),
      this.#passIfAllowed(target, this.#atCallSite(wasm.leadingZeros(size))),
      wasm.call(IMPORTS.allocate, wasm.get(this.#cell)),
      this.#callOriginal,
    ];
  }
}

interface Setting {
  readonly python: Interpreter;
  readonly layout: Layout;
  readonly controls: number;
  readonly cells: number;
}

/** Even a wrapper that lets every call pass has a cost, so the busiest come and go. */
export type Group = "always" | "patrolled" | "entries";

function groupOf({ shape, isPatrolled }: Target): Group {
  return shape.kind === "python" ? "entries" : isPatrolled ? "patrolled" : "always";
}

interface Replacement {
  readonly slot: number;
  readonly original: unknown;
  readonly wrapper: unknown;
  readonly group: Group;
}

const FEWEST_PARAMETERS: Record<Convention, number> = {
  none: 1,
  one: 2,
  tuple: 2,
  array: 3,
  "class and array": 4,
};

export class Wrappers {
  readonly #setting: Setting;
  readonly #imports: wasm.Import[];
  readonly #replacements: Record<Group, Replacement[]> = { always: [], patrolled: [], entries: [] };
  readonly #isInstalled: Record<Group, boolean> = {
    always: false,
    patrolled: false,
    entries: false,
  };

  constructor(python: Interpreter, layout: Layout, listener: WrapperListener) {
    const controls = python.allocate(4 * Object.keys(CONTROLS).length);
    const cells = python.allocate(CELL.size << CELL_BITS);
    this.#setting = { python, layout, controls, cells };
    this.#imports = [
      { call: listener.enterNative, parameters: 4 },
      { call: listener.leaveNative, parameters: 1, returnsNothing: true },
      { call: listener.enterPython, parameters: 0 },
      { call: listener.leavePython, parameters: 1, returnsNothing: true },
      { call: listener.allocate, parameters: 1, returnsNothing: true },
    ];
    // The loader's map from functions to slots is made at its first use, and must have the originals.
    python.c.getFunctionAddress(python.c.wasmTable.get(layout.calls.python));
  }

  setControl(index: number, value: number): void {
    this.#setting.python.setWord(this.#setting.controls, index, value);
  }

  /** A function that does not have the signature that it should is left alone. */
  add(targets: readonly Target[]): void {
    try {
      this.#wrap(targets.filter((target) => this.#hasEnoughParameters(target)));
    } catch (error) {
      if (!(error instanceof WebAssembly.LinkError || error instanceof WebAssembly.CompileError)) {
        throw error;
      }
      if (targets.length > 1) {
        this.add(targets.slice(0, targets.length >> 1));
        this.add(targets.slice(targets.length >> 1));
      }
    }
  }

  has(slot: number): boolean {
    const all = Object.values(this.#replacements).flat();
    return all.some((replacement) => replacement.slot === slot);
  }

  setInstalled(group: Group, isInstalled: boolean): void {
    if (isInstalled !== this.#isInstalled[group]) {
      this.#isInstalled[group] = isInstalled;
      this.#replacements[group].forEach((replacement) => this.#fillSlot(replacement));
    }
  }

  #fillSlot({ slot, original, wrapper, group }: Replacement): void {
    this.#setting.python.c.wasmTable.set(slot, this.#isInstalled[group] ? wrapper : original);
  }

  #originalOf({ slot }: Target): (() => unknown) | null {
    return this.#setting.python.c.wasmTable.get(slot) as (() => unknown) | null;
  }

  #hasEnoughParameters(target: Target): boolean {
    const fewest = target.shape.kind === "native" ? FEWEST_PARAMETERS[target.shape.convention] : 1;
    return (this.#originalOf(target)?.length ?? 0) >= fewest;
  }

  #wrap(targets: readonly Target[]): void {
    if (targets.length === 0) {
      return;
    }
    const originals = targets.map((target) => ({
      target,
      call: this.#originalOf(target),
      parameters: this.#originalOf(target)?.length ?? 0,
      returnsNothing: target.shape.kind === "native" && target.shape.returnsNothing,
    }));
    const definitions = originals.map((original, index) => {
      const writer = new Writer(this.#setting, FIRST_ORIGINAL + index, original.parameters);
      return { ...original, locals: 3, body: writer.body(original.target) };
    });
    const { memory } = this.#setting.python;
    const wrappers = wasm.assemble(memory, [...this.#imports, ...originals], definitions);
    originals.forEach(({ target, call }, index) => {
      const group = groupOf(target);
      const replacement = { slot: target.slot, original: call, wrapper: wrappers[index], group };
      this.#replacements[group].push(replacement);
      this.#fillSlot(replacement);
    });
  }
}
