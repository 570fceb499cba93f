import { formatQuantity, IN_TERMINAL } from "../../analysis/viewer/format.js";
import { FRAME_LABEL } from "../../base/slow-frames.js";
import { printable } from "../../base/text.js";
import type { CounterSummary, LabelSummary, MarkSummary, Profile } from "../../trace/index.js";
import { formatMs } from "../shared/report-parts.js";
import { type Column, formatTable } from "../shared/table.js";
import { asShellWord } from "../shared/trace-file.js";

const MOST_LINES = 8;
const MOST_VALUES = 5;

/** A line for each of the first labels, marks and counters. `--json` has them all. */
export function describeAppData({ labels, marks, counters }: Profile): string[] {
  const own = counters.filter(({ unit }) => unit === undefined);
  return [
    ...firstLines(labels.map(describeLabel), "labels"),
    ...firstLines(marks.map(describeMark), "marks"),
    ...firstLines(own.map(describeCounter), "counters"),
  ].map(printable);
}

/** A slow frame is a small part of its capture, so the whole report says little about it. */
export function describeSlowFrame(
  { slowFrame, filter }: Profile,
  tracePath: string,
  more: readonly string[],
): string[] {
  if (slowFrame === null || filter?.labels?.[FRAME_LABEL] !== undefined) {
    return [];
  }
  const { frameNumber, ms } = slowFrame;
  const trace = printable([asShellWord(tracePath), ...more].join(" "));
  return [
    `Slow frame ${frameNumber} took ${formatMs(ms)}. See it alone with:`,
    `  samplepoint report ${trace} --label ${FRAME_LABEL}=${frameNumber}`,
  ];
}

/** The counters that the runtime published, or nothing. */
export function runtimeCounterTable({ counters }: Profile): string[] {
  const rows = counters.filter(({ unit }) => unit !== undefined);
  const figure = (title: string, key: "min" | "mean" | "max" | "last"): Column<CounterSummary> => ({
    title,
    align: "right",
    cell: (row) => formatQuantity(row[key], row.unit, IN_TERMINAL),
  });
  const columns: Column<CounterSummary>[] = [
    figure("Min", "min"),
    figure("Mean", "mean"),
    figure("Max", "max"),
    figure("Last", "last"),
    { title: "Counter", align: "left", cell: (row) => printable(row.name) },
  ];
  return rows.length > 0 ? formatTable(columns, rows) : [];
}

function firstLines(lines: string[], noun: string): string[] {
  return lines.length > MOST_LINES
    ? [...lines.slice(0, MOST_LINES), `... and more ${noun} (--json shows them)`]
    : lines;
}

function describeLabel({ key, values }: LabelSummary): string {
  const longest = values.slice(0, MOST_VALUES).map(({ value, ms }) => `${value} (${formatMs(ms)})`);
  return `Label ${key}: ${longest.join(", ")}${values.length > MOST_VALUES ? " and more" : ""}`;
}

function describeMark({ name, count, firstMs, lastMs }: MarkSummary): string {
  const when =
    count === 1
      ? `at ${formatMs(firstMs)}`
      : `${count} times, from ${formatMs(firstMs)} to ${formatMs(lastMs)}`;
  return `Mark ${name}: ${when}`;
}

function describeCounter({ name, count, min, mean, max, last }: CounterSummary): string {
  const figures = Object.entries({ min, mean, max, last }).map(
    ([title, value]) => `${title} ${IN_TERMINAL.any(value)}`,
  );
  const summary = count === 1 ? IN_TERMINAL.any(last) : `${figures.join(", ")} (${count} values)`;
  return `Counter ${name}: ${summary}`;
}
