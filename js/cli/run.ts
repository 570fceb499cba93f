import { accessSync, constants, statSync } from "node:fs";
import { extname, parse } from "node:path";
import { type Command, InvalidArgumentError } from "commander";
import { configureJit, MAX_JIT_THRESHOLD } from "../lua/jit.js";
import { MAX_INTERVAL_MS, MIN_INTERVAL_MS } from "../profiler/options.js";
import { CliError, describeSystemError } from "./errors.js";
import { FileRecording } from "./file-recording.js";
import { LuaCommand } from "./lua-command.js";
import { isSameFile } from "./same-file.js";
import { ExitCode } from "./exit-codes.js";

interface RunOptions {
  readonly output?: string;
  readonly interval: number;
  readonly callspec?: string;
  readonly jit: boolean;
  readonly jitThreshold?: number;
  readonly record: boolean;
  readonly perf: boolean;
}

const STANDARD_INPUT = "-";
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

async function outputFor(script: string, options: RunOptions): Promise<string> {
  const name = script === STANDARD_INPUT ? "stdin" : parse(script).name;
  const output = options.output ?? `${name}.nettrace`;
  if (await isSameFile(script, output)) {
    throw new CliError(`cannot write ${output}: it is the script itself`);
  }
  return output;
}

async function run(script: string, args: string[], options: RunOptions): Promise<void> {
  checkScript(script);
  const lua = await LuaCommand.load(options.perf);
  configureJit(lua.module, options);
  const recording =
    options.perf && options.record
      ? new FileRecording(lua, {
          path: await outputFor(script, options),
          intervalMs: options.interval,
          callspec: options.callspec,
          commandLine: `lua ${script}`,
        })
      : undefined;

  const exitCode = lua.run(script, args);
  const isTraceWritten = recording?.finish() ?? true;
  process.exitCode = exitCode === 0 && !isTraceWritten ? ExitCode.ourError : exitCode;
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
