import { type Command, InvalidArgumentError } from "commander";
import {
  type Budget,
  type BudgetResult,
  checkBudgets,
  type Unit,
  WHOLE_PROGRAM,
} from "../../analysis/compare/budgets.js";
import { Growth } from "../../analysis/compare/growth.js";
import type { Measure } from "../../analysis/compare/measured.js";
import { UserError } from "../../base/node/errors.js";
import { printable } from "../../base/text.js";
import type { Profile } from "../../trace/index.js";
import { addFilterOptions, type FilterOptions } from "../shared/filter-options.js";
import { formatJson } from "../shared/json.js";
import { ask } from "../shared/load-profile.js";
import { ExitCode, inform, writeOutput } from "../shared/output.js";
import {
  BYTE_UNITS,
  countOf,
  formatSize,
  formatMs,
  formatPercent,
  FUNCTION_COLUMN,
  joinParagraphs,
  withSign,
} from "../shared/report-parts.js";
import { warnOfUnusedMaps } from "../shared/source-map-options.js";
import { type Column, formatTable } from "../shared/table.js";
import { Traces } from "../shared/traces.js";
import {
  loadSampledProfile,
  missingMapOf,
  unequalCountsOf,
  warnIfUnlike,
} from "./load-compared.js";

const HELP_FOOTER = `
A name is "update", "update (game.lua)" or "update (game.lua:12)". A limit is a
time (12ms, 1.5s), a share of the trace (30%) or allocated bytes (500kB, 2MB).
Budgets are repeatable. Growth breaks one only by more than its sampling error.

The exit code is 0 if every budget is kept, 1 if one is broken, and 2 if they
cannot be checked, as when a name is unknown, a trace is incomplete, or the
recordings are too short to catch growth of twice its limit.

Examples:
  samplepoint check game.nettrace --max-total update=30% --max-self "[gc]=50ms"
  samplepoint check game.nettrace --max-live 2MB --max-live update=50kB
  samplepoint check game.nettrace --baseline main.nettrace --max-growth update=10%`;

interface CheckOptions extends FilterOptions {
  readonly baseline?: string;
  readonly byShare?: boolean;
  readonly json?: boolean;
}

export function addCheckCommand(program: Command): void {
  // One list for all options keeps the budgets in the order given.
  const budgets: Budget[] = [];
  const adding = (parseBudget: typeof parseAmountBudget, measure: Measure) => (text: string) =>
    budgets.push(parseBudget(text, measure));

  const command = program
    .command("check")
    .description("fail if a function is over its budget")
    .argument("<trace>", "a .nettrace file, or a folder of them to add up")
    .option(
      "--max-total <name=limit>",
      "limit a function and all that it calls",
      adding(parseAmountBudget, "total"),
    )
    .option("--max-self <name=limit>", "limit a function alone", adding(parseAmountBudget, "self"))
    .option(
      "--max-live <[name=]bytes>",
      "limit what is still live at the end, in all or of a function and all that it calls",
      adding(parseLiveBudget, "total"),
    )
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
    .option("--baseline <trace>", "an earlier trace of the same work, or a folder")
    .option("--by-share", "measure growth in shares, which the machine's speed does not change")
    .option("--json", "print JSON");
  addFilterOptions(command)
    .addHelpText("after", HELP_FOOTER)
    .action((tracePath: string, options: CheckOptions) => check(tracePath, budgets, options));
}

async function check(tracePath: string, budgets: Budget[], options: CheckOptions): Promise<void> {
  requireCoherent(budgets, options);
  // The earlier trace is read first, as by diff, since traces take equally fitting maps in turn.
  const baseline =
    options.baseline === undefined ? undefined : await loadWholeProfile(options.baseline, options);
  const profile = await loadWholeProfile(tracePath, options);
  let growth: Growth | undefined;
  if (baseline !== undefined) {
    const missingMap = missingMapOf(baseline, profile);
    if (missingMap !== undefined) {
      throw new UserError(`cannot check growth: ${missingMap}`);
    }
    const unequalCounts = unequalCountsOf(baseline, profile);
    if (unequalCounts !== undefined && !options.byShare) {
      throw new UserError(`cannot check growth in time: ${unequalCounts}; use --by-share`);
    }
    warnIfUnlike(baseline, profile);
    growth = new Growth(baseline, profile, options.byShare ?? false);
  }
  warnOfUnusedMaps(options); // before a name is found missing for that reason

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
async function loadWholeProfile(path: string, options: FilterOptions): Promise<Profile> {
  const profile = await loadSampledProfile(new Traces([path]), options);
  const flaw = flawOf(profile);
  if (flaw !== undefined) {
    const subject = profile.sum === null ? "it" : "a trace in it";
    throw new UserError(`cannot check budgets by ${printable(path)}, since ${subject} ${flaw}`);
  }
  return profile;
}

function flawOf({ truncated, lostEvents, unreadBytes, sum }: Profile): string | undefined {
  if (sum !== null && sum.unreadable.length > 0) {
    return "cannot be read";
  }
  if (truncated) {
    return "is cut short";
  }
  if (unreadBytes > 0) {
    return "goes on after its end";
  }
  return lostEvents > 0 ? "lost events" : undefined;
}

/** `update=12ms`, `update=30%`, `update=2MB`. The name may hold `=`, so it runs to the last one. */
const BUDGET = /^(?<name>.+)=\s*\+?(?<amount>\d+(?:\.\d+)?|\.\d+)\s*(?<suffix>[a-z%]*)\s*$/is;

/** By suffix, in lower case. */
type Suffixes = ReadonlyMap<string, readonly [unit: Unit, size: number]>;

function byteSuffixes(unit: Unit): [string, [Unit, number]][] {
  return Object.entries(BYTE_UNITS).map(([suffix, size]) => [suffix.toLowerCase(), [unit, size]]);
}

const AMOUNTS: Suffixes = new Map<string, [Unit, number]>([
  ["ms", ["ms", 1]],
  ["s", ["ms", 1000]],
  ["%", ["share", 0.01]],
  ...byteSuffixes("bytes"),
]);
const LIVE_BYTES: Suffixes = new Map(byteSuffixes("liveBytes"));
const GROWTHS: Suffixes = new Map([["%", ["growth", 0.01]]]);

function parseAmountBudget(text: string, measure: Measure): Budget {
  const budget = parseBudget(text, measure, AMOUNTS);
  // "+10%" is surely meant as growth, and would pass or fail for the wrong reason.
  if (budget === undefined || /=\s*\+[^=]*$/.test(text)) {
    throw new InvalidArgumentError(
      "It must be NAME=LIMIT, with the limit in ms, s, %, B, kB, MB or GB, as in update=30%.",
    );
  }
  if (budget.unit === "share" && budget.limit > 1) {
    throw new InvalidArgumentError("A share cannot be over 100%.");
  }
  return budget;
}

function parseLiveBudget(text: string, measure: Measure): Budget {
  const named = text.includes("=") ? text : `${WHOLE_PROGRAM}=${text}`;
  const budget = parseBudget(named, measure, LIVE_BYTES);
  if (budget === undefined || /=\s*\+[^=]*$/.test(named)) {
    throw new InvalidArgumentError(
      "It must be LIMIT or NAME=LIMIT, with the limit in B, kB, MB or GB, as in update=50kB.",
    );
  }
  return budget;
}

function parseGrowthBudget(text: string, measure: Measure): Budget {
  const budget = parseBudget(text, measure, GROWTHS);
  if (budget === undefined) {
    throw new InvalidArgumentError("It must be NAME=PERCENT, as in update=10%.");
  }
  return budget;
}

function parseBudget(text: string, measure: Measure, suffixes: Suffixes): Budget | undefined {
  const { name = "", amount, suffix = "" } = BUDGET.exec(text)?.groups ?? {};
  const [unit, size = 0] = suffixes.get(suffix.toLowerCase()) ?? [];
  return unit && { name: name.trim(), measure, unit, limit: Number(amount) * size };
}

const UNITS: Readonly<Record<Unit, { noun: string; format: (amount: number) => string }>> = {
  ms: { noun: "time", format: formatMs },
  share: { noun: "share", format: formatPercent },
  bytes: { noun: "bytes", format: formatSize },
  liveBytes: { noun: "live bytes", format: formatSize },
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

function formatResults(results: readonly BudgetResult[]): string {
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

function adviceOn({ name, neededMs = 0 }: BudgetResult): string {
  const seconds = Math.ceil(Number((neededMs / 1000).toPrecision(2)));
  return (
    `the sampling error of ${name} is too large to catch growth of twice its limit; ` +
    `record both traces for at least ${seconds} s, or at a shorter --interval`
  );
}
