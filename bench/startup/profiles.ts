import { join } from "node:path";
import { cliPath } from "../../tools/locations.js";
import { type CommandLine, outputOf, samplepointRun, timedScript } from "../cost/commands.js";
import type { Program } from "../cost/programs.js";

export const PROFILE_KINDS = ["instrumented", "sampled"] as const;
export type ProfileKind = (typeof PROFILE_KINDS)[number];

export function profilePath(folder: string, { name }: Program, kind: ProfileKind): string {
  return join(folder, `${name}-${kind}.json`);
}

export function withVariable(assignment: string, command: CommandLine): CommandLine {
  return ["env", assignment, ...command];
}

/** Writes both kinds of profile from the program's training input. */
export function train(folder: string, program: Program): void {
  const runTraining = (...options: string[]): string =>
    outputOf(withVariable("TRAINING=1", samplepointRun([...options, ...timedScript(program)])));
  runTraining("--no-record", "--instrument", profilePath(folder, program, "instrumented"));

  const trace = join(folder, "training.nettrace");
  runTraining("--branch-records", "--output", trace);
  const output = profilePath(folder, program, "sampled");
  outputOf([process.execPath, cliPath, "pgo", "create", trace, "--output", output]);
}

/** In a fresh process, as at a page's start. */
export function millisecondsToParse(path: string): number {
  const script = `
    const { parsePgoProfile } = await import("./dist/runtimes/lua/pgo/format.js");
    const text = (await import("node:fs")).readFileSync(process.argv[1], "utf8");
    const started = performance.now();
    parsePgoProfile(text);
    console.log(String(performance.now() - started));`;
  return Number(outputOf([process.execPath, "--input-type=module", "--eval", script, path]));
}
