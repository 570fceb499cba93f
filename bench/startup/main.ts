/** What a profile gains at start-up, and that it loses nothing later. */
import { mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { gzipSync } from "node:zlib";
import { Command } from "commander";
import { projectRoot } from "../../tools/locations.js";
import { type CommandLine, outputOf, samplepointRun, timedScript } from "../cost/commands.js";
import type { Comparison } from "../cost/comparisons.js";
import type { Configuration } from "../cost/configurations.js";
import { formatColumns } from "../cost/format.js";
import { parseRounds } from "../cost/options.js";
import { luaWorkloads, type Program } from "../cost/programs.js";
import { ratioTable, verdictTable } from "../cost/report.js";
import { runRounds } from "../cost/rounds.js";
import { type Finding, judgeComparison } from "../cost/targets.js";
import {
  millisecondsToParse,
  PROFILE_KINDS,
  profilePath,
  train,
  withVariable,
} from "./profiles.js";

const START_SECONDS = 0.3;
const CALIBRATIONS = 3;
const SECOND_RUN = join(projectRoot, "bench", "startup", "second-run.lua");

interface Phase {
  readonly title: string;
  readonly bound: number;
  readonly command: (program: Program, options: string[]) => CommandLine;
}

function scaledRun(program: Program, scale: number, options: string[]): CommandLine {
  const run = samplepointRun(["--no-perf", ...options, ...timedScript(program)]);
  return withVariable(`SCALE=${scale}`, run);
}

/** The size of the work that takes START_SECONDS with no profile. */
function calibrate(program: Program): number {
  let scale = START_SECONDS;
  for (let attempt = 0; attempt < CALIBRATIONS; attempt++) {
    const lines = outputOf(scaledRun(program, scale, []))
      .trimEnd()
      .split("\n");
    scale *= START_SECONDS / Number(lines.at(-1));
  }
  return scale;
}

function phasesFor(programs: readonly Program[]): Phase[] {
  const scales = new Map(programs.map((program) => [program, calibrate(program)]));
  return [
    {
      title: "The first 300 ms",
      bound: 0.9,
      command: (program, options) => scaledRun(program, scales.get(program) ?? 1, options),
    },
    {
      title: "Steady state",
      bound: 1,
      command: (program, options) =>
        samplepointRun(["--no-perf", ...options, SECOND_RUN, ...timedScript(program)]),
    },
  ];
}

function measure(phase: Phase, programs: Program[], rounds: number, folder: string): Finding[] {
  const configurations: Configuration[] = [
    ...["plain", "control"].map((name) => ({
      name,
      command: (program: Program) => phase.command(program, []),
    })),
    ...PROFILE_KINDS.map((kind) => ({
      name: kind,
      command: (program: Program) =>
        phase.command(program, ["--pgo", profilePath(folder, program, kind)]),
    })),
  ];
  const comparisons: Comparison[] = [
    { subject: "control", reference: "plain" },
    ...PROFILE_KINDS.map((subject) => ({ subject, reference: "plain", meanBound: phase.bound })),
  ];
  const timings = runRounds({ rounds, programs, configurations }, "");
  console.log(`\n${phase.title}\n\n${ratioTable("plain", comparisons, programs, timings)}`);
  return comparisons
    .flatMap((comparison) => judgeComparison(comparison, programs, timings))
    .map((finding) => ({ ...finding, target: `${phase.title}: ${finding.target}` }));
}

function describeProfiles(programs: readonly Program[], folder: string): string {
  const rows = programs.map((program) => [
    program.name,
    ...PROFILE_KINDS.map((kind) => {
      const path = profilePath(folder, program, kind);
      const kilobytes = gzipSync(readFileSync(path)).length / 1000;
      return `${kilobytes.toFixed(1)} KB, ${millisecondsToParse(path).toFixed(1)} ms`;
    }),
  ]);
  const table = formatColumns(["program", ...PROFILE_KINDS], rows);
  return `Each profile's size when gzipped, and the time to parse it, which is not counted below\n\n${table}`;
}

const { rounds } = new Command("npm run bench:startup --")
  .description("Measure what --pgo gains on another input. Exits 1 if a target is missed.")
  .option("--rounds <count>", "interleaved runs of each", parseRounds, 10)
  .parse()
  .opts<{ rounds: number }>();

const programs = luaWorkloads();
if (programs.length === 0) {
  console.error("Lua's workloads are missing: bench/programs/README.md lists what they need.");
  process.exit(2);
}
const folder = mkdtempSync(join(tmpdir(), "samplepoint-startup-"));
try {
  for (const program of programs) {
    train(folder, program);
  }
  console.log(describeProfiles(programs, folder));
  const findings = phasesFor(programs).flatMap((phase) => measure(phase, programs, rounds, folder));
  console.log(`\n${verdictTable(findings)}`);
  process.exitCode = findings.some(({ verdict }) => verdict === "missed") ? 1 : 0;
} finally {
  rmSync(folder, { recursive: true });
}
