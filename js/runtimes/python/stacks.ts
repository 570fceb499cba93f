// Reads a thread's stack: CPython's own frames, and between them the calls that we are timing.
//
// After a stall we must know which frames were there throughout. An equal address proves nothing,
// since the next call of a function gets the same one. So frames are marked. A function's frame has
// a field for a dictionary of locals, which CPython empties at each call and otherwise treats the
// same whether it is empty or None. A frame in which we find None has been there since we put it in.

import { type Interpreter, OBJECT } from "./cpython/interpreter.js";
import { type Layout, TAG_BITS } from "./cpython/layout.js";
import { type Code, type Frame, frameAt, type Functions, placeIn } from "./functions.js";

/** A call that is being timed. */
export interface OpenCall {
  /** The Python frame that made it, or 0. */
  readonly caller: number;
  /** Whether it is little more than the Python code that it runs. */
  readonly runsPython: boolean;
  describe(): Frame | undefined;
}

/** What was on the stack for all the time since it was last marked. */
export interface CertainPart {
  /** The innermost such Python frame, or 0. */
  readonly frame: number;
  /** The innermost call above that frame. */
  readonly call: OpenCall | undefined;
}

const IS_FUNCTION = 0x1;
const IS_COROUTINE = 0x80;
/** Between two marks a generator may have yielded, and its consumer have stalled. */
const IS_GENERATOR = 0x20 | 0x200;
/** Each step of an asyncio task has a new call of this. */
const RESUMES_ONCE = "Handle._run";
/** Only ends the walk of a stack that a crash has left in pieces. */
const MOST_FRAMES = 1 << 20;
/** The core keeps 512 frames at each end of a stack, and up to half of CPython's do not show. */
const FRAMES_READ_PER_END = 1100;

export interface StackQueries {
  /** Whether `unmarkTop` is called at each yield of this code. */
  isHooked(code: number): boolean;
  /** Whether any session has a callspec, which may keep frames from the middle of a stack. */
  hasCallspec(): boolean;
}

export class Stacks<Call extends OpenCall> {
  /** The current thread's, outermost first. */
  calls: Call[] = [];
  /** The current thread's innermost Python frame, or 0. */
  top = 0;
  readonly #python: Interpreter;
  readonly #layout: Layout;
  readonly #functions: Functions;
  readonly #queries: StackQueries;
  readonly #threadIndex: number;
  readonly #codeType: number;
  readonly #none: number;
  /** With JSPI each suspended stack has a thread state of its own. */
  readonly #suspendedCalls = new Map<number, Call[]>();
  #thread = 0;
  /** The frame of a module or a class has real locals, so the innermost is remembered instead. */
  #markedScope = 0;
  #markedScopeCode = 0;

  constructor(python: Interpreter, layout: Layout, functions: Functions, queries: StackQueries) {
    this.#queries = queries;
    this.#python = python;
    this.#layout = layout;
    this.#functions = functions;
    this.#threadIndex = layout.currentThread >>> 2;
    this.#codeType = python.c._PyCode_Type;
    this.#none = python.c.__Py_NoneStruct;
  }

  get lastCall(): Call | undefined {
    return this.calls.length === 0 ? undefined : this.calls[this.calls.length - 1];
  }

  /** The call that is running its own code, if any is. */
  get topCall(): Call | undefined {
    const call = this.lastCall;
    return call?.caller === this.top ? call : undefined;
  }

  /**
   * Brings `calls` and `top` up to date, and returns whether the thread is the same. While C code has
   * let go of the GIL, it stays.
   */
  refresh(): boolean {
    const { words } = this.#python;
    const thread = words[this.#threadIndex] ?? 0;
    const isSame = thread === this.#thread || thread === 0;
    if (!isSame) {
      this.#switchTo(thread);
    }
    this.top = words[(this.#thread >>> 2) + this.#layout.thread.frame] ?? 0;
    return isSame;
  }

  /** Where the frame is, as an address. */
  instruction(frame = this.top): number {
    return this.#python.word(frame, this.#layout.frame.instruction);
  }

  callerOf(frame: number): number {
    return this.#python.word(frame, this.#layout.frame.previous);
  }

  /** 0 for the frame that CPython puts wherever C calls Python, and for no frame. */
  codeOf(frame: number): number {
    const code = (this.#python.word(frame) & ~TAG_BITS) >>> 0;
    return this.#python.typeOf(code) === this.#codeType ? code : 0;
  }

  /** Undefined for a frame that a profile leaves out. */
  shownCodeOf(frame: number): Code | undefined {
    const object = this.codeOf(frame);
    const code = object === 0 ? undefined : this.#functions.python(object, frame);
    return code?.description === 0 ? undefined : code;
  }

  /** A frame beneath a marked function is marked already, so this is quick at any depth. */
  mark(): void {
    const { words } = this.#python;
    const { locals, previous } = this.#layout.frame;
    let hasMetScope = false;
    for (let frame = this.top; frame !== 0; frame = words[(frame >>> 2) + previous] ?? 0) {
      const flags = this.#flagsOf(frame, words);
      if (flags === IS_GENERATOR) {
        continue; // it has no code
      }
      if (!(flags & IS_FUNCTION)) {
        if (!hasMetScope) {
          hasMetScope = true;
          this.#markedScope = frame;
          this.#markedScopeCode = this.codeOf(frame);
        }
      } else if (words[(frame >>> 2) + locals] === 0) {
        words[(frame >>> 2) + locals] = this.#none;
      } else if (!(flags & (IS_COROUTINE | IS_GENERATOR))) {
        return;
      }
    }
  }

  /** It is about to be left, and may be resumed. */
  unmarkTop(): void {
    if (this.#flagsOf(this.top, this.#python.words) & IS_FUNCTION && this.#hasMark(this.top)) {
      this.#python.setWord(this.top, this.#layout.frame.locals, 0);
    }
  }

  certainPart(): CertainPart {
    const call = this.lastCall;
    // A coroutine keeps its mark while it is suspended, so what resumed it must vouch for it.
    let coroutine = 0;
    let frame = this.top;
    for (; frame !== 0 && frame !== call?.caller; frame = this.callerOf(frame)) {
      const flags = this.#flagsOf(frame, this.#python.words);
      if (
        flags & IS_FUNCTION &&
        this.#hasMark(frame) &&
        this.#queries.isHooked(this.codeOf(frame))
      ) {
        break;
      }
      if (flags & IS_GENERATOR) {
        coroutine = this.#mayResumeAgain(frame) ? 0 : coroutine;
        continue;
      }
      const isMarked =
        flags & IS_FUNCTION
          ? this.#hasMark(frame)
          : frame === this.#markedScope && this.codeOf(frame) === this.#markedScopeCode;
      if (!isMarked) {
        coroutine = 0;
      } else if (flags & IS_COROUTINE) {
        coroutine ||= frame;
      } else {
        break;
      }
    }
    return coroutine !== 0
      ? { frame: coroutine, call: undefined }
      : { frame, call: frame === call?.caller ? call : undefined };
  }

  /**
   * Innermost first, from the calls that `innermost` has made. That frame may be given as it was
   * `earlier`. A deep stack may lack its middle.
   */
  read(innermost = this.top, earlier?: Frame): Frame[] {
    const count = this.#climb(innermost, MOST_FRAMES, 0).steps;
    const isWhole = count <= 2 * FRAMES_READ_PER_END || this.#queries.hasCallspec();
    const outerEnd = isWhole ? 0 : count - FRAMES_READ_PER_END;
    const frames: Frame[] = [];
    let next = this.calls.length - 1;
    for (let frame = innermost, depth = 0; depth < MOST_FRAMES; depth++) {
      if (depth >= FRAMES_READ_PER_END && depth < outerEnd) {
        const skip = this.#climb(frame, outerEnd - depth, this.calls[next]?.caller ?? 0);
        frame = skip.frame;
        depth += skip.steps;
      }
      for (; next >= 0 && this.calls[next]?.caller === frame; next--) {
        const described = this.calls[next]?.describe();
        if (described !== undefined) {
          frames.push(described);
        }
      }
      if (frame === 0) {
        break;
      }
      const code = this.shownCodeOf(frame);
      if (depth === 0 && earlier !== undefined) {
        frames.push(earlier);
      } else if (code !== undefined) {
        frames.push(frameAt(code, placeIn(code, this.instruction(frame))));
      }
      frame = this.callerOf(frame);
    }
    return frames;
  }

  /** Goes from caller to caller, as far as the frame `goal`. */
  #climb(from: number, mostSteps: number, goal: number): { frame: number; steps: number } {
    const { words } = this.#python;
    const { previous } = this.#layout.frame;
    let frame = from;
    let steps = 0;
    for (; frame !== goal && steps < mostSteps; steps++) {
      frame = words[(frame >>> 2) + previous] ?? 0;
    }
    return { frame, steps };
  }

  #hasMark(frame: number): boolean {
    return this.#python.word(frame, this.#layout.frame.locals) === this.#none;
  }

  /** Whether this is where C has resumed a coroutine, and for a caller that is not an event loop's. */
  #mayResumeAgain(frame: number): boolean {
    const caller = this.codeOf(this.callerOf(frame));
    return (
      this.codeOf(frame) === 0 &&
      caller !== 0 &&
      this.#python.text(this.#python.word(caller, this.#layout.code.name)) !== RESUMES_ONCE
    );
  }

  #switchTo(thread: number): void {
    if (this.calls.length > 0) {
      this.#suspendedCalls.set(this.#thread, this.calls);
    }
    this.calls = this.#suspendedCalls.get(thread) ?? [];
    this.#suspendedCalls.delete(thread);
    this.#thread = thread;
  }

  /** A frame with no code cannot be marked, and so counts as a generator's. */
  #flagsOf(frame: number, words: Uint32Array): number {
    const code = (words[frame >>> 2] ?? 0) >>> 2;
    const hasCode = words[code + OBJECT.type] === this.#codeType;
    return hasCode ? (words[code + this.#layout.code.flags] ?? 0) : IS_GENERATOR;
  }
}
