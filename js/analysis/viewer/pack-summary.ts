// The parts of the page that are plain text: the trace's health, and the small tables.

import { summarizeAllocations } from "../../trace/query/allocation-summary.js";
import { describeFilter } from "../../trace/model/filter.js";
import { traceWarnings } from "../../trace/query/health.js";
import type { Profile } from "../../trace/model/profile.js";
import { printable } from "../../base/text.js";
import { formatBytes, formatMs, formatNumber, formatShare } from "./format.js";
import type { Fact, TextTable } from "./page-data.js";

const MAX_TABLE_ROWS = 200;

export function healthOf(profile: Profile): Fact[] {
  const { filter, callspec, allocations, clockStepMs, lostEvents } = profile;
  const facts = [
    filter !== null && { name: "Filter", value: describeFilter(filter) },
    callspec !== "" && { name: "Callspec", value: printable(callspec) },
    { name: "Duration", value: formatMs(profile.durationMs) },
    { name: "Samples", value: formatNumber(profile.samples) },
    { name: "Lost events", value: formatNumber(lostEvents), isBad: lostEvents > 0 },
    { name: "Longest gap", value: formatMs(profile.longestGapMs) },
    { name: "Interval", value: formatMs(profile.intervalMs) },
    clockStepMs !== null && { name: "Clock step", value: formatMs(clockStepMs) },
    allocations !== null && { name: "Allocated", value: formatBytes(allocations.bytes) },
    allocations !== null && {
      name: "Allocation samples",
      value: formatNumber(allocations.samples),
    },
  ];
  return facts.filter((fact) => fact !== false);
}

export function warningsOf(profile: Profile): string[] {
  return [
    ...(profile.truncated ? ["the trace is truncated; it was read to its last whole block"] : []),
    ...(profile.interrupted ? ["the program was interrupted"] : []),
    ...traceWarnings(profile),
  ];
}

export function tablesOf(profile: Profile): TextTable[] {
  return [typeTable, collectionTable, labelTable, markTable, counterTable]
    .map((tableOf) => tableOf(profile))
    .filter(({ rows }) => rows.length > 0)
    .map(({ title, columns, rows }) => ({
      title: rows.length > MAX_TABLE_ROWS ? `${title} (the first ${MAX_TABLE_ROWS})` : title,
      columns,
      rows: rows.slice(0, MAX_TABLE_ROWS).map((cells) => cells.map(printable)),
    }));
}

function typeTable({ allocations }: Profile): TextTable {
  const types = allocations === null ? [] : summarizeAllocations(allocations).types;
  return {
    title: "Allocations by type",
    columns: ["Type", "Bytes", "Share", "Objects"],
    rows: types.map(({ type, bytes, objects }) => [
      type,
      formatBytes(bytes),
      formatShare(bytes, allocations?.bytes ?? 0),
      formatNumber(objects),
    ]),
  };
}

function collectionTable({ collections }: Profile): TextTable {
  return {
    title: "Collector cycles",
    columns: ["Kind", "Cycles", "Largest heap after", "Last heap after"],
    rows: collections.map(({ kind, count, maxHeapBytes, lastHeapBytes }) => [
      kind,
      formatNumber(count),
      formatBytes(maxHeapBytes),
      formatBytes(lastHeapBytes),
    ]),
  };
}

function labelTable({ labels, durationMs }: Profile): TextTable {
  return {
    title: "Labels",
    columns: ["Label", "Time", "Share"],
    rows: labels
      .flatMap(({ key, values }) => values.map(({ value, ms }) => ({ key, value, ms })))
      .sort((a, b) => b.ms - a.ms)
      .map(({ key, value, ms }) => [`${key}=${value}`, formatMs(ms), formatShare(ms, durationMs)]),
  };
}

function markTable({ marks }: Profile): TextTable {
  return {
    title: "Marks",
    columns: ["Mark", "Count", "First", "Last"],
    rows: marks.map(({ name, count, firstMs, lastMs }) => [
      name,
      formatNumber(count),
      formatMs(firstMs),
      formatMs(lastMs),
    ]),
  };
}

function counterTable({ counters }: Profile): TextTable {
  return {
    title: "Counters",
    columns: ["Counter", "Min", "Mean", "Max", "Last"],
    rows: counters.map(({ name, unit, min, mean, max, last }) => [
      unit === undefined ? name : `${name} (${unit})`,
      ...[min, mean, max, last].map(formatNumber),
    ]),
  };
}
