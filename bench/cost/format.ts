import { formatTable } from "../../js/cli/shared/table.js";
import type { Estimate } from "./statistics.js";

export function formatEstimate({ ratio, low, high }: Estimate): string {
  const interval = Number.isFinite(high) ? ` [${low.toFixed(3)}, ${high.toFixed(3)}]` : "";
  return ratio.toFixed(3) + interval;
}

export function formatColumns(titles: readonly string[], rows: readonly string[][]): string {
  const columns = titles.map((title, index) => ({
    title,
    align: "left" as const,
    cell: (row: string[]) => row[index] ?? "",
  }));
  return formatTable(columns, rows).join("\n");
}
