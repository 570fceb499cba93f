import { accessSync, constants, statSync } from "node:fs";
import { extname } from "node:path";
import type { Command } from "commander";
import { MAX_JIT_THRESHOLD } from "../../runtimes/lua/jit.js";
import {
  DEFAULT_ALLOCATION_INTERVAL,
  MAX_ALLOCATION_INTERVAL,
  MIN_ALLOCATION_INTERVAL,
} from "../../base/options.js";
import { parseDiagnosticPort } from "../shared/diagnostic-port.js";
import { CliError, describeSystemError } from "../../base/node/errors.js";
import { onLargeStack } from "./large-stack.js";
import { runLua } from "../../runtimes/lua/command.js";
import { parseInterval, wholeNumber } from "../shared/option-values.js";
import { warn } from "../shared/output.js";
import { LISTENERS, parseListeners } from "./listeners.js";
import { checkOutputs, STANDARD_INPUT } from "./outputs.js";
import type { Runner, RunOptions } from "./script.js";

type Language = "Lua" | "JavaScript" | "WebAssembly";

const LANGUAGES: Readonly<Record<string, Language>> = {
  ".js": "JavaScript",
  ".mjs": "JavaScript",
  ".cjs": "JavaScript",
  ".wasm": "WebAssembly",
};

const RUNNERS: Readonly<Record<Language, Runner>> = {
  Lua: runLua,
  JavaScript: onLargeStack("../../runtimes/quickjs/command.js", "runQuickJS"),
  WebAssembly: onLargeStack("../../runtimes/wasi/command.js", "runWasiModule"),
};

export function languageOf(script: string): Language {
  return LANGUAGES[extname(script).toLowerCase()] ?? "Lua";
}

export function checkScript(script: string): void {
  if (script === STANDARD_INPUT) {
    return;
  }
  try {
    if (statSync(script).isDirectory()) {
      throw new Error("it is a directory");
    }
    accessSync(script, constants.R_OK);
  } catch (error) {
    throw new CliError(`cannot read ${script}: ${describeSystemError(error)}`);
  }
}

function refuseJitOption(flag: string, value: unknown, language: Language): void {
  if (value !== undefined && language !== "Lua") {
    throw new CliError(`${flag} is only for Lua, since ${language} has no jiterpreter`);
  }
}

function refuseInPlainBuild(flag: string, value: unknown, { perf }: RunOptions): void {
  if (value !== undefined && !perf) {
    throw new CliError(`${flag} needs the perf build: use --no-record, not --no-perf`);
  }
}

function checkDiagnosticsOptions(options: RunOptions, language: Language): void {
  const flag = options.diagnostics ? "--diagnostics" : "--diagnostic-port";
  const value = options.diagnostics ?? options.diagnosticPort;
  if (value !== undefined && language === "WebAssembly") {
    throw new CliError(
      `${flag} is only for Lua and JavaScript: tools cannot attach to WASI modules`,
    );
  }
  refuseInPlainBuild(flag, value, options);
}

function checkOptions(options: RunOptions, language: Language): void {
  refuseJitOption("--jit-threshold", options.jitThreshold, language);
  refuseJitOption("--dump-precise-debug-info", options.dumpPreciseDebugInfo, language);
  refuseJitOption("--pgo", options.pgo, language);
  refuseJitOption("--instrument", options.instrument, language);
  refuseJitOption("--branch-records", options.branchRecords, language);
  refuseInPlainBuild("--dump-precise-debug-info", options.dumpPreciseDebugInfo, options);
  refuseInPlainBuild("--instrument", options.instrument, options);
  refuseJitOption("--listeners", options.listeners, language);
  checkDiagnosticsOptions(options, language);
  if (options.output === "-") {
    throw new CliError("the trace cannot go to standard output, which is the script's");
  }
  const isRecording = options.perf && options.record;
  if (!isRecording && options.branchRecords) {
    throw new CliError("--branch-records needs a trace, so neither --no-record nor --no-perf");
  }
  const { output, callspec, allocations, allocationInterval } = options;
  if (!isRecording && (output ?? callspec ?? allocations ?? allocationInterval) !== undefined) {
    warn("nothing is recorded, so --output, --callspec and --allocations have no effect");
  }
}

async function run(script: string, args: string[], options: RunOptions): Promise<void> {
  const language = languageOf(script);
  checkOptions(options, language);
  checkScript(script);
  checkOutputs(script, args, { ...options, record: options.perf && options.record });
  process.exitCode = await RUNNERS[language](script, args, options);
}

export function addRunCommand(program: Command): void {
  program
    .command("run")
    .summary("run a script and record where its time goes")
    .description(
      "Run a Lua or JavaScript program in WebAssembly, and record a .nettrace.\n" +
        "Standard output and the exit code are the script's.",
    )
    .argument("<script>", "a .lua, .js, .mjs or .wasm file, or - for Lua on standard input")
    .argument("[args...]", "the script's own arguments")
    .option("-o, --output <file>", "the trace (default: NAME.nettrace in the current folder)")
    .option("--interval <ms>", "mean time between samples", parseInterval, 1)
    .option("--callspec <spec>", "which functions to show (default: all)")
    .option("--allocations", "also sample allocations, and record the collector's cycles")
    .option(
      "--allocation-interval <bytes>",
      `mean bytes between those samples (default: ${String(DEFAULT_ALLOCATION_INTERVAL)})`,
      wholeNumber(MIN_ALLOCATION_INTERVAL, MAX_ALLOCATION_INTERVAL),
    )
    .option("--no-jit", "interpreter only")
    .option(
      "--jit-threshold <count>",
      "calls and loop rounds before a Lua function is compiled (default: 20000)",
      wholeNumber(0, MAX_JIT_THRESHOLD),
    )
    .option("--dump-precise-debug-info <file>", "write a JSON map from generated wasm to Lua lines")
    .option("--pgo <profile>", "compile at once what this profile says is hot")
    .option("--instrument <profile>", "count blocks, types and calls, and add them to this profile")
    .option("--branch-records", "record a burst of branches with each sample, for pgo create")
    .option(
      "--listeners <list>",
      `tell tools of generated code: ${LISTENERS.join(",")}`,
      parseListeners,
    )
    .option("--diagnostics", "let dotnet-trace, -counters and -stack attach by process id")
    .option(
      "--diagnostic-port <path>",
      "wait for a tool that listens on this socket; add ,listen or ,nosuspend to change that",
      parseDiagnosticPort,
    )
    .option("--no-record", "run the perf build, but record nothing")
    .option("--no-perf", "run the plain build, which has no profiler in it")
    .passThroughOptions()
    .addHelpText(
      "after",
      `
A callspec is a comma-separated list of all, none, C:chunk-glob and F:name-glob.
A leading - excludes, and the last match wins. The time of an excluded function
goes to its nearest included caller.

Examples:
  samplepoint run game.lua --level 3
  samplepoint run --interval 0.25 app.js
  samplepoint run --callspec '-F:string.*,-C:*/vendor/*' -o lean.nettrace game.lua`,
    )
    .action(run);
}
