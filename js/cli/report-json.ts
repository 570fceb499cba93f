import { summarizeFunctions, summarizeLines, type Profile } from "../trace/index.js";

/** JSON.stringify escapes only C0, but terminals act on these control characters too. */
const DEL_AND_C1 = /[\u007f-\u009f]/g;

export function formatJsonReport(profile: Profile, options: { readonly lines?: boolean }): string {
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
  };
  return `${JSON.stringify(report, roundTimes, 2).replace(DEL_AND_C1, unicodeEscape)}\n`;
}

/** Whole nanoseconds: exact for our traces, and free of the noise that summing doubles leaves. */
function roundTimes(key: string, value: unknown): unknown {
  return key.endsWith("Ms") && typeof value === "number" ? Number(value.toFixed(6)) : value;
}

function unicodeEscape(character: string): string {
  return `\\u${character.charCodeAt(0).toString(16).padStart(4, "0")}`;
}
