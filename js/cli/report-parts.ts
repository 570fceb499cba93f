// What the tables of the text report have in common.
import { printable, type TierTimes } from "../trace/index.js";
import { formatTable, type Column } from "./table.js";

export const FUNCTION_COLUMN: Column<{ readonly name: string }> = {
  title: "Function",
  align: "left",
  cell: (row) => printable(row.name),
};

export const TIER_COLUMNS: readonly Column<TierTimes>[] = [
  { title: "Interpreted ms", align: "right", cell: (row) => describeTierTime(row.interpretedMs) },
  { title: "Compiled ms", align: "right", cell: (row) => describeTierTime(row.compiledMs) },
];

function describeTierTime(ms: number): string {
  return ms === 0 ? "-" : ms.toFixed(1);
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

export function countOf(count: number, noun: string): string {
  return `${count} ${noun}${count === 1 ? "" : "s"}`;
}
