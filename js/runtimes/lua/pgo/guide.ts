import type { EmscriptenModule } from "../../../record/module/emscripten.js";
import { readString } from "../../../record/module/memory.js";
import { ADVICE_WORDS, advise, Temperature, temperatureOf } from "./advice.js";
import { FunctionIndex } from "./matching.js";
import { frameNamerOf, type PgoFunction, type PgoProfile } from "./profile.js";

/** As in src/runtimes/lua/jit/pgo/guide.c. */
enum Question {
  WhetherHot,
  ForAdvice,
  TellOfNoMemory,
}

/** The texts are addresses. */
type Subject = [
  schema: number,
  name: number,
  chunk: number,
  definedLine: number,
  definedColumn: number,
  instructions: number,
];

export interface GuidedModule extends EmscriptenModule {
  _spl_jiterp_use_profile(): void;
  samplepointAskProfile?: (question: Question, advice: number, ...subject: Subject) => number;
}

/**
 * What became of one function's data:
 * - `used`
 * - `stale`: the function has been edited since
 * - `mismatched`: the data does not fit the bytecode that it claims to be for
 * - `no memory`: there was none to hold it
 */
export interface PgoFunctionStatus {
  readonly name: string;
  readonly state: "used" | "stale" | "mismatched" | "no memory";
}

/** Answers the jiterpreter's questions from a PGO profile. */
export class Guide {
  readonly #module: GuidedModule;
  readonly #index: FunctionIndex;
  readonly #isExact: boolean;
  readonly #states = new Map<PgoFunction, PgoFunctionStatus["state"]>();

  /** Must come before any Lua is loaded. */
  constructor(module: GuidedModule, pgoProfile: PgoProfile) {
    this.#module = module;
    this.#index = new FunctionIndex(pgoProfile.functions);
    this.#isExact = pgoProfile.source === "instrumented";
    module.samplepointAskProfile = (question, advice, ...subject) => {
      try {
        return this.#answer(question, subject, advice);
      } catch {
        return Temperature.Unknown; // The stack is full, and no exception may unwind through Lua.
      }
    };
    module._spl_jiterp_use_profile();
  }

  /** Only of functions that have been called. */
  status(): PgoFunctionStatus[] {
    const nameOf = frameNamerOf([...this.#states.keys()]);
    return Array.from(this.#states, ([pgoFunction, state]) => ({
      name: nameOf(pgoFunction),
      state,
    }));
  }

  #answer(question: Question, subject: Subject, advice: number): Temperature {
    const pgoFunction = this.#lookUp(...subject);
    if (pgoFunction === undefined) {
      return Temperature.Unknown;
    }
    this.#states.set(pgoFunction, question === Question.TellOfNoMemory ? "no memory" : "used");
    if (question === Question.ForAdvice) {
      const size = pgoFunction.instructions * ADVICE_WORDS;
      advise(new Uint32Array(this.#module.HEAPU8.buffer, advice, size), pgoFunction, this.#isExact);
    }
    return temperatureOf(pgoFunction);
  }

  #lookUp(
    ...[schema, name, chunk, definedLine, definedColumn, instructions]: Subject
  ): PgoFunction | undefined {
    const identity = {
      schema: readString(this.#module, schema),
      name: readString(this.#module, name),
      chunk: readString(this.#module, chunk),
      definedLine,
      definedColumn,
    };
    const found = this.#index.find(identity);
    if (found?.instructions === instructions) {
      return found;
    }
    const unfit = found ?? this.#index.outdatedBy(identity);
    if (unfit !== undefined && !this.#states.has(unfit)) {
      this.#states.set(unfit, found === undefined ? "stale" : "mismatched");
    }
    return undefined;
  }
}
