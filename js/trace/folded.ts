import { getOrInsert } from "./maps.js";
import type { Frame, Profile } from "./profile.js";
import { hexEscape, printable } from "./text.js";

/**
 * The profile as lines of `root;...;leaf MICROSECONDS\n`, the input of most flame-graph tools.
 * Lines are made one at a time, because deep stacks can spell out to far more than the trace.
 */
export function* foldedLines(profile: Profile): Generator<string, void> {
  for (const { names, ms } of mergeStacks(profile)) {
    const microseconds = Math.round(ms * 1000);
    if (microseconds > 0) {
      yield `${names.join(";")} ${microseconds}\n`;
    }
  }
}

interface FoldedStack {
  readonly names: readonly string[];
  ms: number;
}

/** Joins the stacks that differ only in their lines, or in nothing once names are escaped. */
function mergeStacks(profile: Profile): Iterable<FoldedStack> {
  const escapedNames = new Map<Frame, string>();
  const nameIds = new Map<string, number>();
  const merged = new Map<string, FoldedStack>();

  for (const { locations, ms } of profile.stacks) {
    const names = locations.map(({ frame }) =>
      getOrInsert(escapedNames, frame, () => printable(frame.name).replace(/;/g, hexEscape)),
    );
    const key = names.map((name) => getOrInsert(nameIds, name, () => nameIds.size)).join();
    getOrInsert(merged, key, () => ({ names, ms: 0 })).ms += ms;
  }
  return merged.values();
}
