import { rmSync } from "node:fs";
import { join } from "node:path";
import { type Command, Option } from "commander";
import { UserError } from "../../base/node/errors.js";
import { printable } from "../../base/text.js";
import {
  type CallGraph,
  checkPerfIsInstalled,
  injectGeneratedCode,
  PerfSession,
} from "../../listeners/perf.js";
import { MAX_JIT_THRESHOLD } from "../../runtimes/lua/jit.js";
import { requireOptions, runtimeOf } from "../../runtimes/table.js";
import { inputsOf } from "../run/outputs.js";
import { checkScript } from "../run/run.js";
import { runScript } from "../run/script.js";
import { wholeNumber } from "../shared/option-values.js";
import { checkOutput, PERF_DATA } from "../shared/output-rules.js";
import { ExitCode, inform } from "../shared/output.js";
import { asShellWord } from "../shared/trace-file.js";
import { PerfFolder } from "./folder.js";

interface LinuxPerfOptions {
  readonly output: string;
  readonly callGraph: CallGraph;
  readonly jitThreshold?: number;
}

function checkArguments(script: string, args: string[], { output }: LinuxPerfOptions): void {
  requireOptions(runtimeOf(script), "jiterpreter", "linux-perf");
  checkScript(script);
  if (output === "-" || output === "") {
    throw new UserError("perf's data must go to a file, since standard output is the script's");
  }
  if (checkOutput(output, PERF_DATA, inputsOf(script, args)).type !== "file") {
    throw new UserError(`cannot write ${output}: it is not a regular file`);
  }
}

/** Returns the script's exit code, unless it succeeded and perf did not. */
async function record(
  script: string,
  args: string[],
  { output, callGraph, jitThreshold }: LinuxPerfOptions,
  folder: PerfFolder,
): Promise<number> {
  const recorded = join(folder.scratch, "recorded.data");
  const injected = join(folder.scratch, "injected.data");
  const session = await PerfSession.start(recorded, callGraph);
  const exitCode = await runScript(script, args, {
    perf: true,
    record: false,
    interval: 1,
    jitThreshold,
    listeners: ["jitdump"],
    jitdumpFolder: folder.path,
    needsListeners: true,
  }).catch(async (error: unknown) => {
    await session.stop();
    throw error;
  });

  try {
    await session.stop();
    injectGeneratedCode(recorded, injected, join(folder.scratch, "build-ids"));
    rmSync(recorded); // to make room for the copy
    folder.publish(injected);
  } catch (error) {
    if (!(error instanceof UserError)) {
      throw error;
    }
    inform(error.message);
    return exitCode || ExitCode.ourError;
  }
  const name = printable(output);
  console.error(`samplepoint: wrote ${name}; see it with: perf report -i ${asShellWord(name)}`);
  return exitCode;
}

async function linuxPerf(script: string, args: string[], options: LinuxPerfOptions): Promise<void> {
  checkArguments(script, args, options);
  if (process.platform === "linux") {
    checkPerfIsInstalled(); // sooner said than the addon is built
  }
  (await import("../../listeners/addon.js")).loadAddon();
  const folder = new PerfFolder(options.output);
  try {
    process.exitCode = await record(script, args, options, folder);
  } finally {
    folder.tidy();
  }
}

export function addLinuxPerfCommand(program: Command): void {
  program
    .command("linux-perf")
    .summary("run a Lua script under Linux's perf")
    .description(
      "Run a Lua script under perf record, and leave a file for perf report in which\n" +
        "compiled Lua functions have names, lines and whole stacks.\n" +
        "Standard output and the exit code are the script's.",
    )
    .argument("<script>", "a Lua file, or - for standard input")
    .argument("[args...]", "the script's own arguments")
    .option("-o, --output <file>", "perf's data, which needs the folder FILE.jit", "perf.data")
    .addOption(
      new Option("--call-graph <method>", "how perf finds stacks")
        .choices(["fp", "dwarf"])
        .default("fp"),
    )
    .option(
      "--jit-threshold <count>",
      "as for run; with 0, perf sees every Lua function",
      wholeNumber(0, MAX_JIT_THRESHOLD),
    )
    .passThroughOptions()
    .addHelpText(
      "after",
      `
Examples:
  samplepoint linux-perf game.lua && perf report
  samplepoint linux-perf --call-graph dwarf -o game.data game.lua --level 3
  perf report -i game.data --no-children --sort srcline`,
    )
    .action(linuxPerf);
}
