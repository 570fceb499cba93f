// The small tables, for the part of the trace that is selected.

import { addAt, sumOf } from "../../../../base/maps.js";
import { FRAME_LABEL } from "../../../../base/slow-frames.js";
import { printable } from "../../../../base/text.js";
import {
  formatBytes,
  formatMoment,
  formatMs,
  formatNumber,
  formatQuantity,
  formatShare,
} from "../../format.js";
import type { Series, Summaries } from "../../page-data.js";
import type { Range } from "../model/measure.js";
import { labelName } from "../model/names.js";
import type { Scene, State, Trace, Update } from "../model/scene.js";
import { itemAt } from "../model/tree.js";
import type { View } from "../model/view.js";
import { button, byId, element } from "../parts/dom.js";
import { table } from "./cells.js";

const MAX_ROWS = 200;
const MAX_SLOW_ROUNDS = 20;

interface TextRow {
  readonly cells: readonly string[];
  /** What a click on its first cell does. */
  readonly change?: Partial<State>;
}

interface TextTable {
  readonly title: string;
  readonly columns: readonly string[];
  readonly rows: readonly TextRow[];
}

export function showSummaries(trace: Trace, scene: Scene, update: Update): void {
  const events = eventsIn(trace, scene);
  const tables = [
    slowTable(trace),
    typeTable(scene.view),
    labelTable(trace, scene.view),
    collectionTable(events),
    markTable(events),
    counterTable(events),
  ];
  const shown = scene.changes === null ? tables.filter(({ rows }) => rows.length > 0) : [];
  byId("tables").replaceChildren(...shown.map((one) => card(one, update)));
}

function card({ title, columns, rows }: TextTable, update: Update): HTMLElement {
  const choose = (change: Partial<State>): void => {
    update(change, "step");
    // This table is far below what it changes, and is about to be replaced.
    byId("tracks").focus();
  };
  const tableRows = rows.slice(0, MAX_ROWS).map(({ cells, change }) => {
    const [name = "", ...rest] = cells.map(printable);
    const first = change === undefined ? name : button("link", () => choose(change), name);
    return element("tr", "", ...[first, ...rest].map((cell) => element("td", "", cell)));
  });
  const heading = rows.length > MAX_ROWS ? `${title} (the first ${MAX_ROWS})` : title;
  const scroller = element("div", "scroller", table(columns, tableRows));
  const section = element("section", "card", element("h2", "", heading), scroller);
  section.setAttribute("aria-label", title);
  return section;
}

function slowTable(trace: Trace): TextTable {
  const { rounds, data } = trace;
  return {
    title: `Slowest ${rounds.noun.toLowerCase()}s of the trace`,
    columns: [rounds.noun, "Time", "At", "Most self time"],
    rows: [...rounds.slow].slice(0, MAX_SLOW_ROUNDS).map((round) => {
      const leader = rounds.leaderOf(round, data.labelSets).name;
      const cells = [round.name, formatMs(round.ms), formatMoment(round.fromMs), leader];
      return { cells, change: trace.stateOfRound(round) };
    }),
  };
}

function typeTable(view: View): TextTable {
  const { types, stackTypes } = view.measure;
  const [bytes, objects] = [new Float64Array(types.length), new Float64Array(types.length)];
  stackTypes.forEach((type, stack) => {
    addAt(bytes, type, itemAt(view.amountsByStack, stack));
    addAt(objects, type, itemAt(view.objectsByStack, stack));
  });
  return {
    title: "Objects by type",
    columns: ["Type", "Bytes", "Share", "Blocks"],
    rows: largestFirst(bytes).map(([type, amount]) => ({
      cells: [
        itemAt(types, type),
        view.amount(amount),
        view.share(amount),
        formatNumber(Math.round(itemAt(objects, type))),
      ],
    })),
  };
}

function labelTable({ data, time }: Trace, view: View): TextTable {
  if (data.history === null) {
    const allMs = sumOf(time.amounts, (ms) => ms);
    const rows = data.summaries.labels
      .flatMap(({ key, values }) => values.map(({ value, ms }) => ({ key, value, ms })))
      .sort((a, b) => b.ms - a.ms)
      .map(({ key, value, ms }) => ({
        cells: [labelName([key, value]), formatMs(ms), formatShare(ms, allMs)],
      }));
    return { title: "Labels", columns: ["Label", "Time", "Share"], rows };
  }
  const amounts = new Float64Array(data.labels.length);
  view.amountsByLabelSet.forEach((amount, set) => {
    for (const label of itemAt(data.labelSets, set)) {
      // Frames have a track and a table of their own, and would crowd the rest out.
      addAt(amounts, label, itemAt(data.labels, label)[0] === FRAME_LABEL ? 0 : amount);
    }
  });
  return {
    title: "Labels",
    columns: ["Label", view.measure.unit === "ms" ? "Time" : "Bytes", "Share"],
    rows: largestFirst(amounts)
      .slice(0, MAX_ROWS + 1)
      .map(([label, amount]) => ({
        cells: [labelName(itemAt(data.labels, label)), view.amount(amount), view.share(amount)],
        change: { selection: { range: view.selection.range, label } },
      })),
  };
}

/** The indexes whose amounts are above 0, with those. */
function largestFirst(amounts: Float64Array): [index: number, amount: number][] {
  const found: [number, number][] = [];
  amounts.forEach((amount, index) => amount > 0 && found.push([index, amount]));
  return found.sort(([, a], [, b]) => b - a);
}

type Events = Omit<Summaries, "labels">;

/** As on the command line, a range selects these and a label does not. A frame has a range. */
function eventsIn({ data, rounds }: Trace, { view: { selection } }: Scene): Events {
  const range = selection.range ?? rounds.selectedIn(selection);
  if (range === undefined || data.history === null) {
    return data.summaries;
  }
  const { marks, collections, counters } = data.history;
  const largest = (values: readonly number[]): number => values.reduce((a, b) => Math.max(a, b));
  return {
    marks: inRange(range, marks).map(([{ name, atMs }, cut]) => {
      const moments = cut(atMs);
      return { name, count: moments.length, firstMs: moments[0] ?? 0, lastMs: moments.at(-1) ?? 0 };
    }),
    collections: inRange(range, collections).map(([{ name, values, counts, peaks }, cut]) => ({
      kind: name,
      count: sumOf(cut(counts), (count) => count),
      maxHeapBytes: largest(cut(peaks)),
      lastHeapBytes: cut(values).at(-1) ?? 0,
    })),
    counters: inRange(range, counters).map(([{ name, unit, values: all }, cut]) => {
      const values = cut(all);
      return {
        name,
        unit,
        count: values.length,
        min: values.reduce((a, b) => Math.min(a, b)),
        mean: sumOf(values, (value) => value / values.length),
        max: largest(values),
        last: values.at(-1) ?? 0,
      };
    }),
  };
}

/** The series that have anything in the range, each with a way to cut its columns to it. */
function inRange<Kind extends Series>(
  { fromMs, toMs }: Range,
  all: readonly Kind[],
): (readonly [Kind, (column: readonly number[]) => number[]])[] {
  return all.flatMap((series) => {
    const start = series.atMs.findIndex((ms) => ms >= fromMs);
    const end = series.atMs.findLastIndex((ms) => ms <= toMs) + 1;
    const cut = (column: readonly number[]): number[] => column.slice(start, end);
    return start < 0 || start >= end ? [] : [[series, cut] as const];
  });
}

function collectionTable({ collections }: Events): TextTable {
  return {
    title: "Collector cycles",
    columns: ["Kind", "Cycles", "Largest heap after", "Last heap after"],
    rows: collections.map(({ kind, count, maxHeapBytes, lastHeapBytes }) => ({
      cells: [kind, formatNumber(count), formatBytes(maxHeapBytes), formatBytes(lastHeapBytes)],
    })),
  };
}

function markTable({ marks }: Events): TextTable {
  return {
    title: "Marks",
    columns: ["Mark", "Count", "First", "Last"],
    rows: marks.slice(0, MAX_ROWS + 1).map(({ name, count, firstMs, lastMs }) => ({
      cells: [name, formatNumber(count), formatMoment(firstMs), formatMoment(lastMs)],
    })),
  };
}

function counterTable({ counters }: Events): TextTable {
  return {
    title: "Counters",
    columns: ["Counter", "Min", "Mean", "Max", "Last"],
    rows: counters.map(({ name, unit, min, mean, max, last }) => ({
      cells: [name, ...[min, mean, max, last].map((value) => formatQuantity(value, unit))],
    })),
  };
}
