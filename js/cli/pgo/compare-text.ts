import type {
  FunctionComparison,
  PgoComparison,
  Presence,
  Scores,
} from "../../analysis/pgo/comparison.js";
import { sumOf } from "../../base/maps.js";
import { printable } from "../../base/text.js";
import {
  countOf,
  formatPercent,
  FUNCTION_COLUMN,
  joinParagraphs,
  topTable,
} from "../shared/report-parts.js";
import type { Column } from "../shared/table.js";

const PRESENCE_TEXTS: Readonly<Record<Presence, string>> = {
  both: "In both",
  "only A": "Only in A",
  "only B": "Only in B",
  changed: "With other code in A than in B",
};

const COLUMNS: readonly Column<FunctionComparison>[] = [
  { title: "A %", align: "right", cell: (row) => (row.a ? formatPercent(row.shareA) : "-") },
  { title: "B %", align: "right", cell: (row) => (row.b ? formatPercent(row.shareB) : "-") },
  scoreColumn("Block overlap", "blockOverlap"),
  scoreColumn("Edge overlap", "edgeOverlap"),
  scoreColumn("Spearman", "spearman"),
  FUNCTION_COLUMN,
];

function scoreColumn(title: string, score: keyof Scores): Column<FunctionComparison> {
  const cell = (row: FunctionComparison): string => {
    if (row.presence === "both") {
      return row[score].toFixed(3);
    }
    return score === "blockOverlap" ? row.presence : "-";
  };
  return { title, align: "right", cell };
}

export function formatPgoComparison(
  comparison: PgoComparison,
  [nameOfA, nameOfB]: readonly [string, string],
  top: number,
): string {
  const { blockOverlap, edgeOverlap, spearman, functionOverlap, functions } = comparison;
  return joinParagraphs([
    [`A is ${printable(nameOfA)}`, `B is ${printable(nameOfB)}`],
    [
      `Block overlap     ${blockOverlap.toFixed(3)}`,
      `Edge overlap      ${edgeOverlap.toFixed(3)}`,
      `Spearman          ${spearman.toFixed(3)}`,
      `Function overlap  ${functionOverlap.toFixed(3)}`,
    ],
    Object.entries(PRESENCE_TEXTS).flatMap(([wanted, text]) => {
      const rows = functions.filter(({ presence }) => presence === wanted);
      const weight = formatPercent(sumOf(rows, (row) => row.weight));
      return rows.length > 0
        ? [`${text}: ${countOf(rows.length, "function")}, with ${weight} of the weight`]
        : [];
    }),
    topTable(COLUMNS, functions, top, "function"),
  ]);
}
