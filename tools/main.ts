import { installDotnetTraceIfPossible } from "./dependencies/dotnet-trace.js";
import { SetupError, report } from "./support/messages.js";
import { buildProduct, buildProductForTests } from "./tasks/build.js";
import { buildWasiQuickJS } from "./tasks/build-wasi.js";
import { format, lint } from "./tasks/lint.js";
import { profileExample } from "./tasks/start.js";
import { test } from "./tasks/test.js";
import { runInForeground } from "./support/foreground.js";

/** Takes the arguments that followed the npm script's name, and returns the exit code. */
type Task = (args: string[]) => Promise<number>;

async function build(): Promise<number> {
  await buildProduct();
  return 0;
}

async function prepareReaderBenchmark(): Promise<void> {
  await buildProduct();
  await installDotnetTraceIfPossible();
}

function toolTask(prepare: () => Promise<void>, script: string): Task {
  return async (args) => {
    await prepare();
    return runInForeground(process.execPath, ["--import", "tsx", script, ...args]);
  };
}

const TASKS = new Map<string, Task>([
  ["start", profileExample],
  ["build", build],
  ["build:wasi", buildWasiQuickJS],
  ["test", test],
  ["lint", lint],
  ["format", format],
  ["demo", toolTask(buildProduct, "examples/demo/serve.ts")],
  ["bench", toolTask(buildProductForTests, "bench/cost/main.ts")],
  ["bench:accuracy", toolTask(buildProductForTests, "bench/accuracy/main.ts")],
  ["bench:memory", toolTask(buildProductForTests, "bench/memory/main.ts")],
  ["bench:startup", toolTask(buildProduct, "bench/startup/main.ts")],
  ["bench:pgo", toolTask(buildProduct, "bench/pgo/main.ts")],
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
