import { printable } from "../../base/text.js";
import type { Profile, Stack, UnreadableTrace } from "../model/profile.js";

// A 1 ms clock that counts in floating point can show a step a hair over 1 ms.
const CLOCK_STEP_TOLERANCE = 1.01;

/** Reasons to doubt the trace, one sentence each. A cut file is `profile.truncated`. */
export function traceWarnings(profile: Profile): string[] {
  const { lostEvents, unreadBytes, clockStepMs, intervalMs } = profile;
  const warnings: string[] = [];

  const unreadable = profile.sum?.unreadable.length ?? 0;
  if (unreadable > 0) {
    warnings.push(`the sum lacks ${unreadable} of the traces, which could not be read`);
  }
  if (lostEvents > 0) {
    const count = lostEvents === 1 ? "1 event was" : `${lostEvents} events were`;
    warnings.push(`${count} lost while recording, so the profile is incomplete`);
  }
  if (unreadBytes > 0) {
    const count = unreadBytes === 1 ? "1 byte was" : `${unreadBytes} bytes were`;
    warnings.push(`${count} not read after the trace's end; the file is damaged or holds several`);
  }
  if (clockStepMs !== null && clockStepMs > intervalMs * CLOCK_STEP_TOLERANCE) {
    warnings.push(
      `the clock moves in steps of ${clockStepMs} ms, coarser than the ${intervalMs} ms ` +
        "interval, so there are fewer samples than asked for",
    );
  }
  for (const { message, count } of profile.warnings) {
    warnings.push(printable(count === 1 ? message : `${message} (${count} times)`));
  }
  const isOfCountersAlone = profile.samples === 0 && profile.counters.some(({ unit }) => unit);
  if (profile.durationMs === 0 && !isOfCountersAlone) {
    warnings.push(whyNothingWasSampled(profile));
  }
  return warnings;
}

export function describeUnreadable({ trace, reason }: UnreadableTrace): string {
  return `${printable(trace)} is left out: ${reason}`;
}

/** Undefined if the clock moved. No length of run helps if it does not. */
export function stillClockWarning({ clockStepMs }: Profile): string | undefined {
  return clockStepMs === 0
    ? "the clock stood still for the whole recording, so no time could be measured; " +
        "fake timers do that, as do hosts that stop or coarsen the clock while code runs"
    : undefined;
}

function whyNothingWasSampled(profile: Profile): string {
  const stillClock = stillClockWarning(profile);
  if (stillClock !== undefined && !profile.truncated) {
    return stillClock;
  }
  const isOurs = profile.clockStepMs !== null;
  if (!isOurs || profile.filter !== null || profile.truncated || profile.lostEvents > 0) {
    return "the trace holds no sampled time";
  }
  return (
    `the run was too short to sample at an interval of ${profile.intervalMs} ms; ` +
    "run for longer or choose a shorter interval"
  );
}

const LOADERS = ["[compile]", "require", "dofile", "loadfile", "load"];

/** Whether the program's own code was running, and not just having more of it loaded. */
export function isWork({ locations }: Stack): boolean {
  const frames = locations.map(({ frame }) => frame);
  const innermost = frames.slice(
    Math.max(
      0,
      frames.findLastIndex(({ kind }) => kind === "script"),
    ),
  );
  return (
    innermost.some(({ kind }) => kind === "script" || kind === "scope") &&
    !innermost.some(({ name }) => LOADERS.includes(name))
  );
}
