// What `diff` and `check` ask of a trace before they judge by it.

import { halfMappedChunk } from "../../analysis/compare/half-mapped.js";
import { measureBusyMs } from "../../analysis/compare/measured.js";
import { UserError } from "../../base/node/errors.js";
import { printable } from "../../base/text.js";
import { type Profile, type ReadOptions, traceWarnings } from "../../trace/index.js";
import type { FilterOptions } from "../shared/filter-options.js";
import { warn } from "../shared/output.js";
import type { Traces } from "../shared/traces.js";

export async function loadSampledProfile(
  traces: Traces,
  options: FilterOptions,
  details: ReadOptions = {},
): Promise<Profile> {
  const profile = await traces.load(options, details);
  const name = printable(traces.name);
  if (measureBusyMs(profile) === 0) {
    throw new UserError(`${name} has no sampled work to judge by`);
  }
  for (const warning of traceWarnings(profile)) {
    warn(`${name}: ${warning}`);
  }
  if (profile.interrupted) {
    warn(`${name}: the program was interrupted by a trap, an exit or Ctrl-C`);
  }
  return profile;
}

/** Why the functions of some script cannot be matched, if only one trace has its source map. */
export function missingMapOf(before: Profile, after: Profile): string | undefined {
  const inEarlier = halfMappedChunk(before, after);
  const chunk = inEarlier ?? halfMappedChunk(after, before);
  const trace = inEarlier === undefined ? "later" : "earlier";
  return (
    chunk &&
    `the ${trace} trace lacks a source map for ${printable(chunk)}, which the other has, so their functions do not match; give it with --source-map, or use --no-source-maps`
  );
}

/** Undefined unless one is the sum of more traces than the other, and has more time for that alone. */
export function unequalCountsOf(before: Profile, after: Profile): string | undefined {
  const [earlier, later] = [before, after].map(({ sum }) => sum?.traces ?? 1);
  return earlier === later ? undefined : `the sums are of ${earlier} and of ${later} traces`;
}

export function warnIfUnlike(before: Profile, after: Profile): void {
  const missingMap = missingMapOf(before, after);
  if (missingMap !== undefined) {
    warn(missingMap);
  }
  if ((before.callspec || "all") !== (after.callspec || "all")) {
    warn("the traces have different callspecs, which moves time between functions");
  }
  if ((before.allocations === null) !== (after.allocations === null)) {
    warn("only one of the traces sampled allocations, which takes time");
  }
}
