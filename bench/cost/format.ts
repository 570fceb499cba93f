import { formatTable } from "../../js/cli/shared/table.js";
import { type Estimate, judge } from "./statistics.js";

export function formatEstimate({ ratio, low, high }: Estimate): string {
  const interval = Number.isFinite(high) ? ` [${low.toFixed(3)}, ${high.toFixed(3)}]` : "";
  return ratio.toFixed(3) + interval;
}

/** A bound that is missed is shown, and fails the benchmark. */
export function formatAgainstBound(estimate: Estimate, bound = Infinity): string {
  if (judge(estimate, bound).verdict === "met") {
    return formatEstimate(estimate);
  }
  process.exitCode = 1;
  return `${formatEstimate(estimate)} > ${String(bound)}`;
}

export function formatColumns(titles: readonly string[], rows: readonly string[][]): string {
  const columns = titles.map((title, index) => ({
    title,
    align: "left" as const,
    cell: (row: string[]) => row[index] ?? "",
  }));
  return formatTable(columns, rows).join("\n");
}
