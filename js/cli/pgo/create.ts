import type { Command } from "commander";
import { readDebugInfoFile } from "../../analysis/pgo/debug-info-file.js";
import { estimatePgoProfile } from "../../analysis/pgo/estimates.js";
import { Evidence } from "../../analysis/pgo/evidence.js";
import { UserError } from "../../base/node/errors.js";
import { printable } from "../../base/text.js";
import { serializePgoProfile } from "../../runtimes/lua/pgo/format.js";
import { addTimeRangeOptions } from "../shared/filter-options.js";
import { traceFilesOf } from "../shared/load-profile.js";
import { checkOutput, PGO_PROFILE } from "../shared/output-rules.js";
import { inform, warn, writeOutput } from "../shared/output.js";
import { writePgoProfileFile } from "../shared/pgo-file.js";
import { countOf } from "../shared/report-parts.js";
import { sourceMapOption } from "../shared/source-map-options.js";
import { correlateTrace, type TraceOutcome } from "./traces.js";

const STANDARD_OUTPUT = "-";

const HELP_FOOTER = `
Branch records give far better counts than samples alone, and also cover
functions that were never compiled.

Example:
  samplepoint run --branch-records game.lua
  samplepoint pgo create game.nettrace -o game.pgo
  samplepoint run --pgo game.pgo game.lua`;

interface CreateOptions {
  readonly output: string;
  readonly preciseDebugInfoFile?: string;
  readonly sourceMap?: readonly unknown[];
  readonly fromMs?: number;
  readonly toMs?: number;
  readonly branchRecords: boolean;
  readonly inlineeAttribution: boolean;
}

export function addPgoCreateCommand(pgo: Command): void {
  const command = pgo
    .command("create")
    .description("estimate how often each block and edge ran, from traces of Lua")
    .argument("<traces...>", ".nettrace files or folders of them, whose counts are added up")
    .requiredOption("-o, --output <profile>", "where to write it, or - for standard output")
    .option("--precise-debug-info-file <file>", "a dump or a whole trace of the same run")
    .option("--no-branch-records", "use only the samples")
    .option("--no-inlinee-attribution", "charge inlined code to the block that calls it")
    .addOption(sourceMapOption("not applied, as a profile must name the code that runs"));
  addTimeRangeOptions(command).addHelpText("after", HELP_FOOTER).action(create);
}

async function create(given: string[], options: CreateOptions): Promise<void> {
  const paths = traceFilesOf(given);
  const { output, preciseDebugInfoFile: dumpPath } = options;
  if (output !== STANDARD_OUTPUT) {
    const role = "one of the files being read";
    checkOutput(
      output,
      PGO_PROFILE,
      [...paths, dumpPath].map((path) => [path, role]),
    );
  }
  if (options.sourceMap !== undefined) {
    warn(
      "--source-map is not applied: the jiterpreter finds a function by its place in the code that runs",
    );
  }
  const dump =
    dumpPath === undefined ? undefined : { path: dumpPath, info: readDebugInfoFile(dumpPath) };

  const evidence = new Evidence();
  const outcomes: TraceOutcome[] = [];
  for (const path of paths) {
    outcomes.push(await correlateTrace(path, evidence, { ...options, dump }));
  }
  const pgoProfile = estimatePgoProfile(evidence);
  if (pgoProfile.functions.length === 0) {
    throw nothingAttributed(outcomes);
  }

  if (output === STANDARD_OUTPUT) {
    await writeOutput([serializePgoProfile(pgoProfile)]);
  } else {
    writePgoProfileFile(output, pgoProfile);
  }
  for (const { path, isUsed, summary } of outcomes) {
    if (isUsed) {
      inform(`${path}: ${summary}`);
    } else {
      warn(printable(`nothing in ${path} could be used: ${summary}`));
    }
  }
  const target = output === STANDARD_OUTPUT ? "standard output" : output;
  inform(`wrote ${countOf(pgoProfile.functions.length, "function")} to ${target}`);
}

function nothingAttributed(outcomes: readonly TraceOutcome[]): UserError {
  const { path, isUsed, summary } = outcomes[0] as TraceOutcome;
  const cause = isUsed ? "it shows too little of any function; record a longer run" : summary;
  return new UserError(
    outcomes.length === 1
      ? `cannot make a profile from ${path}: ${cause}`
      : `cannot make a profile from any of the traces, such as ${path}: ${cause}`,
  );
}
