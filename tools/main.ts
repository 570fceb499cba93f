// The npm scripts.
import { relative } from "node:path";
import { pathToFileURL } from "node:url";
import { buildLuaCommand, buildProduct, buildWasiQuickJS } from "./build.js";
import { ifPossible, obtainDotnetTools } from "./dependencies.js";
import { format, lint } from "./lint.js";
import { cliPath, projectRoot } from "./locations.js";
import { SetupError, report, runInForeground, together } from "./programs.js";
import { test } from "./test.js";

/** Takes the arguments that followed the npm script's name, and returns the exit code. */
type Task = (args: string[]) => Promise<number>;

const TRACE = "raytracer.nettrace";
const PAGE = "raytracer.html";

function samplepoint(args: string[]): Promise<number> {
  console.error(`\n$ samplepoint ${args.join(" ")}`);
  return runInForeground(process.execPath, [cliPath, ...args]);
}

async function profileExample(reportOptions: string[]): Promise<number> {
  await buildLuaCommand();
  const commands = [
    ["run", "examples/raytracer.lua"],
    ["report", TRACE, ...reportOptions],
    ["convert", TRACE, "--format", "html", "--sources", "-o", PAGE],
  ];
  for (const command of commands) {
    const exitCode = await samplepoint(command);
    if (exitCode !== 0) {
      return exitCode;
    }
  }
  console.error(`\nThe flame graph is in ${PAGE}: ${pathToFileURL(PAGE).href}`);
  console.error(`In this folder, "samplepoint" is "node ${relative(projectRoot, cliPath)}".`);
  return 0;
}

function buildTask(build: () => Promise<void>): Task {
  return () => build().then(() => 0);
}

function buildProductForTests(): Promise<void> {
  return buildProduct({ forTests: true });
}

async function prepareReaderBenchmark(): Promise<void> {
  await together(buildProduct(), ifPossible(obtainDotnetTools()));
}

function toolTask(prepare: () => Promise<void>, script: string): Task {
  return async (args) => {
    await prepare();
    return runInForeground(process.execPath, ["--import", "tsx", script, ...args]);
  };
}

const TASKS = new Map<string, Task>([
  ["start", profileExample],
  ["build", buildTask(buildProduct)],
  ["build:wasi", buildTask(buildWasiQuickJS)],
  ["test", test],
  ["lint", lint],
  ["format", format],
  ["demo", toolTask(buildProduct, "examples/demo/serve.ts")],
  ["demo:continuous", toolTask(buildProduct, "examples/continuous/serve.ts")],
  ["bench", toolTask(buildProductForTests, "bench/cost/main.ts")],
  ["bench:accuracy", toolTask(buildProductForTests, "bench/accuracy/main.ts")],
  ["bench:oracle", toolTask(buildProduct, "bench/oracle/main.ts")],
  ["bench:fit", toolTask(buildProduct, "bench/oracle/fit.ts")],
  ["bench:border", toolTask(buildProduct, "bench/border/main.ts")],
  ["bench:continuous", toolTask(buildProduct, "bench/continuous/main.ts")],
  ["bench:leaks", toolTask(buildProduct, "bench/leaks/main.ts")],
  ["bench:memory", toolTask(buildProductForTests, "bench/memory/main.ts")],
  ["bench:startup", toolTask(buildProduct, "bench/startup/main.ts")],
  ["bench:pgo", toolTask(buildProduct, "bench/pgo/main.ts")],
  ["bench:python", toolTask(buildProduct, "bench/python/main.ts")],
  ["bench:python-oracle", toolTask(buildProduct, "bench/python/oracle.ts")],
  ["bench:sum", toolTask(buildProduct, "bench/sum/main.ts")],
  ["bench:lua", toolTask(buildProduct, "bench/lua/main.ts")],
  ["bench:quickjs", toolTask(buildProduct, "bench/quickjs/main.ts")],
  ["bench:viewer", toolTask(buildProduct, "bench/viewer/main.ts")],
  ["bench:reader", toolTask(prepareReaderBenchmark, "bench/reader/main.ts")],
]);

async function runTask([name = "", ...args]: string[]): Promise<number> {
  const task = TASKS.get(name);
  if (task === undefined) {
    throw new SetupError(`unknown task "${name}"; choose from ${[...TASKS.keys()].join(", ")}`);
  }
  return task(args);
}

/** A full disk or a missing permission is the machine's fault, and a stack would not help. */
function isSystemError(error: unknown): error is NodeJS.ErrnoException {
  return error instanceof Error && "syscall" in error;
}

try {
  process.exitCode = await runTask(process.argv.slice(2));
} catch (error) {
  if (!(error instanceof SetupError || isSystemError(error))) {
    throw error;
  }
  report(`error: ${error.message}`);
  process.exitCode = 2;
}
