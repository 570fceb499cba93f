// The parts of the page that are plain text: the trace's health, and its warnings.

import { describeFilter } from "../../trace/model/filter.js";
import { traceWarnings } from "../../trace/query/health.js";
import type { Profile } from "../../trace/model/profile.js";
import { printable } from "../../base/text.js";
import { formatBytes, formatMs, formatNumber } from "./format.js";
import type { Fact } from "./page-data.js";

export function healthOf(profile: Profile): Fact[] {
  const { filter, callspec, allocations, live, clockStepMs, lostEvents, sum, slowFrame } = profile;
  const intervals = [sum?.shortestIntervalMs ?? profile.intervalMs, profile.intervalMs];
  const facts = [
    filter !== null && { name: "Filter", value: describeFilter(filter) },
    callspec !== "" && { name: "Callspec", value: printable(callspec) },
    sum !== null && { name: "Traces", value: formatNumber(sum.traces) },
    ...durationsOf(profile),
    { name: "Samples", value: formatNumber(profile.samples) },
    { name: "Lost events", value: formatNumber(lostEvents), isBad: lostEvents > 0 },
    { name: "Longest gap", value: formatMs(profile.longestGapMs) },
    { name: "Interval", value: [...new Set(intervals.map(formatMs))].join(" to ") },
    clockStepMs !== null && { name: "Clock step", value: formatMs(clockStepMs) },
    slowFrame?.trace !== undefined && {
      name: "Slowest frame",
      value: `${formatMs(slowFrame.ms)}, in ${printable(slowFrame.trace.replace(/.*[/\\]/, ""))}`,
    },
    allocations !== null && { name: "Allocated", value: formatBytes(allocations.bytes) },
    live !== null && { name: "Live at the end", value: formatBytes(live.bytes) },
    allocations !== null && {
      name: "Allocation samples",
      value: formatNumber(allocations.samples),
    },
  ];
  return facts.filter((fact) => fact !== false);
}

/** Threads run side by side, so the sum of their times is not how long the trace is. */
function durationsOf({ durationMs, timeline }: Profile): Fact[] {
  if (timeline === null || timeline.size < 2) {
    return [{ name: "Duration", value: formatMs(durationMs) }];
  }
  let [firstMs, lastMs] = [Infinity, -Infinity];
  for (const samples of timeline.values()) {
    for (const { startMs, ms } of samples) {
      firstMs = Math.min(firstMs, startMs);
      lastMs = Math.max(lastMs, startMs + ms);
    }
  }
  return [
    { name: "Duration", value: formatMs(lastMs - firstMs) },
    { name: `Sum of ${formatNumber(timeline.size)} threads`, value: formatMs(durationMs) },
  ];
}

export function warningsOf(profile: Profile): string[] {
  const the = profile.sum === null ? "the" : "at least one";
  return [
    ...(profile.truncated
      ? [`${the} trace is truncated; it was read to its last whole block`]
      : []),
    ...(profile.interrupted ? [`${the} program was interrupted`] : []),
    ...traceWarnings(profile),
  ];
}
