import type { Command } from "commander";
import { type Budget, checkBudgets } from "../../analysis/compare/budgets.js";
import { Growth } from "../../analysis/compare/growth.js";
import type { Measure } from "../../analysis/compare/measured.js";
import { UserError } from "../../base/node/errors.js";
import { printable } from "../../base/text.js";
import type { Profile, TraceFilter } from "../../trace/index.js";
import { ExitCode } from "../shared/exit-codes.js";
import { addFilterOptions, filterOf, type FilterOptions } from "../shared/filter-options.js";
import { formatJson } from "../shared/json.js";
import { ask } from "../shared/load-profile.js";
import { inform, writeOutput } from "../shared/output.js";
import { parseAmountBudget, parseGrowthBudget } from "./budget-options.js";
import { adviceOn, formatResults } from "./check-text.js";
import { loadSampledProfile, warnIfUnlike } from "./load-compared.js";

const HELP_FOOTER = `
A name is "update", "update (game.lua)" or "update (game.lua:12)". A limit is a
time (12ms, 1.5s), a share of the trace (30%) or allocated bytes (500kB, 2MB).
Budgets are repeatable. Growth breaks one only by more than its sampling error.

The exit code is 0 if every budget is kept, 1 if one is broken, and 2 if they
cannot be checked, as when a name is unknown, a trace is incomplete, or the
recordings are too short to catch growth of twice its limit.

Examples:
  samplepoint check game.nettrace --max-total update=30% --max-self "[gc]=50ms"
  samplepoint check game.nettrace --baseline main.nettrace --max-growth update=10%`;

interface CheckOptions extends FilterOptions {
  readonly baseline?: string;
  readonly byShare?: boolean;
  readonly json?: boolean;
}

export function addCheckCommand(program: Command): void {
  // One list for all four options keeps the budgets in the order given.
  const budgets: Budget[] = [];
  const adding = (parse: typeof parseAmountBudget, measure: Measure) => (text: string) =>
    budgets.push(parse(text, measure));

  const command = program
    .command("check")
    .description("fail if a function is over its budget")
    .argument("<trace>", "a .nettrace file")
    .option(
      "--max-total <name=limit>",
      "limit a function and all that it calls",
      adding(parseAmountBudget, "total"),
    )
    .option("--max-self <name=limit>", "limit a function alone", adding(parseAmountBudget, "self"))
    .option(
      "--max-growth <name=percent>",
      "limit the growth of its total time over the baseline",
      adding(parseGrowthBudget, "total"),
    )
    .option(
      "--max-self-growth <name=percent>",
      "limit the growth of its self time",
      adding(parseGrowthBudget, "self"),
    )
    .option("--baseline <trace>", "an earlier recording of the same work")
    .option("--by-share", "measure growth in shares, which the machine's speed does not change")
    .option("--json", "print JSON");
  addFilterOptions(command)
    .addHelpText("after", HELP_FOOTER)
    .action((tracePath: string, options: CheckOptions) => check(tracePath, budgets, options));
}

async function check(tracePath: string, budgets: Budget[], options: CheckOptions): Promise<void> {
  requireCoherent(budgets, options);
  const profile = await loadWholeProfile(tracePath, filterOf(options));
  let growth: Growth | undefined;
  if (options.baseline !== undefined) {
    const baseline = await loadWholeProfile(options.baseline, filterOf(options));
    warnIfUnlike(baseline, profile);
    growth = new Growth(baseline, profile, options.byShare ?? false);
  }

  const results = ask(tracePath, () => checkBudgets(profile, budgets, growth));
  const isBroken = results.some(({ verdict }) => verdict === "broken");
  const undecided = results.filter(({ verdict }) => verdict === "undecided");
  const passed = !isBroken && undecided.length === 0;
  if (!passed) {
    process.exitCode = isBroken ? ExitCode.budgetBroken : ExitCode.ourError;
  }
  await writeOutput([
    options.json ? formatJson({ passed, budgets: results }) : formatResults(results),
  ]);
  undecided.map(adviceOn).forEach(inform);
}

function requireCoherent(budgets: readonly Budget[], { baseline, byShare }: CheckOptions): void {
  const limitsGrowth = budgets.some(({ unit }) => unit === "growth");
  if (!limitsGrowth && (baseline !== undefined || byShare)) {
    throw new UserError("--baseline and --by-share need a budget such as --max-growth update=10%");
  }
  if (budgets.length === 0) {
    throw new UserError("check needs a budget, such as --max-total update=30%");
  }
  if (limitsGrowth && baseline === undefined) {
    throw new UserError("a budget on growth needs --baseline");
  }
}

/** What is missing from a trace could be just what breaks a budget. */
async function loadWholeProfile(path: string, filter: TraceFilter): Promise<Profile> {
  const profile = await loadSampledProfile(path, filter);
  const flaw = flawOf(profile);
  if (flaw !== undefined) {
    throw new UserError(`cannot check budgets by ${printable(path)}, since it ${flaw}`);
  }
  return profile;
}

function flawOf({ truncated, lostEvents, unreadBytes }: Profile): string | undefined {
  if (truncated) {
    return "is cut short";
  }
  if (unreadBytes > 0) {
    return "goes on after its end";
  }
  return lostEvents > 0 ? "lost events" : undefined;
}
