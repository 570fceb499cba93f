import { Command, InvalidArgumentError } from "commander";
import { isInstalled } from "./commands.js";
import { BASELINE, type Configuration, CONFIGURATIONS } from "./configurations.js";
import { computePrograms, workloadPrograms } from "./programs.js";
import type { Plan } from "./rounds.js";

const CONFIGURATION_NAMES = CONFIGURATIONS.map(({ name }) => name);

interface Options {
  readonly rounds: number;
  readonly only?: RegExp;
  readonly configs: readonly string[];
}

function parseRounds(text: string): number {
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

export function planFromCommandLine(): Plan {
  const { rounds, only, configs } = new Command("npm run bench --")
    .description(
      "Measure what the profiler costs and the jiterpreter gains. Exits 1 if a target is missed.",
    )
    .option("--rounds <n>", "runs of each program in each configuration", parseRounds, 10)
    .option("--only <regex>", "the programs whose names match", (text) => new RegExp(text))
    .option(
      "--configs <list>",
      `comma-separated configurations; ${BASELINE} always runs`,
      parseConfigurations,
      CONFIGURATION_NAMES,
    )
    .exitOverride(({ exitCode }) => process.exit(exitCode === 0 ? 0 : 2))
    .parse()
    .opts<Options>();

  const workloads = workloadPrograms();
  if (workloads.length === 0) {
    console.error(
      "Skipping the workloads: bench/programs/README.md lists the libraries they need.",
    );
  }
  const programs = [...workloads, ...computePrograms()].filter(
    ({ name }) => only?.test(name) ?? true,
  );
  if (programs.length === 0) {
    throw new Error(`no program's name matches ${String(only)}`);
  }

  const configurations = CONFIGURATIONS.filter(
    ({ name }) => name === BASELINE || configs.includes(name),
  ).filter(isAvailable);
  return { rounds, programs, configurations };
}
