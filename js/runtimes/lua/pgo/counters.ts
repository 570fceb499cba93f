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
  /** The offsets, sizes and constants that instrumented.c lists, by their names in C. */
  readonly #layout = new Map<string, number>();

  constructor(module: EmscriptenModule, list: number) {
    this.#module = module;
    this.#memory = new DataView(module.HEAPU8.buffer);
    for (let entry = this.#word(list); this.#word(entry) !== 0; entry += 2 * WORD) {
      this.#layout.set(readString(module, this.#word(entry)), this.#word(entry + WORD));
    }
  }

  list(address: number): Counts {
    const addresses: number[] = [];
    let record = this.#field(address, "spl_instrumented_list.newest");
    for (; record !== 0; record = this.#field(record, "spl_instrumented.older")) {
      addresses.push(record);
    }
    const nameOf = frameNamerOf(addresses.map((each) => this.#place(each)));
    const functions = addresses.map((each) => this.#function(each, nameOf));
    return {
      pgoProfile: { source: "instrumented", functions: functions.reverse() },
      uncounted: this.#field(address, "spl_instrumented_list.left_out_count"),
    };
  }

  #place(address: number): Place {
    return placeOf({
      name: readString(this.#module, this.#field(address, "spl_instrumented.name")),
      chunk: readString(this.#module, this.#field(address, "spl_instrumented.chunk")),
      definedLine: this.#field(address, "spl_instrumented.defined_line"),
      definedColumn: this.#field(address, "spl_instrumented.defined_column"),
    });
  }

  #function(address: number, nameOf: (place: Place) => string): PgoFunction {
    const field = (name: string): number => this.#field(address, `spl_instrumented.${name}`);
    const blocks = addressesFrom(
      field("blocks.all"),
      field("blocks.count"),
      this.#value("spl_block"),
    ).map((block) => this.#block(block, field("defined_line")));
    const probes = addressesFrom(field("probes"), field("probe_count"), this.#value("spl_probe"));
    const hintCount = field("hints") === 0 ? 0 : field("blocks.instructions") * HINT_WORDS;
    const words = addressesFrom(field("hints"), hintCount, WORD).map((word) => this.#word(word));
    return {
      ...this.#place(address),
      schema: readString(this.#module, address + this.#value("spl_instrumented.schema")),
      instructions: field("blocks.instructions"),
      blocks: blocks.map(({ offset, line, count }) => ({ offset, line, count })),
      ...flowOf(blocks),
      operands: probes.flatMap((probe) => this.#operand(probe)),
      calls: probes.flatMap((probe) => this.#call(probe, nameOf)),
      ...(hintCount > 0 && { hints: { version: HINTS_VERSION, words } }),
    };
  }

  #block(address: number, definedLine: number): CountedBlock {
    return {
      offset: this.#field(address, "spl_block.offset"),
      line: Math.max(
        definedLine + this.#memory.getInt32(address + this.#value("spl_block.line"), true),
        0,
      ),
      count: this.#counter(address + this.#value("spl_block.arrivals")),
      jumpsTo: this.#field(address, "spl_block.jump") - 1,
      jumps: this.#counter(address + this.#value("spl_block.jumps")),
      goesOnward: this.#field(address, "spl_block.goes_onward") !== 0,
    };
  }

  /** None if it never ran, or is a call's. */
  #operand(probe: number): OperandCounts[] {
    const operand = this.#roleOf(probe);
    const seen = OPERAND_TYPES.map(
      (type, slot) => [type, this.#countOf(probe, slot)] as const,
    ).filter(([, count]) => count > 0);
    if (operand === this.#value("PROBE_CALLEE") || seen.length === 0) {
      return [];
    }
    return [
      { offset: this.#field(probe, "spl_probe.offset"), operand, counts: Object.fromEntries(seen) },
    ];
  }

  /** None if it never ran, or is an operand's. */
  #call(probe: number, nameOf: (place: Place) => string): CallCounts[] {
    const mostTargets = this.#value("SPL_MOST_TARGETS");
    const others = this.#countOf(probe, mostTargets);
    const targets = addressesFrom(probe + this.#value("spl_probe.target_names"), mostTargets, WORD)
      .map((name) => this.#word(name))
      .filter((name) => name !== 0)
      .map((name, slot) => ({
        // Only a builtin has its name there.
        name:
          readString(this.#module, name) ||
          nameOf(this.#place(this.#word(probe + this.#value("spl_probe.targets") + slot * WORD))),
        count: this.#countOf(probe, slot),
      }));
    if (this.#roleOf(probe) !== this.#value("PROBE_CALLEE") || targets.length + others === 0) {
      return [];
    }
    return [{ offset: this.#field(probe, "spl_probe.offset"), targets, others }];
  }

  #roleOf(probe: number): number {
    return this.#memory.getUint16(probe + this.#value("spl_probe.role"), true);
  }

  #countOf(probe: number, slot: number): number {
    return this.#counter(probe + this.#value("spl_probe.counts") + slot * COUNTER);
  }

  #value(name: string): number {
    const value = this.#layout.get(name);
    if (value === undefined) {
      throw new Error(`the module's layout has no ${name}`);
    }
    return value;
  }

  #field(address: number, name: string): number {
    return this.#word(address + this.#value(name));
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
  return new CounterReader(module, list).list(list);
}
