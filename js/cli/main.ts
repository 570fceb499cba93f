#!/usr/bin/env node
import { readFileSync } from "node:fs";
import { setFlagsFromString } from "node:v8";
import { runInNewContext } from "node:vm";
import { Command, CommanderError } from "commander";
import { UserError } from "../base/node/errors.js";
import { listAll } from "../base/text.js";
import { kindOf, RUNTIMES } from "../runtimes/table.js";
import { ExitCode, forgiving, inform, writeOutput } from "./shared/output.js";

type AddCommand = (program: Command) => void;

/** In the order of the help. Loading them all takes longer than most commands take to run. */
const COMMANDS = new Map<string, () => Promise<AddCommand>>([
  ["run", async () => (await import("./run/run.js")).addRunCommand],
  ["report", async () => (await import("./report/report.js")).addReportCommand],
  ["view", async () => (await import("./view/view.js")).addViewCommand],
  ["convert", async () => (await import("./view/convert.js")).addConvertCommand],
  ["push", async () => (await import("./push/push.js")).addPushCommand],
  ["diff", async () => (await import("./compare/diff.js")).addDiffCommand],
  ["check", async () => (await import("./compare/check.js")).addCheckCommand],
  ["pgo", async () => (await import("./pgo/pgo.js")).addPgoCommand],
  ["linux-perf", async () => (await import("./linux-perf/linux-perf.js")).addLinuxPerfCommand],
  ["collect", async () => (await import("./attach/collect.js")).addCollectCommand],
  ["bridge", async () => (await import("./attach/bridge.js")).addBridgeCommand],
]);

/** The command that `word` names. If it names none, the help or a suggestion needs them all. */
function loadCommands(word = ""): Promise<AddCommand[]> {
  const named = COMMANDS.get(word);
  return Promise.all((named ? [named] : [...COMMANDS.values()]).map((load) => load()));
}

/**
 * On its way out Node waits for V8's compiler threads, and hangs for ever if one of them is waiting
 * for a collection. Collecting first leaves them room.
 */
function prepareToExit(): void {
  setFlagsFromString("--expose-gc");
  (runInNewContext("gc") as () => void)();
}

function packageVersion(): string {
  const manifest = readFileSync(new URL("../../package.json", import.meta.url), "utf8");
  return (JSON.parse(manifest) as { version: string }).version;
}

function createProgram(commands: AddCommand[], help: string[]): Command {
  const kinds = listAll(RUNTIMES.map(kindOf), "and");
  const program = new Command("samplepoint")
    .description(`A sampling profiler for ${kinds} programs in WebAssembly.`)
    .version(packageVersion())
    .enablePositionalOptions()
    .exitOverride()
    .configureOutput({
      writeOut: (text) => help.push(text),
      writeErr: (text) => forgiving(process.stderr).write(text),
      outputError(text) {
        inform(
          text
            .replace(/^error: /, "")
            .replace(/^(unknown option '--[^=']+)=.*'/s, "$1'") // the value may be a password
            .trim()
            .replace("\n(Did", " (did"),
        );
      },
    });
  commands.forEach((addCommand) => addCommand(program));
  return program;
}

async function runCommand(): Promise<void> {
  const help: string[] = [];
  try {
    await createProgram(await loadCommands(process.argv[2]), help).parseAsync();
  } finally {
    if (help.length > 0) {
      await writeOutput(help);
    }
  }
}

try {
  await runCommand();
} catch (error) {
  if (error instanceof CommanderError) {
    process.exitCode = error.exitCode === 0 ? 0 : ExitCode.ourError;
  } else if (error instanceof UserError) {
    inform(error.message);
    process.exitCode = ExitCode.ourError;
  } else {
    console.error("samplepoint: internal error:", error);
    process.exitCode = ExitCode.ourError;
  }
}
prepareToExit();
