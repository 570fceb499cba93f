import { dirname, join } from "node:path";
import { buildTarget } from "../build/cmake.js";
import { withBuildLock } from "../build/folders.js";
import { configureNative } from "../build/native.js";
import { installDotnetTraceIfPossible } from "../dependencies/dotnet-trace.js";
import { installIntelApiIfPossible } from "../dependencies/intel-api.js";
import { installWasiLibcIfPossible } from "../dependencies/wasi.js";
import { projectRoot } from "../locations.js";
import { runInForeground } from "../support/foreground.js";
import { report } from "../support/messages.js";
import { buildProductForTests } from "./build.js";
import { type TestSelection, selectTests } from "./test-selection.js";

async function runNativeTests(): Promise<number> {
  return withBuildLock(async () => {
    const build = await configureNative();
    await buildTarget(build, "all");
    const ctest = join(dirname(build.cmake), "ctest");
    const options = ["--output-on-failure", "--no-tests=error"];
    return runInForeground(ctest, ["--test-dir", build.folder, ...options]);
  });
}

function runJavaScriptTests({ files, runnerOptions }: TestSelection): Promise<number> {
  // Away from a terminal, Node 20 would print TAP, in which a skip is hard to spot.
  const choosesReporter = runnerOptions.some((option) => option.startsWith("--test-reporter="));
  const options = choosesReporter ? runnerOptions : ["--test-reporter=spec", ...runnerOptions];
  return runInForeground(process.execPath, ["--import", "tsx", "--test", ...options, ...files]);
}

export async function test(args: string[]): Promise<number> {
  const selection = selectTests(args, projectRoot);
  await buildProductForTests();
  await installDotnetTraceIfPossible();
  await installWasiLibcIfPossible();
  await installIntelApiIfPossible();

  const nativeExitCode = selection.includesNative ? await runNativeTests() : 0;
  if (nativeExitCode !== 0) {
    report("the C tests failed, so the JavaScript tests were not run");
    return nativeExitCode;
  }
  return runJavaScriptTests(selection);
}
