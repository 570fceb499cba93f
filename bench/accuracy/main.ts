import { Command } from "commander";
import { everyNthHook, samplepoint } from "./machines.js";
import { errorOf, measure, TOLERANCE, worstOf } from "./measure.js";
import { SCENARIOS } from "./scenarios.js";

const options = new Command("npm run bench:accuracy --")
  .description("Compares the shares in a profile with the truth, measured in the same run.")
  .option("--seconds <n>", "how long each program is recorded", Number, 4)
  .option("--only <regex>", "the programs to run", "")
  .option("--no-baseline", "leave out the every-Nth-hook rule")
  .parse()
  .opts<{ seconds: number; only: string; baseline: boolean }>();

function printRow(program: string, frame: string, ...figures: string[]): void {
  const columns = figures.map((figure) => figure.padStart(10));
  console.log(program.padEnd(36) + frame.padEnd(18) + columns.join(""));
}

const scenarios = SCENARIOS.filter(({ name }) => new RegExp(options.only).test(name));
if (scenarios.length === 0 || !(options.seconds > 0)) {
  console.error("nothing to run: check --only and --seconds");
  process.exit(2);
}

console.log("The frame that is furthest off in each program. Shares in %, errors in points.\n");
printRow("Program", "Frame", "Truth", "Reported", "Error", options.baseline ? "Nth hook" : "");

const errors: number[] = [];
const baselineErrors: number[] = [];
for (const scenario of scenarios) {
  const worst = worstOf(await measure(samplepoint, scenario, options.seconds));
  const figures = [worst.truth, worst.reported, errorOf(worst)];
  errors.push(errorOf(worst));
  if (options.baseline) {
    const error = errorOf(worstOf(await measure(everyNthHook, scenario, options.seconds)));
    figures.push(error);
    baselineErrors.push(error);
  }
  printRow(scenario.name, worst.frame, ...figures.map((figure) => figure.toFixed(1)));
}

function summarize(label: string, all: readonly number[]): void {
  const within = all.filter((error) => error <= TOLERANCE).length;
  console.log(
    `${label}: ${String(within)} of ${String(all.length)} within ${String(TOLERANCE)} points, ` +
      `worst ${Math.max(...all).toFixed(1)}`,
  );
}

console.log();
summarize("samplepoint", errors);
if (options.baseline) {
  summarize("every Nth hook", baselineErrors);
}
process.exitCode = errors.every((error) => error <= TOLERANCE) ? 0 : 1;
