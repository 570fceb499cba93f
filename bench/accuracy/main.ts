import { Command, Option } from "commander";
import * as lua from "./lua.js";
import type { MachineFactory } from "./machines.js";
import { errorOf, measure, type Share, TOLERANCE, worstOf } from "./measure.js";
import * as python from "./python.js";
import * as quickjs from "./quickjs.js";
import type { Scenario } from "./scenarios.js";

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
  .option("--seconds <n>", "how long each program is recorded", Number, 4)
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

function summarize(title: string, errors: readonly number[]): void {
  const within = errors.filter((error) => error <= TOLERANCE).length;
  console.log(
    `${title}: ${String(within)} of ${String(errors.length)} within ${String(TOLERANCE)} points, ` +
      `worst ${Math.max(...errors).toFixed(1)}`,
  );
}

/** Prints a table, and returns whether it is all within the tolerance. */
async function compare({ scenarios, contenders }: Runtime): Promise<boolean> {
  const columns = contenders.map((contender) => ({ ...contender, errors: [] as number[] }));
  printRow(
    "Program",
    columns.map(({ title }) => title),
  );
  for (const scenario of scenarios) {
    const cells: string[] = [];
    for (const { machine, errors } of columns) {
      const worst = worstOf(await measure(machine, scenario, options.seconds));
      errors.push(errorOf(worst));
      cells.push(describeShare(worst));
    }
    printRow(scenario.name, cells);
  }

  console.log();
  for (const { title, errors } of columns) {
    summarize(title, errors);
  }
  return columns.every(({ isBaseline, errors }) => isBaseline || Math.max(...errors) <= TOLERANCE);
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
