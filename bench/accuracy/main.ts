import { Command, Option } from "commander";
import * as lua from "./lua.js";
import type { MachineFactory } from "./machines.js";
import { errorOf, measure, type Share, TOLERANCE, worstOf } from "./measure.js";
import * as python from "./python.js";
import * as quickjs from "./quickjs.js";
import type { Scenario } from "./scenarios.js";

/** For Lua and QuickJS on a fine clock, with phases that are not tiny. The rest have TOLERANCE. */
const STRICT_TOLERANCE = 2;
const LONGEST_TINY_PHASE_MS = 0.02;
const MOST_RUNS = 6;

interface Contender {
  readonly title: string;
  readonly machine: MachineFactory;
  /** It is there to compare with, and need not be accurate. */
  readonly isBaseline?: boolean;
}

interface Runtime {
  readonly name: string;
  readonly scenarios: readonly Scenario[];
  readonly contenders: readonly Contender[];
}

const RUNTIMES: readonly Runtime[] = [
  {
    name: "lua",
    scenarios: lua.SCENARIOS,
    contenders: [
      { title: "Jiterpreter", machine: lua.withJiterpreter },
      { title: "Interpreter", machine: lua.interpreterOnly },
      { title: "Every Nth hook", machine: lua.everyNthHook, isBaseline: true },
    ],
  },
  {
    name: "lua",
    scenarios: lua.MEMORY_SCENARIOS,
    contenders: [
      { title: "Jiterpreter", machine: lua.withJiterpreter },
      { title: "Interpreter", machine: lua.interpreterOnly },
    ],
  },
  {
    name: "lua",
    scenarios: lua.INLINING_SCENARIOS,
    contenders: [{ title: "Jiterpreter, inlining", machine: lua.withJiterpreter }],
  },
  {
    name: "quickjs",
    scenarios: quickjs.SCENARIOS,
    contenders: [{ title: "QuickJS", machine: quickjs.interpreter }],
  },
  {
    name: "python",
    scenarios: python.SCENARIOS,
    contenders: [{ title: "Pyodide", machine: python.pyodide }],
  },
];

const options = new Command("npm run bench:accuracy --")
  .description("Compares the shares in a profile with the truth, measured in the same run.")
  .addOption(
    new Option("--runtime <name>", "one runtime alone").choices([
      ...new Set(RUNTIMES.map(({ name }) => name)),
    ]),
  )
  .option("--seconds <n>", "how long each run of a program is recorded", Number, 4)
  .option("--only <regex>", "the programs to run", "")
  .option("--no-baseline", "leave out the every-Nth-hook rule")
  .parse()
  .opts<{ runtime?: string; seconds: number; only: string; baseline: boolean }>();

function printRow(program: string, cells: readonly string[]): void {
  console.log((program.padEnd(36) + cells.map((cell) => cell.padEnd(36)).join("")).trimEnd());
}

function describeShare(share: Share): string {
  const { frame, truth, reported } = share;
  const error = errorOf(share).toFixed(1).padStart(4);
  return `${error} ${frame} ${reported.toFixed(1)}/${truth.toFixed(1)}`;
}

function boundOf(runtime: string, { clockStepMs, phases }: Scenario): number {
  const hasTinyPhases = phases.some(({ ms }) => ms <= LONGEST_TINY_PHASE_MS);
  const isStrict = runtime !== "python" && clockStepMs === undefined && !hasTinyPhases;
  return isStrict ? STRICT_TOLERANCE : TOLERANCE;
}

/**
 * Of fifty programs, sampling error alone would put some over the bound. So a program runs again
 * until the mean of its runs is a standard error within it.
 */
async function measureUntilClear(
  { machine, isBaseline }: Contender,
  scenario: Scenario,
  bound: number,
): Promise<Share> {
  const shares: Share[] = [];
  for (let runs = 1; ; runs++) {
    shares.push(...(await measure(machine, scenario, options.seconds)));
    const means = [...new Set(shares.map(({ frame }) => frame))].map((frame) => {
      const ofFrame = shares.filter((share) => share.frame === frame);
      return {
        frame,
        truth: ofFrame.reduce((sum, { truth }) => sum + truth, 0) / runs,
        reported: ofFrame.reduce((sum, { reported }) => sum + reported, 0) / runs,
      };
    });
    const worst = worstOf(means);
    const samples = runs * options.seconds * 1000;
    const standardErrorOfHalf = 50 / Math.sqrt(samples);
    if (isBaseline || runs === MOST_RUNS || errorOf(worst) + standardErrorOfHalf <= bound) {
      return worst;
    }
  }
}

interface Outcome {
  readonly error: number;
  readonly bound: number;
}

function isWithinBound({ error, bound }: Outcome): boolean {
  return error <= bound;
}

function summarize(title: string, outcomes: readonly Outcome[]): void {
  for (const bound of new Set(outcomes.map((outcome) => outcome.bound))) {
    const bounded = outcomes.filter((outcome) => outcome.bound === bound);
    const count = `${String(bounded.filter(isWithinBound).length)} of ${String(bounded.length)}`;
    const worst = Math.max(...bounded.map(({ error }) => error));
    console.log(`${title}: ${count} within ${String(bound)} points, worst ${worst.toFixed(1)}`);
  }
}

/** Prints a table, and returns whether it is all within the bounds. */
async function compare({ name, scenarios, contenders }: Runtime): Promise<boolean> {
  const columns = contenders.map((contender) => ({ ...contender, outcomes: [] as Outcome[] }));
  printRow(
    "Program",
    columns.map(({ title }) => title),
  );
  for (const scenario of scenarios) {
    const cells: string[] = [];
    const bound = boundOf(name, scenario);
    for (const column of columns) {
      const worst = await measureUntilClear(column, scenario, bound);
      column.outcomes.push({ error: errorOf(worst), bound });
      cells.push(describeShare(worst));
    }
    printRow(scenario.name, cells);
  }

  console.log();
  for (const { title, outcomes } of columns) {
    summarize(title, outcomes);
  }
  return columns.every(({ isBaseline, outcomes }) => isBaseline || outcomes.every(isWithinBound));
}

const chosen = RUNTIMES.filter(({ name }) => name === (options.runtime ?? name))
  .map((runtime) => ({
    ...runtime,
    scenarios: runtime.scenarios.filter(({ name }) => new RegExp(options.only).test(name)),
    contenders: runtime.contenders.filter(({ isBaseline }) => options.baseline || !isBaseline),
  }))
  .filter(({ scenarios }) => scenarios.length > 0);
if (chosen.length === 0 || !(options.seconds > 0)) {
  console.error("nothing to run: check --only and --seconds");
  process.exit(2);
}

console.log("The largest error in points, its frame, and that frame's reported/true share in %.");
for (const runtime of chosen) {
  console.log();
  if (!(await compare(runtime))) {
    process.exitCode = 1;
  }
}
