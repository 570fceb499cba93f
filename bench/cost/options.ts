import { Command, InvalidArgumentError, Option } from "commander";
import { isInstalled } from "./commands.js";
import { BASELINE, type Configuration, otherBuild } from "./configurations.js";
import type { Plan } from "./rounds.js";
import { type Runtime, RUNTIMES } from "./runtimes.js";

const CONFIGURATION_NAMES = [
  ...new Set(RUNTIMES.flatMap(({ configurations }) => configurations.map(({ name }) => name))),
];

export interface RuntimePlan extends Plan {
  readonly runtime: Runtime;
}

interface Options {
  readonly runtime?: string;
  readonly rounds: number;
  readonly only?: RegExp;
  readonly against?: string;
  readonly configs: readonly string[];
}

export function parseRounds(text: string): number {
  if (!/^[1-9]\d*$/.test(text)) {
    throw new InvalidArgumentError("It must be a whole number above 0.");
  }
  return Number(text);
}

function parseConfigurations(text: string): string[] {
  const names = text.split(",");
  if (!names.every((name) => CONFIGURATION_NAMES.includes(name))) {
    throw new InvalidArgumentError(`Choose from ${CONFIGURATION_NAMES.join(",")}.`);
  }
  return names;
}

function isAvailable({ executable }: Configuration): boolean {
  if (executable === undefined || isInstalled(executable)) {
    return true;
  }
  console.error(`Skipping ${executable}: it is not installed.`);
  return false;
}

function planFor(runtime: Runtime, { rounds, only, configs, against }: Options): RuntimePlan {
  const programs = runtime.programs().filter(({ name }) => only?.test(name) ?? true);
  const configurations = runtime.configurations
    .filter(({ name }) => name === BASELINE || configs.includes(name))
    .filter(isAvailable)
    .concat(against === undefined ? [] : [otherBuild(against)]);
  return { runtime, rounds, programs, configurations };
}

/** One for each runtime that has a program to run. */
export function plansFromCommandLine(): RuntimePlan[] {
  const options = new Command("npm run bench --")
    .description(
      "Measure what the profiler costs and the jiterpreter gains. Exits 1 if a target is missed.",
    )
    .addOption(
      new Option("--runtime <name>", "one runtime alone").choices(RUNTIMES.map(({ name }) => name)),
    )
    .option("--rounds <n>", "runs of each program in each configuration", parseRounds, 10)
    .option("--only <regex>", "the programs whose names match", (text) => new RegExp(text))
    .option(
      "--configs <list>",
      `comma-separated configurations; ${BASELINE} always runs`,
      parseConfigurations,
      CONFIGURATION_NAMES,
    )
    .option("--against <checkout>", "also compare with the plain build of this built checkout")
    .exitOverride(({ exitCode }) => process.exit(exitCode === 0 ? 0 : 2))
    .parse()
    .opts<Options>();

  const plans = RUNTIMES.filter(({ name }) => name === (options.runtime ?? name))
    .map((runtime) => planFor(runtime, options))
    .filter(({ programs }) => programs.length > 0);
  if (plans.length === 0) {
    throw new Error(`no program's name matches ${String(options.only)}`);
  }
  return plans;
}
