import type { Comparison, FunctionChange } from "../../analysis/compare/comparison.js";
import { toDecimals } from "../../analysis/viewer/format.js";
import {
  countOf,
  formatMs,
  formatPercent,
  FUNCTION_COLUMN,
  joinParagraphs,
  topTable,
  withSign,
} from "../shared/report-parts.js";
import type { Column } from "../shared/table.js";

/** A common change smaller than this is not worth a sentence. */
const NOTABLE_SCALE = 1.1;

const COLUMNS: readonly Column<FunctionChange>[] = [
  { title: "Before ms", align: "right", cell: (row) => toDecimals(row.beforeMs, 1) },
  { title: "After ms", align: "right", cell: (row) => toDecimals(row.afterMs, 1) },
  {
    title: "Change ms",
    align: "right",
    cell: (row) => withSign(toDecimals(row.changeMs, 1)),
  },
  { title: "Error ms", align: "right", cell: (row) => toDecimals(row.errorMs, 1) },
  { title: "Change", align: "right", cell: describeChange },
  { title: "Verdict", align: "left", cell: (row) => row.verdict },
  FUNCTION_COLUMN,
];

export function formatComparison(comparison: Comparison, top: number): string {
  const { beforeMs, afterMs, commonScale, functions } = comparison;
  const heading = [
    `Busy time went from ${formatMs(beforeMs)} to ${formatMs(afterMs)} ` +
      `(${describeChange(comparison)}).`,
  ];
  // If every change is noise, so is the factor that they have in common.
  const isRelevant = functions.some(({ verdict }) => verdict !== "noise");
  if (isRelevant && commonScale !== null && isNotable(commonScale)) {
    heading.push(
      `Most functions took ${toDecimals(commonScale, 2)} times as long, as after a change in ` +
        "the machine's speed or the run's length.",
    );
  }
  heading.push(describeOutcome(comparison));
  return joinParagraphs([heading, topTable(COLUMNS, functions, top, "function")]);
}

function isNotable(scale: number): boolean {
  return Math.max(scale, 1 / scale) >= NOTABLE_SCALE;
}

function describeOutcome({ functions, measure }: Comparison): string {
  const [slower = 0, faster = 0] = ["slower", "faster"].map(
    (wanted) => functions.filter(({ verdict }) => verdict === wanted).length,
  );
  return slower + faster === 0
    ? `By ${measure} time, no function stands out from the noise and from the others.`
    : `By ${measure} time, ${countOf(slower, "function")} got slower and ${faster} faster.`;
}

function describeChange({ beforeMs, afterMs }: { beforeMs: number; afterMs: number }): string {
  if (beforeMs === 0 || afterMs === 0) {
    return beforeMs === 0 ? "new" : "gone";
  }
  return withSign(formatPercent(afterMs / beforeMs - 1));
}
