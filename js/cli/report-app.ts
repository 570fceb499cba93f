import {
  printable,
  type CounterSummary,
  type LabelSummary,
  type MarkSummary,
  type Profile,
} from "../trace/index.js";

import { formatMs } from "./report-parts.js";

const MOST_LINES = 8;
const MOST_VALUES = 5;

/** A line for each of the first labels, marks and counters. `--json` has them all. */
export function describeAppData({ labels, marks, counters }: Profile): string[] {
  return [
    ...firstLines(labels.map(describeLabel), "labels"),
    ...firstLines(marks.map(describeMark), "marks"),
    ...firstLines(counters.map(describeCounter), "counters"),
  ].map(printable);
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
    ([title, value]) => `${title} ${formatNumber(value)}`,
  );
  const summary = count === 1 ? formatNumber(last) : `${figures.join(", ")} (${count} values)`;
  return `Counter ${name}: ${summary}`;
}

function formatNumber(value: number): string {
  return String(Number.isInteger(value) ? value : Number(value.toPrecision(6)));
}
