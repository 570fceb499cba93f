import {
  summarizeFunctions,
  summarizeLines,
  type JitSummary,
  type Profile,
} from "../trace/index.js";
import { printableJson } from "./json.js";

export function formatJsonReport(
  profile: Profile,
  options: { readonly lines?: boolean },
  jit?: JitSummary,
): string {
  const report = {
    events: profile.events,
    samples: profile.samples,
    lostEvents: profile.lostEvents,
    durationMs: profile.durationMs,
    intervalMs: profile.intervalMs,
    clockStepMs: profile.clockStepMs,
    callspec: profile.callspec,
    truncated: profile.truncated,
    interrupted: profile.interrupted,
    functions: summarizeFunctions(profile),
    lines: options.lines ? summarizeLines(profile) : undefined,
    jit,
  };
  return `${printableJson(JSON.stringify(report, roundTimes, 2))}\n`;
}

/** Whole nanoseconds: exact for our traces, and free of the noise that summing doubles leaves. */
function roundTimes(key: string, value: unknown): unknown {
  return key.endsWith("Ms") && typeof value === "number" ? Number(value.toFixed(6)) : value;
}
