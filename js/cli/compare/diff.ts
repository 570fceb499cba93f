import type { Command } from "commander";
import {
  compareProfiles,
  type Comparison,
  type FunctionChange,
} from "../../analysis/compare/comparison.js";
import { describeComparison } from "../../analysis/viewer/describe-comparison.js";
import { formatChange, toDecimals } from "../../analysis/viewer/format.js";
import { addFilterOptions, type FilterOptions } from "../shared/filter-options.js";
import { formatJson } from "../shared/json.js";
import { writeOutput } from "../shared/output.js";
import {
  formatMs,
  FUNCTION_COLUMN,
  joinParagraphs,
  topOption,
  topTable,
  withSign,
} from "../shared/report-parts.js";
import type { Column } from "../shared/table.js";
import { Traces } from "../shared/traces.js";
import { loadSampledProfile, warnIfUnlike } from "./load-compared.js";

const HELP_FOOTER = `
Verdicts:
  slower, faster  it changed by more than its error, and not as the others did
  larger share,   it did not follow a change in nearly all the others
  smaller share
  in step         it changed as they did: another machine, or a longer run
  noise           the change is within its error

The exit code is 0 whatever changed. To fail a build, use "samplepoint check".

Example:
  samplepoint diff before.nettrace after.nettrace`;

interface DiffOptions extends FilterOptions {
  readonly total?: boolean;
  readonly json?: boolean;
  readonly top: number;
}

export function addDiffCommand(program: Command): void {
  const command = program
    .command("diff")
    .description("rank what changed between two traces, and tell change from noise")
    .argument("<before>", "a .nettrace file, or a folder of them to add up")
    .argument("<after>", "a later trace of the same work, or a folder")
    .option("--total", "compare total time, and not self time")
    .option("--json", "print JSON, which always has every row")
    .addOption(topOption());
  addFilterOptions(command).addHelpText("after", HELP_FOOTER).action(diff);
}

async function diff(beforePath: string, afterPath: string, options: DiffOptions): Promise<void> {
  const before = await loadSampledProfile(new Traces([beforePath]), options, { live: false });
  const after = await loadSampledProfile(new Traces([afterPath]), options, { live: false });
  warnIfUnlike(before, after);
  const comparison = compareProfiles(before, after, options.total ? "total" : "self");
  await writeOutput([
    options.json ? formatJson(comparison) : formatComparison(comparison, options.top),
  ]);
}

const COLUMNS: readonly Column<FunctionChange>[] = [
  { title: "Before ms", align: "right", cell: (row) => toDecimals(row.beforeMs, 1) },
  { title: "After ms", align: "right", cell: (row) => toDecimals(row.afterMs, 1) },
  {
    title: "Change ms",
    align: "right",
    cell: (row) => withSign(toDecimals(row.changeMs, 1)),
  },
  { title: "Error ms", align: "right", cell: (row) => toDecimals(row.errorMs, 1) },
  { title: "Change", align: "right", cell: formatChange },
  { title: "Verdict", align: "left", cell: (row) => row.verdict },
  FUNCTION_COLUMN,
];

function formatComparison(comparison: Comparison, top: number): string {
  return joinParagraphs([
    describeComparison(comparison, formatMs),
    topTable(COLUMNS, comparison.functions, top, "function"),
  ]);
}
