/** What a PGO profile holds. docs/formats.md describes the file. */
import { type Definition, namerOf, scriptFrameName } from "../../../base/frame-names.js";

/** In the order of the bits in src/runtimes/lua/jit/base/types.h. */
export const OPERAND_TYPES = [
  "nil",
  "false",
  "true",
  "integer",
  "float",
  "short string",
  "long string",
  "table",
  "Lua function",
  "builtin",
  "C closure",
  "userdata",
  "thread",
  "light userdata",
] as const;

export type OperandType = (typeof OPERAND_TYPES)[number];

/** The best first. Only `instrumented` counts are exact, and those from `samples` follow time. */
export const PGO_SOURCES = ["instrumented", "branch records", "samples"] as const;

export type PgoSource = (typeof PGO_SOURCES)[number];

/** It runs up to the next block, or to the function's end. */
export interface Block {
  readonly offset: number;
  readonly line: number;
  readonly count: number;
}

/** Its ends are indexes of blocks. A test whose two ways meet at once has two equal edges. */
export interface Edge {
  readonly from: number;
  readonly to: number;
  readonly count: number;
}

export interface OperandCounts {
  readonly offset: number;
  /** 0 for the left operand or the table, 1 for the right operand or the key. */
  readonly operand: number;
  readonly counts: Readonly<Partial<Record<OperandType, number>>>;
}

export interface CallCounts {
  readonly offset: number;
  /** Each is named as its frame would be. */
  readonly targets: readonly { readonly name: string; readonly count: number }[];
  /** Calls of any further targets. */
  readonly others: number;
}

/** What the optimiser had learnt, as 32-bit words. A release ignores a version it does not know. */
export interface Hints {
  readonly version: number;
  readonly words: readonly number[];
}

export interface PgoFunction {
  readonly name: string;
  readonly chunk: string;
  readonly definedLine: number;
  /** Missing if unknown. It tells apart functions on one line. */
  readonly definedColumn?: number;
  /** 16 hex digits: a hash of the bytecode and its constants, and not of names or lines. */
  readonly schema: string;
  readonly instructions: number;
  /** How many runs or traces its counts are the sum of, if more than one. */
  readonly runs?: number;
  /** How often it was called. */
  readonly entries: number;
  /** By rising offset, from 0. */
  readonly blocks: readonly Block[];
  /** By `from`, with a block's jump before its way onward. */
  readonly edges: readonly Edge[];
  readonly operands: readonly OperandCounts[];
  readonly calls: readonly CallCounts[];
  readonly hints?: Hints;
}

export interface PgoProfile {
  readonly source: PgoSource;
  readonly functions: readonly PgoFunction[];
}

export type Place = Pick<PgoFunction, "name" | "chunk" | "definedLine" | "definedColumn">;

/** Only the fields that say which function it is. A column of 0 is unknown. */
export function placeOf({ name, chunk, definedLine, definedColumn = 0 }: Place): Place {
  return { name, chunk, definedLine, ...(definedColumn > 0 && { definedColumn }) };
}

/** Never with a column. */
export function frameNameOf(place: Place): string {
  return scriptFrameName(place.name, place.chunk, place.definedLine);
}

/** A way to name each of `places` as its frame reads. */
export function frameNamerOf(places: readonly Place[]): (place: Place) => string {
  const definitionOf = ({ name, chunk, definedLine, definedColumn = 0 }: Place): Definition => ({
    functionName: name,
    chunk,
    definedLine,
    definedColumn,
  });
  const nameOf = namerOf(places.map(definitionOf));
  return (place) => nameOf(definitionOf(place));
}
