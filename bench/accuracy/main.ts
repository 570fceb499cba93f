import { Command } from "commander";
import { everyNthHook, interpreterOnly, type MachineFactory, withJiterpreter } from "./machines.js";
import { errorOf, measure, type Share, TOLERANCE, worstOf } from "./measure.js";
import { SCENARIOS } from "./scenarios.js";

interface Contender {
  readonly title: string;
  readonly machine: MachineFactory;
  /** One for each scenario so far. */
  readonly errors: number[];
}

const options = new Command("npm run bench:accuracy --")
  .description("Compares the shares in a profile with the truth, measured in the same run.")
  .option("--seconds <n>", "how long each program is recorded", Number, 4)
  .option("--only <regex>", "the programs to run", "")
  .option("--no-baseline", "leave out the every-Nth-hook rule")
  .parse()
  .opts<{ seconds: number; only: string; baseline: boolean }>();

function printRow(program: string, cells: readonly string[]): void {
  console.log((program.padEnd(36) + cells.map((cell) => cell.padEnd(36)).join("")).trimEnd());
}

function describeShare(share: Share): string {
  const { frame, truth, reported } = share;
  const error = errorOf(share).toFixed(1).padStart(4);
  return `${error} ${frame} ${reported.toFixed(1)}/${truth.toFixed(1)}`;
}

function summarize({ title, errors }: Contender): void {
  const within = errors.filter((error) => error <= TOLERANCE).length;
  console.log(
    `${title}: ${String(within)} of ${String(errors.length)} within ${String(TOLERANCE)} points, ` +
      `worst ${Math.max(...errors).toFixed(1)}`,
  );
}

const scenarios = SCENARIOS.filter(({ name }) => new RegExp(options.only).test(name));
if (scenarios.length === 0 || !(options.seconds > 0)) {
  console.error("nothing to run: check --only and --seconds");
  process.exit(2);
}

const ours: Contender[] = [
  { title: "Jiterpreter", machine: withJiterpreter, errors: [] },
  { title: "Interpreter", machine: interpreterOnly, errors: [] },
];
const baseline: Contender = { title: "Every Nth hook", machine: everyNthHook, errors: [] };
const contenders = options.baseline ? [...ours, baseline] : ours;

console.log("The largest error in points, its frame, and that frame's reported/true share in %.\n");
printRow(
  "Program",
  contenders.map(({ title }) => title),
);
for (const scenario of scenarios) {
  const cells: string[] = [];
  for (const { machine, errors } of contenders) {
    const worst = worstOf(await measure(machine, scenario, options.seconds));
    errors.push(errorOf(worst));
    cells.push(describeShare(worst));
  }
  printRow(scenario.name, cells);
}

console.log();
contenders.forEach(summarize);
const isAccurate = ours.flatMap(({ errors }) => errors).every((error) => error <= TOLERANCE);
process.exitCode = isAccurate ? 0 : 1;
