import { accessSync, constants, statSync } from "node:fs";
import { extname } from "node:path";
import { type Command, InvalidArgumentError } from "commander";
import { configureJit, MAX_JIT_THRESHOLD } from "../lua/jit.js";
import { MAX_INTERVAL_MS, MIN_INTERVAL_MS } from "../profiler/options.js";
import { CliError, describeSystemError } from "./errors.js";
import { LuaCommand } from "./lua-command.js";
import { warn } from "./output.js";
import { type OutputOptions, STANDARD_INPUT, startOutputs } from "./run-outputs.js";
import { ExitCode } from "./exit-codes.js";

interface RunOptions extends OutputOptions {
  readonly jit: boolean;
  readonly jitThreshold?: number;
  readonly perf: boolean;
}

const OTHER_LANGUAGES = [".js", ".mjs", ".cjs", ".wasm"];

function parseInterval(text: string): number {
  const intervalMs = Number(text);
  if (!(intervalMs >= MIN_INTERVAL_MS && intervalMs <= MAX_INTERVAL_MS)) {
    const range = `${String(MIN_INTERVAL_MS)} to ${String(MAX_INTERVAL_MS)}`;
    throw new InvalidArgumentError(`It must be a number of milliseconds from ${range}.`);
  }
  return intervalMs;
}

function parseThreshold(text: string): number {
  if (!/^\d+$/.test(text) || Number(text) > MAX_JIT_THRESHOLD) {
    throw new InvalidArgumentError(`It must be a whole number up to ${String(MAX_JIT_THRESHOLD)}.`);
  }
  return Number(text);
}

function checkScript(script: string): void {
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
  if (OTHER_LANGUAGES.includes(extname(script))) {
    throw new CliError(`cannot run ${script}: this version runs only Lua scripts`);
  }
}

function checkOptions(options: RunOptions): void {
  if (!options.perf && options.dumpPreciseDebugInfo !== undefined) {
    throw new CliError(
      "--dump-precise-debug-info needs the perf build: use --no-record, not --no-perf",
    );
  }
  if (options.output === "-") {
    throw new CliError("the trace cannot go to standard output, which is the script's");
  }
  const isRecording = options.perf && options.record;
  if (!isRecording && (options.output ?? options.callspec) !== undefined) {
    warn("nothing is recorded, so --output and --callspec have no effect");
  }
}

async function run(script: string, args: string[], options: RunOptions): Promise<void> {
  checkOptions(options);
  checkScript(script);
  const lua = await LuaCommand.load(options.perf);
  configureJit(lua.module, options);
  const outputs = options.perf ? await startOutputs(lua, script, options) : [];

  const exitCode = lua.run(script, args);
  const unwritten = outputs.filter((output) => !output.finish());
  process.exitCode = exitCode === 0 && unwritten.length > 0 ? ExitCode.ourError : exitCode;
}

export function addRunCommand(program: Command): void {
  program
    .command("run")
    .summary("run a Lua script and record where its time goes")
    .description(
      "Run a Lua script in WebAssembly, as the lua command would, and record a .nettrace.\n" +
        "Standard output and the exit code are the script's.",
    )
    .argument("<script>", "a Lua file, or - for standard input")
    .argument("[args...]", "the script's own arguments")
    .option("-o, --output <file>", "the trace (default: NAME.nettrace in the current folder)")
    .option("--interval <ms>", "mean time between samples", parseInterval, 1)
    .option("--callspec <spec>", "which functions to show (default: all)")
    .option("--no-jit", "interpreter only")
    .option(
      "--jit-threshold <count>",
      "calls and loop rounds before a function is compiled (default: 20000)",
      parseThreshold,
    )
    .option("--dump-precise-debug-info <file>", "write a JSON map from generated wasm to Lua lines")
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
  samplepoint run --callspec '-F:string.*,-C:*/vendor/*' -o lean.nettrace game.lua`,
    )
    .action(run);
}
