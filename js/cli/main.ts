#!/usr/bin/env node
import { readFileSync } from "node:fs";
import { setFlagsFromString } from "node:v8";
import { runInNewContext } from "node:vm";
import { Command, CommanderError } from "commander";
import { UserError } from "../base/node/errors.js";
import { listAll } from "../base/text.js";
import { kindOf, RUNTIMES } from "../runtimes/table.js";
import { addBridgeCommand } from "./attach/bridge.js";
import { addCollectCommand } from "./attach/collect.js";
import { addCheckCommand } from "./compare/check.js";
import { addDiffCommand } from "./compare/diff.js";
import { addLinuxPerfCommand } from "./linux-perf/linux-perf.js";
import { addPgoCompareCommand } from "./pgo/compare.js";
import { addPgoCreateCommand } from "./pgo/create.js";
import { addReportCommand } from "./report/report.js";
import { addRunCommand } from "./run/run.js";
import { ExitCode, forgiving, inform, writeOutput } from "./shared/output.js";
import { addConvertCommand } from "./view/convert.js";
import { addViewCommand } from "./view/view.js";

function addPgoCommand(program: Command): void {
  const pgo = program
    .command("pgo")
    .description("make and compare the PGO profiles that guide Lua's jiterpreter");
  addPgoCreateCommand(pgo);
  addPgoCompareCommand(pgo);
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

function createProgram(help: string[]): Command {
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
            .trim()
            .replace("\n(Did", " (did"),
        );
      },
    });
  addRunCommand(program);
  addReportCommand(program);
  addViewCommand(program);
  addConvertCommand(program);
  addDiffCommand(program);
  addCheckCommand(program);
  addPgoCommand(program);
  addLinuxPerfCommand(program);
  addCollectCommand(program);
  addBridgeCommand(program);
  return program;
}

async function runCommand(): Promise<void> {
  const help: string[] = [];
  try {
    await createProgram(help).parseAsync();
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
