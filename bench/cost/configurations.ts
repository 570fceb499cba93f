import { type CommandLine, costFile, samplepointRun, timedScript } from "./commands.js";
import type { Program } from "./programs.js";

/** One way to run a program. To add one, give it a row here and a comparison in comparisons.ts. */
export interface Configuration {
  readonly name: string;
  command(program: Program, traceFile: string): CommandLine;
}

function runPlain(program: Program, nodeFlags: string[] = []): CommandLine {
  return samplepointRun(["--no-perf", ...timedScript(program)], nodeFlags);
}

function runWasmoon(program: Program): CommandLine {
  const libraries = program.libraryRoot === undefined ? [] : [program.libraryRoot];
  const runner = [process.execPath, "--import", "tsx", costFile("wasmoon-runner.ts")] as const;
  return [...runner, ...timedScript(program), ...libraries];
}

/** Always runs, because everything else is compared with it. */
export const BASELINE = "plain";

export const CONFIGURATIONS: readonly Configuration[] = [
  { name: BASELINE, command: (program) => runPlain(program) },
  { name: "control", command: (program) => runPlain(program) },
  { name: "perf", command: (program) => samplepointRun(["--no-record", ...timedScript(program)]) },
  {
    name: "recording",
    command: (program, traceFile) =>
      samplepointRun(["--interval", "1", "--output", traceFile, ...timedScript(program)]),
  },
  { name: "no-liftoff", command: (program) => runPlain(program, ["--no-liftoff"]) },
  { name: "wasmoon", command: runWasmoon },
];
