import { type Comparison, titleOf } from "./comparisons.js";
import { formatColumns, formatEstimate } from "./format.js";
import type { Program } from "./programs.js";
import { estimateOverall, geometricMean } from "./statistics.js";
import type { Finding } from "./targets.js";
import type { Timings } from "./timings.js";

interface Row {
  readonly label: string;
  readonly programs: readonly Program[];
}

/** Each program, then the geometric mean of each kind. */
function rowsFor(programs: readonly Program[]): Row[] {
  const kinds = [...new Set(programs.map(({ kind }) => kind))];
  return [
    ...programs.map((program) => ({ label: program.name, programs: [program] })),
    ...kinds.map((kind) => ({
      label: `mean, ${kind}`,
      programs: programs.filter((program) => program.kind === kind),
    })),
  ];
}

function ratioCell(comparison: Comparison, { programs }: Row, timings: Timings): string {
  const ratios = programs
    .map(({ name }) => timings.ratios(name, comparison))
    .filter((byRound) => byRound.length > 0);
  if (ratios.length === 0) {
    return "n/a";
  }
  const coverage =
    ratios.length < programs.length ? ` (${ratios.length} of ${programs.length})` : "";
  return formatEstimate(estimateOverall(ratios)) + coverage;
}

/** `timed` is the configuration whose seconds stand beside the ratios. */
export function ratioTable(
  timed: string,
  judged: readonly Comparison[],
  programs: readonly Program[],
  timings: Timings,
): string {
  // One ratio may be judged on several kinds of program.
  const comparisons = [...new Map(judged.map((each) => [titleOf(each), each])).values()];
  const rows = rowsFor(programs).map((row) => {
    const seconds = geometricMean(row.programs.flatMap(({ name }) => timings.seconds(name, timed)));
    const ratios = comparisons.map((comparison) => ratioCell(comparison, row, timings));
    return [row.label, seconds.toFixed(3), ...ratios];
  });
  return formatColumns(["program", `${timed} (s)`, ...comparisons.map(titleOf)], rows);
}

export function verdictTable(findings: readonly Finding[]): string {
  const table = formatColumns(
    ["target", "measured", "verdict"],
    findings.map(({ target, measured, verdict, isClose }) => [
      target,
      measured,
      isClose ? `${verdict}, close` : verdict,
    ]),
  );
  return findings.some(({ isClose }) => isClose)
    ? `${table}\n\nClose: the 95% interval includes the bound. More rounds narrow it.`
    : table;
}
