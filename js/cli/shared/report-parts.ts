// What the tables of the text reports have in common.
import { InvalidArgumentError, Option } from "commander";
import { formatBytes, IN_TERMINAL, toDecimals } from "../../analysis/viewer/format.js";
import { printable } from "../../base/text.js";
import type { Allocations, Profile, TierTimes } from "../../trace/index.js";
import type { LinePlace } from "../../trace/query/tally.js";
import { type Column, formatTable } from "./table.js";

const DEFAULT_TOP = 20;
/** A count of n samples is within twice its square root of the truth in 95% of runs. */
const MOST_UNSURE_SAMPLES = 4;
/** Allocation samples begin light and widen to the interval, and none outweighs their mean by more. */
const HEAVIEST_OVER_MEAN = 8;

export const BYTE_UNITS = { B: 1, kB: 1e3, MB: 1e6, GB: 1e9 };

export const FUNCTION_COLUMN: Column<{ readonly name: string }> = {
  title: "Function",
  align: "left",
  cell: (row) => printable(row.name),
};

export const LINE_COLUMNS: readonly Column<LinePlace>[] = [
  { title: "Line", align: "left", cell: (row) => printable(describePlace(row)) },
  { title: "Function", align: "left", cell: (row) => printable(describeOccupant(row)) },
];

export const TIER_COLUMNS: readonly Column<TierTimes>[] = [
  { title: "Interpreted ms", align: "right", cell: (row) => describeTierTime(row.interpretedMs) },
  { title: "Compiled ms", align: "right", cell: (row) => describeTierTime(row.compiledMs) },
];

function describePlace({ chunk, line }: LinePlace): string {
  return chunk === null ? "-" : `${chunk}:${line === 0 ? "?" : line}`;
}

function describeOccupant({ name, caller }: LinePlace): string {
  return caller === null ? name : `${name}, called from ${caller}`;
}

function describeTierTime(ms: number): string {
  return ms === 0 ? "-" : toDecimals(ms, 1);
}

export function topOption(): Option {
  return new Option("--top <n>", "how many rows each table shows")
    .argParser(parseCount)
    .default(DEFAULT_TOP);
}

export function parseCount(text: string): number {
  if (!/^[1-9]\d*$/.test(text)) {
    throw new InvalidArgumentError("It must be a whole number above 0.");
  }
  return Number(text);
}

/** Joins lists of lines, with a blank line between those that are not empty. */
export function joinParagraphs(paragraphs: readonly (readonly string[])[]): string {
  return paragraphs
    .filter((lines) => lines.length > 0)
    .map((lines) => `${lines.join("\n")}\n`)
    .join("\n");
}

/** The first `top` rows, and how many more of `noun` there are. */
export function topTable<Row>(
  columns: readonly Column<Row>[],
  rows: readonly Row[],
  top: number,
  noun: string,
): string[] {
  const lines = formatTable(columns, rows.slice(0, top));
  if (rows.length > top) {
    const rest = countOf(rows.length - top, `more ${noun}`);
    lines.push(`... and ${rest} (--top ${rows.length} shows all)`);
  }
  return lines;
}

/** The largest time whose sampling error is as large as itself. */
export function mostUnsureMs({ intervalMs, clockStepMs }: Profile): number {
  return MOST_UNSURE_SAMPLES * Math.max(intervalMs, clockStepMs ?? 0);
}

export function mostUnsureBytes({ intervalBytes, bytes, samples }: Allocations): number {
  const heaviestBytes = samples > 0 ? Math.ceil((HEAVIEST_OVER_MEAN * bytes) / samples) : Infinity;
  return MOST_UNSURE_SAMPLES * Math.min(intervalBytes, heaviestBytes);
}

export function unsureMark(amount: number, mostUnsure: number): string {
  return amount > 0 && amount <= mostUnsure ? "~" : "";
}

/** Explains that mark below a table, if any of its amounts has it. */
export function unsureNote(amounts: readonly number[], mostUnsure: number, noun: string): string[] {
  const hasMarks = amounts.some((amount) => unsureMark(amount, mostUnsure) !== "");
  return hasMarks ? [`~ too few samples: the sampling error is as large as the ${noun}`] : [];
}

export function countOf(count: number, noun: string): string {
  return `${count} ${noun}${count === 1 ? "" : "s"}`;
}

export function formatPercent(fraction: number): string {
  return `${toDecimals(100 * fraction, 1)}%`;
}

export function formatSize(bytes: number): string {
  return formatBytes(bytes, IN_TERMINAL);
}

export function withSign(text: string): string {
  return text.startsWith("-") ? text : `+${text}`;
}

export function formatMs(ms: number): string {
  return `${toDecimals(ms, 1)} ms`;
}
