// Reads large traces with samplepoint and with `dotnet-trace convert`, in interleaved runs.
import { spawnSync } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { Command } from "commander";
import { parseCount } from "../../js/cli/shared/report-parts.js";
import { cacheRoot, cliPath } from "../../tools/locations.js";
import { DOTNET_TOOLS_FOLDER } from "../../tools/test-downloads.js";
import { findProgram } from "../../tools/programs.js";
import { formatColumns, formatEstimate } from "../cost/format.js";
import { estimateRatio, geometricMean } from "../cost/statistics.js";
import { TRACE_KINDS, writeTrace } from "./traces.js";

const TRACE = "large.nettrace";
const REFERENCE = "dotnet-trace convert";
const TITLES = ["Command", "Seconds", "Peak MB", "Time ratio", "Memory ratio"];

interface Usage {
  readonly seconds: number;
  readonly peakMB: number;
}

function required(program: string | undefined, what: string): string {
  if (program === undefined) {
    console.error(`This benchmark needs ${what}.`);
    process.exit(2);
  }
  return program;
}

const gnuTime = required(findProgram("gtime") ?? findProgram("time"), "GNU time");
const dotnetTrace = required(
  findProgram(join(cacheRoot(), DOTNET_TOOLS_FOLDER, "dotnet-trace")) ??
    findProgram("dotnet-trace"),
  "dotnet-trace",
);

const samplepoint = [process.execPath, cliPath];
const COMMANDS = new Map([
  [REFERENCE, [dotnetTrace, "convert", TRACE, "--format", "speedscope"]],
  [
    "samplepoint convert",
    [...samplepoint, "convert", TRACE, "--format", "speedscope", "-o", "out"],
  ],
  ["samplepoint report", [...samplepoint, "report", TRACE]],
]);

function measure(command: readonly string[], folder: string): Usage {
  const args = ["--format", "%e %M", "--output", "usage", ...command];
  const { status, stderr } = spawnSync(gnuTime, args, { cwd: folder, encoding: "utf8" });
  if (status !== 0) {
    throw new Error(`${command.join(" ")} failed: ${stderr}`);
  }
  const [seconds, peakKiB] = readFileSync(join(folder, "usage"), "utf8").split(" ");
  return { seconds: Number(seconds), peakMB: (Number(peakKiB) * 1024) / 1e6 };
}

function runRound(round: number, folder: string): Map<string, Usage> {
  const inOrder = round % 2 === 0 ? [...COMMANDS] : [...COMMANDS].reverse();
  return new Map(inOrder.map(([name, command]) => [name, measure(command, folder)]));
}

function rowOf(name: string, rounds: readonly Map<string, Usage>[]): string[] {
  const quantities = ["seconds", "peakMB"] as const;
  const means = quantities.map((quantity) =>
    geometricMean(rounds.map((round) => round.get(name)?.[quantity] ?? NaN)).toFixed(1),
  );
  const ratios = quantities.map((quantity) =>
    rounds.map(
      (round) => (round.get(name)?.[quantity] ?? NaN) / (round.get(REFERENCE)?.[quantity] ?? NaN),
    ),
  );
  return [
    name,
    ...means,
    ...(name === REFERENCE ? [] : ratios.map(estimateRatio).map(formatEstimate)),
  ];
}

const options = new Command("npm run bench:reader --")
  .description(`Measure the time and peak memory of reading a trace, as ratios to ${REFERENCE}.`)
  .option("--rounds <n>", "runs of each command", parseCount, 3)
  .option("--megabytes <n>", "the size of each trace", parseCount, 100)
  .parse()
  .opts<{ rounds: number; megabytes: number }>();

const folder = mkdtempSync(join(tmpdir(), "samplepoint-bench-"));
try {
  for (const kind of TRACE_KINDS) {
    console.log(`\n${options.megabytes} MB with ${kind.name}:`);
    await writeTrace(kind, join(folder, TRACE), { bytes: options.megabytes * 1e6 });
    const rounds = Array.from({ length: options.rounds }, (_, round) => runRound(round, folder));
    const rows = [...COMMANDS.keys()].map((name) => rowOf(name, rounds));
    console.log(formatColumns(TITLES, rows));
  }
} finally {
  rmSync(folder, { recursive: true, force: true });
}
