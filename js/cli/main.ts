#!/usr/bin/env node
import { readFileSync } from "node:fs";
import { Command, CommanderError } from "commander";
import { printable } from "../trace/text.js";
import { addBridgeCommand } from "./bridge.js";
import { addCheckCommand } from "./check.js";
import { addCollectCommand } from "./collect.js";
import { addConvertCommand } from "./convert.js";
import { addDiffCommand } from "./diff.js";
import { CliError } from "./errors.js";
import { ExitCode } from "./exit-codes.js";
import { addLinuxPerfCommand } from "./linux-perf.js";
import { addPgoCommand } from "./pgo.js";
import { addReportCommand } from "./report.js";
import { addRunCommand } from "./run.js";
import { prepareToExit } from "./safe-exit.js";
import { addViewCommand } from "./view.js";

function packageVersion(): string {
  const manifest = readFileSync(new URL("../../package.json", import.meta.url), "utf8");
  return (JSON.parse(manifest) as { version: string }).version;
}

function printError(message: string): void {
  console.error(`samplepoint: ${printable(message)}`);
}

function createProgram(): Command {
  const program = new Command("samplepoint")
    .description("A sampling profiler for Lua, JavaScript and WASI programs in WebAssembly.")
    .version(packageVersion())
    .enablePositionalOptions()
    .exitOverride()
    .configureOutput({
      outputError(text) {
        printError(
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

try {
  await createProgram().parseAsync();
} catch (error) {
  if (error instanceof CommanderError) {
    process.exitCode = error.exitCode === 0 ? 0 : ExitCode.ourError;
  } else if (error instanceof CliError) {
    printError(error.message);
    process.exitCode = ExitCode.ourError;
  } else {
    console.error("samplepoint: internal error:", error);
    process.exitCode = ExitCode.ourError;
  }
}
prepareToExit();
