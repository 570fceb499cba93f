import type { BudgetResult, Unit } from "../compare/budgets.js";
import {
  countOf,
  formatBytes,
  formatMs,
  formatPercent,
  FUNCTION_COLUMN,
  joinParagraphs,
  withSign,
} from "./report-parts.js";
import { formatTable, type Column } from "./table.js";

const UNITS: Readonly<Record<Unit, { noun: string; format: (amount: number) => string }>> = {
  ms: { noun: "time", format: formatMs },
  share: { noun: "share", format: formatPercent },
  bytes: { noun: "bytes", format: formatBytes },
  growth: {
    noun: "growth",
    format: (growth) => (growth === Infinity ? "new" : withSign(growth, formatPercent(growth))),
  },
};

const COLUMNS: readonly Column<BudgetResult>[] = [
  { title: "Verdict", align: "left", cell: (row) => row.verdict },
  { title: "Budget", align: "left", cell: (row) => `${row.measure} ${UNITS[row.unit].noun}` },
  { title: "Measured", align: "right", cell: (row) => UNITS[row.unit].format(row.value) },
  { title: "Limit", align: "right", cell: (row) => UNITS[row.unit].format(row.limit) },
  FUNCTION_COLUMN,
];

export function formatResults(results: readonly BudgetResult[]): string {
  const broken = results.filter(({ verdict }) => verdict === "broken").length;
  const outcome = [`${broken} of ${countOf(results.length, "budget")} broken.`];
  if (results.some(({ verdict }) => verdict === "noise")) {
    outcome.push("Noise is over its limit by less than the sampling error. Longer runs can tell.");
  }
  return joinParagraphs([formatTable(COLUMNS, results), outcome]);
}
