// What a function did between two places in its bytecode. Nothing tells which way its branches went,
// so only the instructions that are on every way count.

import { assume, type Interpreter } from "./interpreter.js";

/** A function's bytecode. Places in it are indexes of units, each an opcode and its argument. */
export interface Bytecode {
  readonly start: number;
  readonly units: number;
}

/** Whether a frame has just begun to run, and so has done no work yet. */
export type Arrival = "none" | "entered" | "resumed";

/** Instructions weigh their usual time in ns, or their odds of working on a large object. */
export type Scale = "time" | "bulk";

/** The goal of a frame that has been left, if it is not known where. */
const UNKNOWN_EXIT = Infinity;

const UNIT_BYTES = 2;
const OPCODES = 256;

/** Each opcode's number, name and size, which is that of the one that it specializes or stands in for. */
const LIST_OPCODES = `
import opcode
general = {name: of for of, names in opcode._specializations.items() for name in names}
def size(name):
    return 1 + opcode._inline_cache_entries.get(general.get(name, name.removeprefix("INSTRUMENTED_")), 0)
numbers = {**opcode.opmap, **opcode._specialized_opmap}
"\\n".join(f"{number} {name} {size(name)}" for name, number in numbers.items())
`;

type Effect =
  | "none"
  | "begins"
  | "extends"
  | "skips"
  | "delegates"
  | "loops"
  | "callsC"
  | "drops"
  | "exits"
  | "hides";

type ByName<Value> = readonly (readonly [RegExp, Value])[];

const EFFECTS: ByName<Effect> = [
  [/RESUME/, "begins"],
  [/EXTENDED_ARG/, "extends"],
  [/JUMP_BACKWARD(?!_NO_INTERRUPT)/, "loops"],
  [/JUMP_FORWARD|POP_JUMP|FOR_ITER/, "skips"],
  [/^SEND/, "delegates"],
  [/^CALL_(BUILTIN|METHOD_DESCRIPTOR|(KW_)?NON_PY)/, "callsC"],
  [/^POP_TOP|^STORE_FAST/, "drops"],
  [/RETURN_(VALUE|CONST)|YIELD_VALUE/, "exits"],
  // A debugger's hooks take the place of any opcode, whose size is then unknown.
  [/INSTRUMENTED_(LINE|INSTRUCTION)/, "hides"],
];

/** Roughly, on the machine of docs/measurements.md. */
const COSTS_NS: ByName<number> = [
  [/SLICE$|LIST_EXTEND|_UPDATE|_MERGE|FORMAT|BUILD_STRING|RAISE|IMPORT/, 80],
  [/^CALL_(LEN|ISINSTANCE|TYPE_1|LIST_APPEND|PY_EXACT_ARGS|BOUND_METHOD_EXACT_ARGS)$/, 20],
  [/CALL/, 60],
  [
    /^(BINARY_OP|BINARY_SUBSCR|COMPARE_OP|CONTAINS_OP|FOR_ITER|(LOAD|STORE)_(ATTR|SUBSCR|NAME))$/,
    40,
  ],
  [/BUILD_|MAKE_|GET_ITER|_DICT$|_SET$|RETURN_GENERATOR/, 25],
  [
    /_FAST|_CONST|SMALL_INT|^POP_|PUSH_NULL|JUMP|COPY$|SWAP|NOP|NOT_TAKEN|TO_BOOL_|IS_OP|EXTENDED/,
    3,
  ],
];
const USUAL_COST_NS = 8;
/** To make an exception, raise it and handle it. */
const RAISING = { time: 800, bulk: 40 };

/** How likely each is to be what made a step long. A long call of C is usually timed instead. */
const BULK_ODDS: ByName<number> = [
  [/SLICE$|LIST_EXTEND|_UPDATE|_MERGE|UNPACK_EX|BUILD_STRING|ADD_UNICODE/, 40],
  [/^(BINARY|COMPARE|CONTAINS)_OP$|^(BINARY|STORE|DELETE)_SUBSCR$|FORMAT|RAISE/, 10],
  [/^FOR_ITER$|^CALL_(BUILTIN|METHOD_DESCRIPTOR|(KW_)?NON_PY|FUNCTION_EX)/, 1],
];

interface Opcode {
  readonly units: number;
  readonly effect: Effect;
  readonly weights: Readonly<Record<Scale, number>>;
}

const UNKNOWN: Opcode = { units: 1, effect: "hides", weights: { time: 0, bulk: 0 } };

/** The first that matches counts. */
function lookUp<Value>(table: ByName<Value>, name: string): Value | undefined {
  return table.find(([pattern]) => pattern.test(name))?.[1];
}

function readOpcodes(python: Interpreter): Opcode[] {
  const opcodes = new Array<Opcode>(OPCODES).fill(UNKNOWN);
  for (const line of (python.run(LIST_OPCODES, {}) as string).split("\n")) {
    const [number, name = "", units] = line.split(" ");
    opcodes[Number(number)] = {
      units: Number(units),
      effect: lookUp(EFFECTS, name) ?? "none",
      weights: {
        time: lookUp(COSTS_NS, name) ?? USUAL_COST_NS,
        bulk: lookUp(BULK_ODDS, name) ?? 0,
      },
    };
  }
  const isKnown = EFFECTS.every(([, effect]) => opcodes.some((each) => each.effect === effect));
  assume(isKnown, "its bytecode is of an unknown kind");
  return opcodes;
}

/** It only reads memory, so a function that has just been freed does no harm. */
export class BytecodeReader {
  readonly #python: Interpreter;
  readonly #opcodes: readonly Opcode[];
  /** The last instruction that `#follow` has counted. */
  #reached = 0;

  constructor(python: Interpreter) {
    this.#python = python;
    this.#opcodes = readOpcodes(python);
  }

  /** For a frame that is at `place`, given the arrival of the frame that it has called. */
  arrivalAt(bytecode: Bytecode, place: number, ofCallee: Arrival): Arrival {
    const { effect } = this.#opcodeAt(bytecode, place);
    if (effect === "begins") {
      return this.#argumentAt(bytecode, place) === 0 ? "entered" : "resumed";
    }
    return effect === "delegates" && ofCallee === "resumed" ? "resumed" : "none";
  }

  /** The goal of a frame that has been left, whose memory now says `place`, unless that is reused. */
  exitAt(bytecode: Bytecode, place: number): number {
    const isExit = (at: number): boolean =>
      at >= 0 && at < bytecode.units && this.#opcodeAt(bytecode, at).effect === "exits";
    // A generator moves past its yield.
    return isExit(place) ? place : isExit(place - 1) ? place - 1 : UNKNOWN_EXIT;
  }

  /** The weight of what ran after the instruction at `from`, with that at `goal`. */
  weigh(bytecode: Bytecode, from: number, goal: number, scale: Scale): number {
    return this.#follow(bytecode, from, goal, scale, Infinity);
  }

  /** Where it was after this much of that weight. */
  placeAfter(bytecode: Bytecode, from: number, goal: number, scale: Scale, weight: number): number {
    this.#follow(bytecode, from, goal, scale, weight);
    return this.#reached;
  }

  /** The bulk of the instruction that made the result of a frame, if that was its last. */
  bulkOfResult(bytecode: Bytecode, from: number, exit: number): number {
    const place = this.placeAfter(bytecode, from, exit, "bulk", Infinity);
    const { units, weights } = this.#opcodeAt(bytecode, place);
    return this.#opcodeAt(bytecode, place + units).effect === "exits" ? weights.bulk : 0;
  }

  /** Whether the result of the call at `place` is freed at once, or takes the place of the last. */
  dropsResult(bytecode: Bytecode, place: number): boolean {
    return (
      this.#opcodeAt(bytecode, place + this.#opcodeAt(bytecode, place).units).effect === "drops"
    );
  }

  #opcodeAt({ start }: Bytecode, place: number): Opcode {
    return this.#opcodes[this.#python.bytes[start + UNIT_BYTES * place] ?? 0] ?? UNKNOWN;
  }

  /** That of a jump says how far it goes, from the next instruction. */
  #argumentAt(bytecode: Bytecode, place: number): number {
    const own = this.#python.bytes[bytecode.start + UNIT_BYTES * place + 1] ?? 0;
    const isExtended = place > 0 && this.#opcodeAt(bytecode, place - 1).effect === "extends";
    return isExtended ? own + OPCODES * this.#argumentAt(bytecode, place - 1) : own;
  }

  /** A jump back is a tick, so there is none but at either end. */
  #follow(bytecode: Bytecode, from: number, goal: number, scale: Scale, most: number): number {
    const first = this.#opcodeAt(bytecode, from);
    const hasLooped = first.effect === "loops";
    const last = Math.min(goal, bytecode.units - 1);
    let place = hasLooped ? from + first.units - this.#argumentAt(bytecode, from) : from;
    let certainFrom = hasLooped ? place : from + 1;
    let weight = 0;
    this.#reached = goal === UNKNOWN_EXIT ? from : goal;
    while (place >= 0 && place <= last && weight <= most) {
      const opcode = this.#opcodeAt(bytecode, place);
      if (opcode.effect === "hides") {
        break;
      }
      if (place >= certainFrom && opcode.weights[scale] > 0) {
        // Such a call ticks unless it raises.
        weight +=
          opcode.effect === "callsC" && place !== goal ? RAISING[scale] : opcode.weights[scale];
        this.#reached = place;
      }
      if (opcode.effect === "exits" && goal === UNKNOWN_EXIT) {
        break;
      }
      const next = place + opcode.units;
      const mayJump = opcode.effect === "skips" || opcode.effect === "delegates";
      const target = mayJump ? next + this.#argumentAt(bytecode, place) : 0;
      certainFrom = target <= last ? Math.max(certainFrom, target) : certainFrom;
      place = next;
    }
    return weight;
  }
}
