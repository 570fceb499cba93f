import { printable } from "../../base/text.js";
import {
  type Bytes,
  type CollectionSummary,
  type Profile,
  requireAllocations,
  summarizeAllocations,
  type TypeSummary,
} from "../../trace/index.js";
import {
  countOf,
  formatBytes,
  formatPercent,
  FUNCTION_COLUMN,
  LINE_COLUMNS,
  topTable,
} from "../shared/report-parts.js";
import type { Column } from "../shared/table.js";

/** The paragraphs that `--allocations` shows in place of time. */
export function allocationParagraphs(
  profile: Profile,
  { top, lines: withLines }: { readonly top: number; readonly lines?: boolean },
): string[][] {
  const allocations = requireAllocations(profile);
  const { bytes, samples, intervalBytes } = allocations;
  const cycles = describeCollections(profile.collections);
  if (bytes === 0) {
    return [[`Too little was allocated for a sample every ${intervalBytes} bytes.`], cycles];
  }

  const { functions, lines, types } = summarizeAllocations(allocations);
  const columns = byteColumns(bytes);
  return [
    [
      `Allocated about ${formatBytes(bytes)}, ` +
        `from ${countOf(samples, "sample")} at an interval of ${intervalBytes} bytes`,
    ],
    topTable([...columns, FUNCTION_COLUMN], functions, top, "function"),
    withLines ? topTable([...columns, ...LINE_COLUMNS], lines, top, "line") : [],
    topTable(typeColumns(bytes), types, top, "type"),
    cycles,
  ];
}

function byteColumns(allBytes: number): Column<Bytes>[] {
  return [
    { title: "Self", align: "right", cell: (row) => formatBytes(row.selfBytes) },
    { title: "Self %", align: "right", cell: (row) => formatPercent(row.selfBytes / allBytes) },
    { title: "Total", align: "right", cell: (row) => formatBytes(row.totalBytes) },
    { title: "Total %", align: "right", cell: (row) => formatPercent(row.totalBytes / allBytes) },
  ];
}

function typeColumns(allBytes: number): Column<TypeSummary>[] {
  return [
    { title: "Bytes", align: "right", cell: (row) => formatBytes(row.bytes) },
    { title: "Share", align: "right", cell: (row) => formatPercent(row.bytes / allBytes) },
    { title: "Objects", align: "right", cell: (row) => String(row.objects) },
    { title: "Type", align: "left", cell: (row) => printable(row.type) },
  ];
}

function describeCollections(collections: readonly CollectionSummary[]): string[] {
  const lines = collections.map(
    ({ kind, count, maxHeapBytes, lastHeapBytes }) =>
      `Collector: ${countOf(count, `${printable(kind)} cycle`)}, leaving at most ` +
      `${formatBytes(maxHeapBytes)} in the heap and ${formatBytes(lastHeapBytes)} after the last`,
  );
  return lines.length > 0 ? lines : ["Collector: no cycle ended"];
}
