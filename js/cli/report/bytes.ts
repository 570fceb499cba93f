// The paragraphs that `--allocations` and `--live` show in place of time.

import { toDecimals } from "../../analysis/viewer/format.js";
import { printable } from "../../base/text.js";
import {
  type Allocations,
  type Bytes,
  type CollectionSummary,
  type Profile,
  requireAllocations,
  requireLive,
  type SpanOfBytes,
  summarizeAllocations,
  summarizeOverTime,
  type TypeSummary,
} from "../../trace/index.js";
import {
  countOf,
  formatSize,
  formatPercent,
  FUNCTION_COLUMN,
  LINE_COLUMNS,
  mostUnsureBytes,
  topTable,
  unsureMark,
  unsureNote,
} from "../shared/report-parts.js";
import { type Column, formatTable } from "../shared/table.js";

const BAR_WIDTH = 30;
const INEXACT =
  "The program was stopped in mid-step, so these are what outlived its last whole collection.";

export function allocationParagraphs(
  profile: Profile,
  { top, lines: withLines = false }: { readonly top: number; readonly lines?: boolean },
): string[][] {
  const allocations = requireAllocations(profile);
  const { bytes, samples, intervalBytes } = allocations;
  const cycles = describeCollections(profile.collections);
  if (bytes === 0) {
    return [["Too little was allocated for a sample."], cycles];
  }
  return [
    [
      `Allocated about ${formatSize(bytes)}, ` +
        `from ${countOf(samples, "sample")} at an interval of ${intervalBytes} bytes`,
    ],
    ...byteTables(allocations, top, withLines, mostUnsureBytes(allocations)),
    cycles,
  ];
}

export function liveParagraphs(profile: Profile, top: number): string[][] {
  const live = requireLive(profile);
  const doubt = live.isExact ? [] : [INEXACT];
  if (live.bytes === 0) {
    return [["Live at the end: none of the sampled allocations", ...doubt]];
  }
  const amount = `about ${formatSize(live.bytes)}, from ${countOf(live.samples, "sample")}`;
  return [
    [`Live at the end: ${amount}`, ...doubt],
    ...byteTables(live, top, true, 0),
    overTimeTable(summarizeOverTime(live)),
  ];
}

/** `unsureBytes` is 0 where samples differ in weight, and then no size is marked as unsure. */
function byteTables(
  allocations: Allocations,
  top: number,
  withLines: boolean,
  unsureBytes: number,
): string[][] {
  const { functions, lines, types } = summarizeAllocations(allocations);
  const size = (bytes: number): string => unsureMark(bytes, unsureBytes) + formatSize(bytes);
  const columns = byteColumns(allocations.bytes, size);
  const shown = [...functions.slice(0, top), ...(withLines ? lines.slice(0, top) : [])]
    .flatMap((row) => [row.selfBytes, row.totalBytes])
    .concat(types.slice(0, top).map((row) => row.bytes));
  return [
    topTable([...columns, FUNCTION_COLUMN], functions, top, "function"),
    withLines ? topTable([...columns, ...LINE_COLUMNS], lines, top, "line") : [],
    topTable(typeColumns(allocations.bytes, size), types, top, "type"),
    unsureNote(shown, unsureBytes, "size"),
  ];
}

function overTimeTable(spans: readonly SpanOfBytes[]): string[] {
  const most = Math.max(...spans.map(({ bytes }) => bytes));
  const columns: Column<SpanOfBytes>[] = [
    { title: "Allocated from ms", align: "right", cell: (row) => toDecimals(row.fromMs, 1) },
    { title: "To ms", align: "right", cell: (row) => toDecimals(row.toMs, 1) },
    { title: "Still live", align: "right", cell: (row) => formatSize(row.bytes) },
    {
      title: "",
      align: "left",
      cell: (row) => "#".repeat(Math.round((BAR_WIDTH * row.bytes) / most)),
    },
  ];
  return spans.length > 0 ? formatTable(columns, spans) : [];
}

function byteColumns(allBytes: number, size: (bytes: number) => string): Column<Bytes>[] {
  return [
    { title: "Self", align: "right", cell: (row) => size(row.selfBytes) },
    { title: "Self %", align: "right", cell: (row) => formatPercent(row.selfBytes / allBytes) },
    { title: "Total", align: "right", cell: (row) => size(row.totalBytes) },
    { title: "Total %", align: "right", cell: (row) => formatPercent(row.totalBytes / allBytes) },
  ];
}

function typeColumns(allBytes: number, size: (bytes: number) => string): Column<TypeSummary>[] {
  return [
    { title: "Bytes", align: "right", cell: (row) => size(row.bytes) },
    { title: "Share", align: "right", cell: (row) => formatPercent(row.bytes / allBytes) },
    { title: "Blocks", align: "right", cell: (row) => String(row.objects) },
    { title: "Type", align: "left", cell: (row) => printable(row.type) },
  ];
}

function describeCollections(collections: readonly CollectionSummary[]): string[] {
  const lines = collections.map(
    ({ kind, count, maxHeapBytes, lastHeapBytes }) =>
      `Collector: ${countOf(count, `${printable(kind)} cycle`)}, leaving at most ` +
      `${formatSize(maxHeapBytes)} in the heap and ${formatSize(lastHeapBytes)} after the last`,
  );
  return lines.length > 0 ? lines : ["Collector: no cycle ended"];
}
