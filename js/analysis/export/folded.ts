// Lines of `root;...;leaf AMOUNT\n`, the input of most flame-graph tools. They are made one at a
// time, because deep stacks can spell out to far more than the trace.

import { getOrInsert } from "../../base/maps.js";
import type { Allocations, Frame, Profile } from "../../trace/model/profile.js";
import { hexEscape, printable } from "../../base/text.js";
import { Numbering } from "./numbering.js";
import { allocationStacks, timeStacks, type WeighedStack } from "./stacks.js";

/** In microseconds. */
export function foldedTime(profile: Profile): Iterable<string> {
  return foldedLines(timeStacks(profile), 1000);
}

/** In bytes. */
export function foldedAllocations(allocations: Allocations): Iterable<string> {
  return foldedLines(allocationStacks(allocations), 1);
}

function* foldedLines(stacks: readonly WeighedStack[], scale: number): Generator<string, void> {
  for (const { names, amount } of mergeStacks(stacks)) {
    const whole = Math.round(amount * scale);
    if (whole > 0) {
      yield `${names.join(";")} ${whole}\n`;
    }
  }
}

interface FoldedStack {
  readonly names: readonly string[];
  amount: number;
}

/** Joins the stacks that differ only in their lines, or in nothing once names are escaped. */
function mergeStacks(stacks: readonly WeighedStack[]): Iterable<FoldedStack> {
  const escapedNames = new Map<Frame, string>();
  const nameIds = new Numbering<string>();
  const merged = new Map<string, FoldedStack>();

  for (const { locations, amount } of stacks) {
    const names = locations.map(({ frame }) =>
      getOrInsert(escapedNames, frame, () => printable(frame.name).replace(/;/g, hexEscape)),
    );
    const key = names.map((name) => nameIds.numberOf(name)).join();
    getOrInsert(merged, key, () => ({ names, amount: 0 })).amount += amount;
  }
  return merged.values();
}
