/** Reads the structures of src/runtimes/lua/jit/pgo with no call into the module, which may have crashed. */
import type { EmscriptenModule } from "../../../record/module/emscripten.js";
import { readString } from "../../../record/module/memory.js";
import { HINT_WORDS, HINTS_VERSION } from "./hints.js";
import {
  type CallCounts,
  type Edge,
  frameNamerOf,
  type PgoFunction,
  OPERAND_TYPES,
  type OperandCounts,
  type PgoProfile,
  type Place,
  placeOf,
} from "./profile.js";

const WORD = 4;
const COUNTER = 8;

const List = { newest: 0, unwatchedCount: 4 };
const Watched = {
  older: 0,
  name: 4,
  chunk: 8,
  definedLine: 12,
  definedColumn: 16,
  instructions: 20,
  blockCount: 24,
  blocks: 28,
  probeCount: 36,
  probes: 40,
  hints: 44,
  schema: 48,
};
const Block = { offset: 0, jump: 4, goesOnward: 8, line: 12, arrivals: 16, jumps: 24, size: 32 };
const Probe = { offset: 0, role: 4, counts: 8, targetNames: 120, targets: 136, size: 152 };

const ROLE_OF_CALLEE = 2;
const MOST_TARGETS = 4;

export interface Counts {
  readonly pgoProfile: PgoProfile;
  /** How many functions there was no memory to count. */
  readonly uncounted: number;
}

interface CountedBlock {
  readonly offset: number;
  readonly line: number;
  readonly count: number;
  /** An index, or -1. */
  readonly jumpsTo: number;
  readonly jumps: number;
  readonly goesOnward: boolean;
}

function addressesFrom(first: number, count: number, size: number): number[] {
  return Array.from({ length: count }, (_, index) => first + index * size);
}

/** What arrives at a block and has not jumped there has come from above, or for the first by a call. */
function flowOf(blocks: readonly CountedBlock[]): { entries: number; edges: Edge[] } {
  const fromAbove = blocks.map(({ count }) => count);
  for (const { jumpsTo, jumps } of blocks.filter((block) => block.jumpsTo >= 0)) {
    // A script that is cut short may have jumped and not yet arrived.
    fromAbove[jumpsTo] = Math.max((fromAbove[jumpsTo] ?? 0) - jumps, 0);
  }
  const edges = blocks.flatMap(({ jumpsTo, jumps, goesOnward }, from) => [
    ...(jumpsTo >= 0 ? [{ from, to: jumpsTo, count: jumps }] : []),
    ...(goesOnward ? [{ from, to: from + 1, count: fromAbove[from + 1] ?? 0 }] : []),
  ]);
  return { entries: fromAbove[0] ?? 0, edges };
}

class CounterReader {
  readonly #module: EmscriptenModule;
  readonly #memory: DataView;

  constructor(module: EmscriptenModule) {
    this.#module = module;
    this.#memory = new DataView(module.HEAPU8.buffer);
  }

  list(address: number): Counts {
    const addresses: number[] = [];
    let watched = this.#word(address + List.newest);
    for (; watched !== 0; watched = this.#word(watched + Watched.older)) {
      addresses.push(watched);
    }
    const nameOf = frameNamerOf(addresses.map((each) => this.#place(each)));
    const functions = addresses.map((each) => this.#function(each, nameOf));
    return {
      pgoProfile: { source: "instrumented", functions: functions.reverse() },
      uncounted: this.#word(address + List.unwatchedCount),
    };
  }

  #place(address: number): Place {
    return placeOf({
      name: readString(this.#module, this.#word(address + Watched.name)),
      chunk: readString(this.#module, this.#word(address + Watched.chunk)),
      definedLine: this.#word(address + Watched.definedLine),
      definedColumn: this.#word(address + Watched.definedColumn),
    });
  }

  #function(address: number, nameOf: (place: Place) => string): PgoFunction {
    const field = (name: keyof typeof Watched): number => this.#word(address + Watched[name]);
    const blocks = addressesFrom(field("blocks"), field("blockCount"), Block.size).map((block) =>
      this.#block(block, field("definedLine")),
    );
    const probes = addressesFrom(field("probes"), field("probeCount"), Probe.size);
    const hintCount = field("hints") === 0 ? 0 : field("instructions") * HINT_WORDS;
    const words = addressesFrom(field("hints"), hintCount, WORD).map((word) => this.#word(word));
    return {
      ...this.#place(address),
      schema: readString(this.#module, address + Watched.schema),
      instructions: field("instructions"),
      blocks: blocks.map(({ offset, line, count }) => ({ offset, line, count })),
      ...flowOf(blocks),
      operands: probes.flatMap((probe) => this.#operand(probe)),
      calls: probes.flatMap((probe) => this.#call(probe, nameOf)),
      ...(hintCount > 0 && { hints: { version: HINTS_VERSION, words } }),
    };
  }

  #block(address: number, definedLine: number): CountedBlock {
    return {
      offset: this.#word(address + Block.offset),
      line: Math.max(definedLine + this.#memory.getInt32(address + Block.line, true), 0),
      count: this.#counter(address + Block.arrivals),
      jumpsTo: this.#word(address + Block.jump) - 1,
      jumps: this.#counter(address + Block.jumps),
      goesOnward: this.#word(address + Block.goesOnward) !== 0,
    };
  }

  /** None if it never ran, or is a call's. */
  #operand(probe: number): OperandCounts[] {
    const operand = this.#roleOf(probe);
    const seen = OPERAND_TYPES.map(
      (type, slot) => [type, this.#countOf(probe, slot)] as const,
    ).filter(([, count]) => count > 0);
    if (operand === ROLE_OF_CALLEE || seen.length === 0) {
      return [];
    }
    return [
      { offset: this.#word(probe + Probe.offset), operand, counts: Object.fromEntries(seen) },
    ];
  }

  /** None if it never ran, or is an operand's. */
  #call(probe: number, nameOf: (place: Place) => string): CallCounts[] {
    const others = this.#countOf(probe, MOST_TARGETS);
    const targets = addressesFrom(probe + Probe.targetNames, MOST_TARGETS, WORD)
      .map((name) => this.#word(name))
      .filter((name) => name !== 0)
      .map((name, slot) => ({
        // Only a builtin has its name there.
        name:
          readString(this.#module, name) ||
          nameOf(this.#place(this.#word(probe + Probe.targets + slot * WORD))),
        count: this.#countOf(probe, slot),
      }));
    if (this.#roleOf(probe) !== ROLE_OF_CALLEE || targets.length + others === 0) {
      return [];
    }
    return [{ offset: this.#word(probe + Probe.offset), targets, others }];
  }

  #roleOf(probe: number): number {
    return this.#memory.getUint16(probe + Probe.role, true);
  }

  #countOf(probe: number, slot: number): number {
    return this.#counter(probe + Probe.counts + slot * COUNTER);
  }

  #word(address: number): number {
    return this.#memory.getUint32(address, true);
  }

  #counter(address: number): number {
    return Number(this.#memory.getBigUint64(address, true));
  }
}

/** `list` is what `startInstrumenting` returned. */
export function readCounts(module: EmscriptenModule, list: number): Counts {
  return new CounterReader(module).list(list);
}
