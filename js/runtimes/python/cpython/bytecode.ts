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
  "none" | "begins" | "extends" | "skips" | "delegates" | "loops" | "callsC" | "exits" | "hides";

const EFFECTS: readonly (readonly [RegExp, Effect])[] = [
  [/RESUME/, "begins"],
  [/EXTENDED_ARG/, "extends"],
  [/JUMP_BACKWARD(?!_NO_INTERRUPT)/, "loops"],
  [/JUMP_FORWARD|POP_JUMP|FOR_ITER/, "skips"],
  [/^SEND/, "delegates"],
  [/^CALL_(BUILTIN|METHOD_DESCRIPTOR|(KW_)?NON_PY)/, "callsC"],
  [/RETURN_(VALUE|CONST)|YIELD_VALUE/, "exits"],
  // A debugger's hooks take the place of any opcode, whose size is then unknown.
  [/INSTRUMENTED_(LINE|INSTRUCTION)/, "hides"],
];

/** Roughly, on the machine of docs/measurements.md. The first that matches counts. */
const COSTS_NS: readonly (readonly [RegExp, number])[] = [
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
const RAISING_NS = 800;

interface Opcode {
  readonly units: number;
  readonly effect: Effect;
  readonly ns: number;
}

const UNKNOWN: Opcode = { units: 1, effect: "hides", ns: 0 };

function readOpcodes(python: Interpreter): Opcode[] {
  const opcodes = new Array<Opcode>(OPCODES).fill(UNKNOWN);
  for (const line of (python.run(LIST_OPCODES, {}) as string).split("\n")) {
    const [number, name = "", units] = line.split(" ");
    opcodes[Number(number)] = {
      units: Number(units),
      effect: EFFECTS.find(([pattern]) => pattern.test(name))?.[1] ?? "none",
      ns: COSTS_NS.find(([pattern]) => pattern.test(name))?.[1] ?? USUAL_COST_NS,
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

  /** The estimated time of what ran after the instruction at `from`, with that at `goal`. */
  estimateNs(bytecode: Bytecode, from: number, goal: number): number {
    return this.#follow(bytecode, from, goal, Infinity);
  }

  /** Where it was after `ns` of that time. */
  placeAfter(bytecode: Bytecode, from: number, goal: number, ns: number): number {
    this.#follow(bytecode, from, goal, ns);
    return this.#reached;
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
  #follow(bytecode: Bytecode, from: number, goal: number, mostNs: number): number {
    const first = this.#opcodeAt(bytecode, from);
    const hasLooped = first.effect === "loops";
    const last = Math.min(goal, bytecode.units - 1);
    let place = hasLooped ? from + first.units - this.#argumentAt(bytecode, from) : from;
    let certainFrom = hasLooped ? place : from + 1;
    let ns = 0;
    this.#reached = goal === UNKNOWN_EXIT ? from : goal;
    while (place >= 0 && place <= last && ns <= mostNs) {
      const opcode = this.#opcodeAt(bytecode, place);
      if (opcode.effect === "hides") {
        break;
      }
      if (place >= certainFrom) {
        // Such a call ticks unless it raises.
        ns += opcode.effect === "callsC" && place !== goal ? RAISING_NS : opcode.ns;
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
    return ns;
  }
}
