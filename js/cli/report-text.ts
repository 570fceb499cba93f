import {
  printable,
  recordingWarnings,
  summarizeFunctions,
  summarizeLines,
  type FunctionSummary,
  type JitSummary,
  type LineSummary,
  type Profile,
  type Times,
} from "../trace/index.js";
import { jitParagraphs } from "./report-jit.js";
import { countOf, FUNCTION_COLUMN, TIER_COLUMNS, topTable } from "./report-parts.js";
import type { Column } from "./table.js";

export interface TextReportOptions {
  /** How many rows each table shows. */
  readonly top: number;
  readonly lines?: boolean;
}

export function formatTextReport(
  profile: Profile,
  options: TextReportOptions,
  jit?: JitSummary,
): string {
  const warnings = recordingWarnings(profile).map((warning) => `Warning: ${warning}.`);
  const paragraphs = [[...describeRecording(profile), ...warnings]];
  if (profile.durationMs > 0) {
    paragraphs.push(functionTable(profile, options.top));
    if (options.lines) {
      paragraphs.push(lineTable(profile, options.top));
    }
  }
  if (jit !== undefined) {
    paragraphs.push(...jitParagraphs(jit, options.top));
  }
  return paragraphs.map((lines) => `${lines.join("\n")}\n`).join("\n");
}

function describeRecording(profile: Profile): string[] {
  const facts = [
    `Duration ${profile.durationMs.toFixed(1)} ms`,
    countOf(profile.samples, "sample"),
    `interval ${profile.intervalMs} ms`,
    `clock step ${describeClockStep(profile.clockStepMs)}`,
  ];
  const lines = [facts.join(", ")];
  if (profile.callspec !== "" && profile.callspec !== "all") {
    lines.push(`Callspec: ${printable(profile.callspec)}`);
  }
  if (profile.interrupted) {
    lines.push("The program was interrupted by a trap, an exit or Ctrl-C.");
  }
  return lines;
}

function describeClockStep(stepMs: number | null): string {
  if (stepMs === null) {
    return "not recorded";
  }
  return stepMs === 0 ? "unknown (the clock never moved)" : `${stepMs} ms`;
}

function functionTable(profile: Profile, top: number): string[] {
  const rows = summarizeFunctions(profile);
  const columns: Column<FunctionSummary>[] = [
    ...timeColumns(profile.durationMs),
    ...(rows.some((row) => row.compiledMs > 0) ? TIER_COLUMNS : []),
    FUNCTION_COLUMN,
  ];
  return topTable(columns, rows, top, "function");
}

function lineTable(profile: Profile, top: number): string[] {
  const rows = summarizeLines(profile);
  const columns: Column<LineSummary>[] = [
    ...timeColumns(profile.durationMs),
    { title: "Line", align: "left", cell: (row) => printable(describePlace(row)) },
    { title: "Function", align: "left", cell: (row) => printable(describeOccupant(row)) },
  ];
  return topTable(columns, rows, top, "line");
}

function timeColumns(durationMs: number): Column<Times>[] {
  const percent = (ms: number): string => `${((100 * ms) / durationMs).toFixed(1)}%`;
  return [
    { title: "Self ms", align: "right", cell: (row) => row.selfMs.toFixed(1) },
    { title: "Self %", align: "right", cell: (row) => percent(row.selfMs) },
    { title: "Total ms", align: "right", cell: (row) => row.totalMs.toFixed(1) },
    { title: "Total %", align: "right", cell: (row) => percent(row.totalMs) },
  ];
}

function describePlace({ chunk, line }: LineSummary): string {
  return chunk === null ? "-" : `${chunk}:${line === 0 ? "?" : line}`;
}

function describeOccupant({ name, caller }: LineSummary): string {
  return caller === null ? name : `${name}, called from ${caller}`;
}
