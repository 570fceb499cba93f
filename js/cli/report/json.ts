import {
  requireAllocations,
  summarizeAllocations,
  summarizeFunctions,
  summarizeLines,
  type JitSummary,
  type Profile,
} from "../../trace/index.js";
import { formatJson } from "../shared/json.js";

export function formatJsonReport(
  profile: Profile,
  options: { readonly lines?: boolean; readonly allocations?: boolean },
  jit?: JitSummary,
): string {
  const report = {
    events: profile.events,
    samples: profile.samples,
    lostEvents: profile.lostEvents,
    durationMs: profile.durationMs,
    intervalMs: profile.intervalMs,
    clockStepMs: profile.clockStepMs,
    longestGapMs: profile.longestGapMs,
    callspec: profile.callspec,
    truncated: profile.truncated,
    interrupted: profile.interrupted,
    warnings: profile.warnings,
    labels: profile.labels,
    marks: profile.marks,
    counters: profile.counters,
    functions: summarizeFunctions(profile),
    lines: options.lines ? summarizeLines(profile) : undefined,
    allocations: options.allocations ? allocationReport(profile, options.lines) : undefined,
    jit,
  };
  return formatJson(report);
}

function allocationReport(profile: Profile, withLines = false): object {
  const allocations = requireAllocations(profile);
  const { functions, lines, types } = summarizeAllocations(allocations);
  return {
    bytes: allocations.bytes,
    samples: allocations.samples,
    intervalBytes: allocations.intervalBytes,
    functions,
    lines: withLines ? lines : undefined,
    types,
    collections: profile.collections,
  };
}
