import { spawnSync } from "node:child_process";
import { extname, join } from "node:path";
import { cliPath, projectRoot } from "../../tools/locations.js";
import { findProgram } from "../../tools/programs.js";
import type { Program } from "./programs.js";

export type CommandLine = readonly [executable: string, ...args: string[]];

export function costFile(name: string): string {
  return join(projectRoot, "bench", "cost", name);
}

/** The arguments that make any command of its language run `program` and print its time. */
export function timedScript(program: Program): string[] {
  return [costFile(`timed${extname(program.path)}`), program.path];
}

export function samplepointRun(args: string[], nodeFlags: string[] = []): CommandLine {
  return [process.execPath, ...nodeFlags, cliPath, "run", ...args];
}

export function isInstalled(executable: string): boolean {
  return findProgram(executable) !== undefined;
}

/** Runs a fresh process to its end and returns its standard output. */
export function outputOf(command: CommandLine): string {
  const [executable, ...args] = command;
  const result = spawnSync(executable, args, { cwd: projectRoot, encoding: "utf8" });
  if (result.status !== 0) {
    throw new Error(`${command.join(" ")} failed: ${result.error?.message ?? result.stderr}`);
  }
  return result.stdout;
}
