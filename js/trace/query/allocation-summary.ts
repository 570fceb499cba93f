import { TraceQueryError } from "../decode/errors.js";
import { getOrInsert } from "../../base/maps.js";
import type { Allocations, AllocationStack, Profile } from "../model/profile.js";
import { ranked, tallyFrames, tallyLines, type Amounts, type LinePlace } from "./tally.js";

export interface Bytes {
  /** Allocated at the leaf of the stack. */
  readonly selfBytes: number;
  /** Allocated anywhere below. Recursion counts once. */
  readonly totalBytes: number;
}

export interface TypeSummary {
  readonly type: string;
  readonly bytes: number;
  readonly objects: number;
}

/** Each list has the most bytes first. */
export interface AllocationSummary {
  readonly functions: readonly ({ readonly name: string } & Bytes)[];
  readonly lines: readonly (LinePlace & Bytes)[];
  readonly types: readonly TypeSummary[];
}

export function requireAllocations({ allocations }: Profile): Allocations {
  if (allocations === null) {
    throw new TraceQueryError(
      "the trace has no allocation samples; record it with `samplepoint run --allocations`, " +
        "or with `start({ allocations: true })`",
    );
  }
  return allocations;
}

export function summarizeAllocations({ stacks }: Allocations): AllocationSummary {
  const bytesOf = (stack: AllocationStack): number => stack.bytes;
  return {
    functions: ranked(tallyFrames(stacks, bytesOf)).map(([{ name }, amounts]) => ({
      name,
      ...asBytes(amounts),
    })),
    lines: ranked(tallyLines(stacks, bytesOf)).map(([place, amounts]) => ({
      ...place,
      ...asBytes(amounts),
    })),
    types: summarizeTypes(stacks),
  };
}

function asBytes({ self, total }: Amounts): Bytes {
  return { selfBytes: self, totalBytes: total };
}

function summarizeTypes(stacks: readonly AllocationStack[]): TypeSummary[] {
  const rows = new Map<string, { type: string; bytes: number; objects: number }>();
  for (const { type, bytes, objects } of stacks) {
    const row = getOrInsert(rows, type, () => ({ type, bytes: 0, objects: 0 }));
    row.bytes += bytes;
    row.objects += objects;
  }
  return [...rows.values()]
    .map((row) => ({ ...row, objects: Math.round(row.objects) }))
    .sort((a, b) => b.bytes - a.bytes);
}
