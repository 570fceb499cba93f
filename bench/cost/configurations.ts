import { dirname, resolve } from "node:path";
import { type CommandLine, costFile, samplepointRun, timedScript } from "./commands.js";
import type { Program } from "./programs.js";

/** One way to run a program. To add one, give it a row here and a comparison in comparisons.ts. */
export interface Configuration {
  readonly name: string;
  readonly command: (program: Program, traceFile: string) => CommandLine;
  /** It sets the scale, so a few rounds are enough. */
  readonly isReference?: boolean;
  /** The command that it needs, which may not be installed. */
  readonly executable?: string;
  /** It is not Lua 5.4, so some programs fail in it or give another answer. */
  readonly isOtherDialect?: boolean;
}

type Command = Configuration["command"];

function withoutTrace(options: string[], nodeFlags: string[] = []): Command {
  return (program) => samplepointRun([...options, ...timedScript(program)], nodeFlags);
}

function recording(options: string[]): Command {
  return (program, traceFile) =>
    samplepointRun([...options, "--interval", "1", "--output", traceFile, ...timedScript(program)]);
}

/** Those that need no vendor's library. The shell is there to clear away their files. */
function listening(program: Program, traceFile: string): CommandLine {
  const script = `JITDUMPDIR="$0" "$@" & wait $!; code=$?; rm -f /tmp/perf-$!.map "$0"/jit-$!.dump; exit $code`;
  const run = withoutTrace(["--no-record", "--listeners", "perf-map,jitdump,gdb"]);
  return ["sh", "-c", script, dirname(traceFile), ...run(program, traceFile)];
}

function inWasmoon(...flags: string[]): Command {
  const runner = [process.execPath, "--import", "tsx", costFile("wasmoon-runner.ts")] as const;
  return (program) => {
    const libraries = program.libraryRoot === undefined ? [] : [program.libraryRoot];
    return [...runner, ...flags, ...timedScript(program), ...libraries];
  };
}

/** Through createLua or createQuickJS, which unlike `run` take limits. */
function embedded(...flags: string[]): Command {
  const runner = [process.execPath, "--import", "tsx", costFile("embedded-runner.ts")] as const;
  return (program) => [...runner, ...flags, program.path];
}

function native(executable: string, ...options: string[]): Configuration {
  return {
    name: executable,
    executable,
    isReference: true,
    command: (program) => [executable, ...options, ...timedScript(program)],
  };
}

function inBrowser(name: string, executable: string): Configuration {
  const runner = [process.execPath, "--import", "tsx", costFile("browser-runner.ts")] as const;
  return {
    name,
    executable,
    isReference: true,
    command: ({ path, libraryRoot }) => [
      ...runner,
      name,
      path,
      ...(libraryRoot ? [libraryRoot] : []),
    ],
  };
}

/** The plain build of another checkout, such as one from before an engine's upgrade. */
export function otherBuild(checkout: string): Configuration {
  const run = [process.execPath, resolve(checkout, "dist/cli/main.js"), "run"] as const;
  return {
    name: "other-build",
    command: (program) => [...run, "--no-perf", ...timedScript(program)],
  };
}

/** Always runs, because the others' answers are checked against it. */
export const BASELINE = "plain";

const IN_EVERY_RUNTIME: readonly Configuration[] = [
  { name: BASELINE, command: withoutTrace(["--no-perf"]) },
  { name: "control", command: withoutTrace(["--no-perf"]) },
  { name: "perf", command: withoutTrace(["--no-record"]) },
  { name: "attachable", command: withoutTrace(["--no-record", "--diagnostics"]) },
  { name: "recording", command: recording([]) },
  { name: "allocations", command: recording(["--allocations"]) },
  { name: "embedded", command: embedded() },
  { name: "limited", command: embedded("--limits") },
  { name: "embedded-perf", command: embedded("--perf") },
  { name: "limited-perf", command: embedded("--perf", "--limits") },
];

export const QUICKJS_CONFIGURATIONS: readonly Configuration[] = [
  ...IN_EVERY_RUNTIME,
  { name: "no-liftoff", isReference: true, command: withoutTrace(["--no-perf"], ["--no-liftoff"]) },
];

export const LUA_CONFIGURATIONS: readonly Configuration[] = [
  ...IN_EVERY_RUNTIME,
  { name: "branches", command: recording(["--branch-records"]) },
  { name: "sethook", isReference: true, command: embedded("--sethook") },
  { name: "listeners", command: listening },
  { name: "no-jit", command: withoutTrace(["--no-jit", "--no-perf"]) },
  { name: "no-jit-perf", command: withoutTrace(["--no-jit", "--no-record"]) },
  { name: "no-jit-recording", command: recording(["--no-jit"]) },
  { name: "no-jit-branches", command: recording(["--no-jit", "--branch-records"]) },
  {
    name: "no-liftoff",
    isReference: true,
    command: withoutTrace(["--no-jit", "--no-perf"], ["--no-liftoff"]),
  },
  { name: "wasmoon", command: inWasmoon() },
  { name: "wasmoon-timeout", command: inWasmoon("--timeout") },
  { name: "drop-in", command: inWasmoon("--drop-in") },
  { name: "drop-in-timeout", command: inWasmoon("--drop-in", "--timeout") },
  inBrowser("chromium", "chromium"),
  inBrowser("firefox", "firefox-esr"),
  native("lua5.4"),
  { ...native("luajit", "-joff"), isOtherDialect: true },
];
