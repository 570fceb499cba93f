import type { Command } from "commander";
import { compareProfiles } from "../../analysis/compare/comparison.js";
import { formatComparison } from "./diff-text.js";
import { addFilterOptions, filterOf, type FilterOptions } from "../shared/filter-options.js";
import { formatJson } from "../shared/json.js";
import { loadSampledProfile, warnIfUnlike } from "./load-compared.js";
import { writeOutput } from "../shared/output.js";
import { topOption } from "../shared/report-parts.js";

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
    .argument("<before>", "a .nettrace file")
    .argument("<after>", "a later recording of the same work")
    .option("--total", "compare total time, and not self time")
    .option("--json", "print JSON, which always has every row")
    .addOption(topOption());
  addFilterOptions(command).addHelpText("after", HELP_FOOTER).action(diff);
}

async function diff(beforePath: string, afterPath: string, options: DiffOptions): Promise<void> {
  const before = await loadSampledProfile(beforePath, filterOf(options));
  const after = await loadSampledProfile(afterPath, filterOf(options));
  warnIfUnlike(before, after);
  const comparison = compareProfiles(before, after, options.total ? "total" : "self");
  await writeOutput([
    options.json ? formatJson(comparison) : formatComparison(comparison, options.top),
  ]);
}
