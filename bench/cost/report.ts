import { type Comparison, titleOf } from "./comparisons.js";
import { BASELINE } from "./configurations.js";
import { formatColumns, formatEstimate } from "./format.js";
import { estimateOverall, geometricMean } from "./statistics.js";
import type { Finding } from "./targets.js";
import type { Timings } from "./timings.js";

export function ratioTable(
  comparisons: readonly Comparison[],
  programs: readonly string[],
  timings: Timings,
): string {
  const rowFor = (label: string, names: readonly string[]): string[] => {
    const seconds = geometricMean(names.flatMap((name) => timings.seconds(name, BASELINE)));
    const estimates = comparisons.map((comparison) =>
      estimateOverall(names.map((name) => timings.ratios(name, comparison))),
    );
    return [label, seconds.toFixed(3), ...estimates.map(formatEstimate)];
  };

  const titles = ["program", `${BASELINE} (s)`, ...comparisons.map(titleOf)];
  return formatColumns(titles, [
    ...programs.map((name) => rowFor(name, [name])),
    rowFor("geometric mean", programs),
  ]);
}

export function verdictTable(findings: readonly Finding[]): string {
  const table = formatColumns(
    ["target", "measured", "verdict"],
    findings.map(({ target, measured, verdict }) => [target, measured, verdict]),
  );
  return findings.some(({ verdict }) => verdict === "undecided")
    ? `${table}\n\nUndecided: the 95% interval includes the bound. More rounds narrow it.`
    : table;
}
