// Tells the core what kind of work each span of time was, and whose.
//
// A span runs from one hook that reads the clock to the next. Most are a few microseconds of
// bytecode, which is metered, or the whole of a call that is timed. But nothing makes CPython's own
// loops tick, so a span of bytecode can turn out to be a stall: far longer than its ticks explain.
// Whatever runs at its end may be innocent. So a stall is made timed work after the fact, and goes to
// [unplaced] under the frames that were there throughout.

import type { Clock, HookCalls } from "./core.js";
import type { Frame, Functions } from "./functions.js";
import type { OpenCall, Stacks } from "./stacks.js";

export class Spans {
  readonly #core: HookCalls;
  readonly #clock: Clock;
  readonly #stacks: Stacks<OpenCall>;
  readonly #functions: Functions;
  /** Gives the stack for the core, if that is not the current one. */
  #readStack: (() => readonly Frame[]) | undefined;
  #isTimed = true;
  /** The innermost frame at the start of the span. */
  #firstTop = 0;

  constructor(core: HookCalls, clock: Clock, stacks: Stacks<OpenCall>, functions: Functions) {
    this.#core = core;
    this.#clock = clock;
    this.#stacks = stacks;
    this.#functions = functions;
  }

  /** Whether the span began as timed work. */
  get isTimed(): boolean {
    return this.#isTimed;
  }

  begin(isTimed: boolean): void {
    if (isTimed) {
      this.#core._spp_begin_timed(this.#clock.latest);
    } else if (this.#isTimed) {
      this.#core._spp_end_timed(this.#clock.latest);
    }
    this.#isTimed = isTimed;
    this.#firstTop = this.#stacks.top;
    this.#stacks.mark();
  }

  /** Charges the span to the current stack, or to another. */
  endTimed(start: number, end: number, readStack?: () => readonly Frame[]): void {
    if (!this.#isTimed) {
      this.#core._spp_begin_timed(start);
    }
    this.#readStack = readStack;
    this.#core._spp_end_timed(end);
    this.#readStack = undefined;
    this.#isTimed = false;
  }

  /**
   * Ends a span of bytecode. If it has one tick, its last, no function was entered unseen. Returns
   * the code of the function that it has stalled in or under, or 0.
   */
  endMetered(start: number, end: number, ticks: number): number {
    if (!this.#core._spp_end_unless_stall(start, end, ticks)) {
      return this.#endStall(start, end, ticks);
    }
    if (this.#isTimed) {
      this.#core._spp_end_timed(start);
      this.#isTimed = false;
    }
    return 0;
  }

  /** Takes the sample that is owed for bytecode. */
  sample(readStack?: () => readonly Frame[]): void {
    this.#readStack = readStack;
    this.#core._spp_sample(this.#clock.latest);
    this.#readStack = undefined;
  }

  /** Hands the core the stack that it is charging. `held` stands in for the current one. */
  walk(held?: readonly Frame[]): void {
    if (this.#readStack === undefined) {
      this.#stacks.refresh();
    }
    const frames = this.#readStack?.() ?? held ?? this.#stacks.read();
    for (const { address, line, isBracketed } of frames) {
      if (isBracketed) {
        this.#core._spp_add_bracketed(address);
      } else {
        this.#core._spp_add_function(address, line);
      }
    }
  }

  #endStall(start: number, end: number, ticks: number): number {
    const stacks = this.#stacks;
    const { frame, call } = stacks.certainPart();
    const isPlaced =
      call === undefined
        ? ticks === 1 && frame !== 0 && frame === stacks.top && frame === this.#firstTop
        : this.#isTimed && !call.runsPython;
    const code = stacks.codeOf(frame);
    // With no frame to be sure of, timed work was the host's.
    if (isPlaced || (frame === 0 && this.#isTimed)) {
      this.#core._spp_note_stall(start, end, ticks, code, true);
      this.endTimed(start, end, () => stacks.read(frame));
    } else {
      this.#core._spp_note_stall(start, end, ticks, code, false);
      this.endTimed(start, end, () => [
        this.#functions.bracketed("[unplaced]"),
        ...stacks.read(frame),
      ]);
    }
    return call === undefined ? code : 0;
  }
}
