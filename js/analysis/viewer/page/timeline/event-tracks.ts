// The tracks of marks, collections, bytes and counters.

import { addAt, indexAtOrBelow } from "../../../../base/maps.js";
import { printable } from "../../../../base/text.js";
import { formatBytes, formatQuantity } from "../../format.js";
import type { Series } from "../../page-data.js";
import type { Measure, Range } from "../model/measure.js";
import { itemAt } from "../model/tree.js";
import type { Brush } from "../parts/plot.js";
import { Columns, maxOf, type Track } from "./track.js";

const MAX_LISTED_EVENTS = 5;
/** Room for the line of a curve that is at its highest. */
const HEADROOM = 1.08;

interface Event {
  readonly name: string;
  readonly atMs: number;
  readonly value: number;
}

function inOrder(series: readonly Series[]): Event[] {
  return series
    .flatMap(({ name, atMs, values }) =>
      atMs.map((ms, index) => ({ name, atMs: ms, value: values[index] ?? 0 })),
    )
    .sort((a, b) => a.atMs - b.atMs);
}

function within(events: readonly Event[], { fromMs, toMs }: Range): Event[] {
  return events.filter(({ atMs }) => atMs >= fromMs && atMs <= toMs);
}

function onePerColumn(events: readonly Event[], range: Range, count: number): Event[] {
  const columns = new Columns(range, count);
  return [...new Map(within(events, range).map((one) => [columns.at(one.atMs), one])).values()];
}

function namesOf(events: readonly Event[]): string[] {
  return [...new Set(events.map(({ name }) => name))].slice(0, MAX_LISTED_EVENTS).map(printable);
}

/** A click selects the stretch from one mark to the next. */
export function markTrack(series: readonly Series[], whole: Range): Track {
  const marks = inOrder(series);
  return {
    name: "Marks",
    heightPixels: 16,
    draw(range, count) {
      const drawn = onePerColumn(marks, range, count);
      const paint = (brush: Brush): void =>
        drawn.forEach(({ name, atMs }, index) => {
          const untilNext = { fromMs: atMs, toMs: drawn[index + 1]?.atMs ?? range.toMs };
          brush.box({ fromMs: atMs, toMs: atMs }, 1, brush.height - 2, "accent", 2);
          brush.text(untilNext, brush.height / 2, printable(name), { colour: "text" });
        });
      return { paint };
    },
    describe({ near }) {
      const names = namesOf(within(marks, near));
      return names.length > 0 ? names : undefined;
    },
    pick({ ms }) {
      const index = indexAtOrBelow(marks, ms, ({ atMs }) => atMs);
      const fromMs = marks[index]?.atMs ?? whole.fromMs;
      return { selection: { range: { fromMs, toMs: marks[index + 1]?.atMs ?? whole.toMs } } };
    },
  };
}

/** The heap after each collection, over a tick for each. */
export function heapTrack(series: readonly Series[]): Track {
  const collections = inOrder(series);
  const heap = curveTrack(
    "Heap after GC",
    collections.map(({ atMs }) => atMs),
    collections.map(({ value }) => value),
    formatBytes,
  );
  return {
    ...heap,
    draw(range, count, scene) {
      const paint = (brush: Brush): void => {
        for (const { atMs } of onePerColumn(collections, range, count)) {
          brush.box({ fromMs: atMs, toMs: atMs }, brush.height - 4, 4, "collector");
        }
      };
      return { ...heap.draw(range, count, scene), paint };
    },
    describe(spot) {
      const kinds = namesOf(within(collections, spot.near));
      const lines = heap.describe?.(spot);
      return kinds.length > 0 ? [...(lines ?? []), `Collected here: ${kinds.join(", ")}`] : lines;
    },
  };
}

/** A rate or a share is of the interval that ends at its reading, and is drawn over that. */
export function counterTrack({ name, unit, atMs, values }: Series, whole: Range): Track {
  const isOfInterval = unit === "B/s" || unit === "%";
  const firstMs = Math.min(whole.fromMs, atMs[0] ?? 0);
  const startsMs = isOfInterval ? [firstMs, ...atMs.slice(0, -1)] : atMs;
  return curveTrack(printable(name), startsMs, values, (value) => formatQuantity(value, unit));
}

/**
 * What is live at the end, summed by when it was allocated: set-up is a step, and a leak a ramp.
 * The sum begins at the left edge, or a large start would flatten it. Over it is the part that the
 * chosen function allocated.
 */
export function survivorTrack(live: Measure): Track {
  return {
    name: "Still live",
    heightPixels: 30,
    inputsOf: ({ choice }) => [choice?.frame],
    draw(range, count, { choice }) {
      const columns = new Columns(range, count);
      const sumsOf = (isWanted: (stack: number) => boolean): Float64Array => {
        const sums = bytesByColumn(live, columns, isWanted);
        sums.forEach((_, column) => addAt(sums, column, sums[column - 1] ?? 0));
        return sums;
      };
      const hasFrame = live.stacksWith(choice?.frame);
      const [all, chosen] = [sumsOf(() => true), sumsOf((stack) => hasFrame[stack] === 1)];
      const curves = [{ values: all, colour: "accent" }];
      if (maxOf(chosen) > 0) {
        curves.push({ values: chosen, colour: "heat" });
      }
      const bytes = maxOf(all);
      return {
        atMs: columns.edges(),
        curves,
        max: bytes * HEADROOM,
        note: `+${formatBytes(bytes)}`,
      };
    },
    describe({ ms }) {
      const bytes = bytesIn(live, { fromMs: -Infinity, toMs: ms });
      return [`${formatBytes(bytes)} allocated by now is live at the end`];
    },
  };
}

function bytesIn(measure: Measure, range: Range): number {
  return measure.amounts.reduce((sum, _, sample) => sum + measure.amountIn(sample, range), 0);
}

function bytesByColumn(
  measure: Measure,
  columns: Columns,
  isWanted: (stack: number) => boolean,
): Float64Array {
  const sums = columns.zeros();
  measure.amounts.forEach((bytes, sample) => {
    const column = columns.at(measure.startsMs[sample] ?? 0);
    if (column >= 0 && column <= columns.count && isWanted(measure.sampleStacks[sample] ?? 0)) {
      addAt(sums, column, bytes);
    }
  });
  return sums;
}

export function allocationTrack(allocations: Measure): Track {
  const rateIn = (bytes: number, ms: number): string => `${formatBytes((1000 * bytes) / ms)}/s`;
  return {
    name: "Allocated",
    heightPixels: 22,
    draw(range, count) {
      const columns = new Columns(range, count);
      const values = bytesByColumn(allocations, columns, () => true);
      const curves = [{ values, colour: "type", isSolid: true }];
      return { atMs: columns.edges(), curves, max: maxOf(values) };
    },
    describe({ near }) {
      return [`Allocating ${rateIn(bytesIn(allocations, near), near.toMs - near.fromMs)}`];
    },
  };
}

/** A quantity that keeps each value until the next. */
function curveTrack(
  name: string,
  atMs: readonly number[],
  values: readonly number[],
  format: (value: number) => string,
): Track {
  const indexAt = (ms: number): number => indexAtOrBelow(atMs, ms, (moment) => moment);
  return {
    name,
    heightPixels: 22,
    draw({ fromMs, toMs }) {
      const [start, end] = [Math.max(indexAt(fromMs), 0), indexAt(toMs) + 1];
      const shown = values.slice(start, end);
      if (shown.length === 0) {
        return {};
      }
      const max = maxOf(shown, -Infinity);
      return {
        atMs: [...atMs.slice(start, end), toMs],
        curves: [{ values: [...shown, itemAt(shown, shown.length - 1)], colour: "accent" }],
        min: -maxOf(shown.map((value) => -value)),
        max: Math.max(max, 0) * HEADROOM,
        note: format(max),
      };
    },
    describe({ ms }) {
      const value = values[indexAt(ms)];
      return value === undefined ? undefined : [`${name}: ${format(value)}`];
    },
  };
}
