import type { BudgetResult, Unit } from "../../analysis/compare/budgets.js";
import {
  countOf,
  formatBytes,
  formatMs,
  formatPercent,
  FUNCTION_COLUMN,
  joinParagraphs,
  withSign,
} from "../shared/report-parts.js";
import { formatTable, type Column } from "../shared/table.js";

const UNITS: Readonly<Record<Unit, { noun: string; format: (amount: number) => string }>> = {
  ms: { noun: "time", format: formatMs },
  share: { noun: "share", format: formatPercent },
  bytes: { noun: "bytes", format: formatBytes },
  growth: {
    noun: "growth",
    format: (growth) => (growth === Infinity ? "new" : withSign(formatPercent(growth))),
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
  const count = (wanted: BudgetResult["verdict"]): number =>
    results.filter(({ verdict }) => verdict === wanted).length;
  const undecided = count("undecided") > 0 ? `, and ${count("undecided")} undecided` : "";
  const outcome = [
    `${count("broken")} of ${countOf(results.length, "budget")} broken${undecided}.`,
  ];
  if (count("noise") > 0) {
    outcome.push("Noise is over its limit by less than the sampling error. Longer runs can tell.");
  }
  return joinParagraphs([formatTable(COLUMNS, results), outcome]);
}

export function adviceOn({ name, neededMs = 0 }: BudgetResult): string {
  const seconds = Math.ceil(Number((neededMs / 1000).toPrecision(2)));
  return (
    `the sampling error of ${name} is too large to catch growth of twice its limit; ` +
    `record both traces for at least ${seconds} s, or at a shorter --interval`
  );
}
