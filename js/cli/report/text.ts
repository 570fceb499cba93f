import { toDecimals } from "../../analysis/viewer/format.js";
import { printable } from "../../base/text.js";
import {
  describeFilter,
  type JitSummary,
  type Profile,
  summarizeFunctions,
  summarizeLines,
  type Times,
  traceWarnings,
} from "../../trace/index.js";
import {
  countOf,
  formatPercent,
  FUNCTION_COLUMN,
  joinParagraphs,
  LINE_COLUMNS,
  TIER_COLUMNS,
  mostUnsureMs,
  topTable,
  unsureMark,
  unsureNote,
} from "../shared/report-parts.js";
import type { Column } from "../shared/table.js";
import { type SourceMapOptions, sourceMapWords } from "../shared/source-map-options.js";
import { describeAppData, describeSlowFrame, runtimeCounterTable } from "./app.js";
import { allocationParagraphs, liveParagraphs } from "./bytes.js";
import { jitParagraphs } from "./jit.js";

export interface TextReportOptions extends SourceMapOptions {
  /** How many rows each table shows. */
  readonly top: number;
  /** For the commands that the report suggests. */
  readonly tracePath: string;
  readonly lines?: boolean;
  readonly hideIdle?: boolean;
  /** Shows bytes in place of time. */
  readonly allocations?: boolean;
  /** So does this. */
  readonly live?: boolean;
}

export function formatTextReport(
  profile: Profile,
  options: TextReportOptions,
  jit?: JitSummary,
): string {
  const warnings = traceWarnings(profile).map((warning) => `Warning: ${warning}.`);
  const paragraphs = [
    [...describeTrace(profile, options), ...warnings],
    describeSlowFrame(profile, options.tracePath, sourceMapWords(options)),
  ];
  if (options.allocations) {
    paragraphs.push(...allocationParagraphs(profile, options));
  }
  if (options.live) {
    paragraphs.push(...liveParagraphs(profile, options.top));
  }
  if (!options.allocations && !options.live && profile.durationMs > 0) {
    paragraphs.push(functionTable(profile, options.top));
    if (options.lines) {
      paragraphs.push(lineTable(profile, options.top));
    }
  }
  if (jit !== undefined) {
    paragraphs.push(...jitParagraphs(jit, options.top));
  }
  return joinParagraphs([...paragraphs, runtimeCounterTable(profile), describeAppData(profile)]);
}

function describeTrace(profile: Profile, { hideIdle }: TextReportOptions): string[] {
  const { sum, intervalMs } = profile;
  const shortestMs = sum?.shortestIntervalMs ?? intervalMs;
  const facts = [
    `Duration ${toDecimals(profile.durationMs, 1)} ms${hideIdle ? " without [idle]" : ""}`,
    countOf(profile.samples, "sample"),
    shortestMs < intervalMs
      ? `intervals ${shortestMs} to ${intervalMs} ms`
      : `interval ${intervalMs} ms`,
    `clock step ${describeClockStep(profile.clockStepMs)}`,
  ];
  const lines = [facts.join(", ")];
  if (sum !== null) {
    const rest = sum.unmatched > 0 ? `; the filter matches nothing in ${sum.unmatched} more` : "";
    lines.unshift(`Sum of ${countOf(sum.traces, "trace")}${rest}`);
  }
  if (profile.filter !== null) {
    lines.push(`Filter: ${describeFilter(profile.filter)}`);
  }
  if (profile.callspec !== "" && profile.callspec !== "all") {
    lines.push(`Callspec: ${printable(profile.callspec)}`);
  }
  if (profile.interrupted) {
    const program = sum === null ? "The program" : "At least one program";
    lines.push(`${program} was interrupted by a trap, an exit or Ctrl-C.`);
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
  const tierColumns = rows.some((row) => row.compiledMs > 0) ? TIER_COLUMNS : [];
  return timeTable(profile, [...tierColumns, FUNCTION_COLUMN], rows, top, "function");
}

function lineTable(profile: Profile, top: number): string[] {
  return timeTable(profile, LINE_COLUMNS, summarizeLines(profile), top, "line");
}

function timeTable<Row extends Times>(
  profile: Profile,
  otherColumns: readonly Column<NoInfer<Row>>[],
  rows: readonly Row[],
  top: number,
  noun: string,
): string[] {
  const unsureMs = mostUnsureMs(profile);
  const time = (ms: number): string => unsureMark(ms, unsureMs) + toDecimals(ms, 1);
  const percent = (ms: number): string => formatPercent(ms / profile.durationMs);
  const columns: Column<Row>[] = [
    { title: "Self ms", align: "right", cell: (row) => time(row.selfMs) },
    { title: "Self %", align: "right", cell: (row) => percent(row.selfMs) },
    { title: "Total ms", align: "right", cell: (row) => time(row.totalMs) },
    { title: "Total %", align: "right", cell: (row) => percent(row.totalMs) },
    ...otherColumns,
  ];
  const shown = rows.slice(0, top).flatMap((row) => [row.selfMs, row.totalMs]);
  return [...topTable(columns, rows, top, noun), ...unsureNote(shown, unsureMs, "time")];
}
