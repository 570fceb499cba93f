import type { Lifeline } from "../../record/module/lifeline.js";

/** A string up to this size is copied in less time than it takes to read the clock twice. */
const SHORT_STRING = 256;
/** So are this many arguments. */
export const FEW_VALUES = 8;

/** What src/hosts/emscripten/marshal.c exports, in the perf builds. */
export interface MarshalModule {
  readonly _sp_js_marshal_begin?: () => number;
  readonly _sp_js_marshal_end?: () => void;
}

/** Shows the copying of values across the border as `[marshal]`. */
export class Marshal {
  readonly #module: MarshalModule;
  readonly #lifeline: Lifeline;

  constructor(module: MarshalModule, lifeline: Lifeline) {
    this.#module = module;
    this.#lifeline = lifeline;
  }

  /** Another `begin` can say whom the value is for. */
  time<Result>(copy: () => Result, begin = this.#module._sp_js_marshal_begin): Result {
    if (begin === undefined || this.#lifeline.enter(begin) === 0) {
      return copy();
    }
    try {
      return copy();
    } finally {
      if (!this.#lifeline.isDead) {
        this.#lifeline.enter(() => this.#module._sp_js_marshal_end?.());
      }
    }
  }

  timeString<Result>(size: number, copy: () => Result): Result {
    return size > SHORT_STRING ? this.time(copy) : copy();
  }
}
