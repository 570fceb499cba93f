import { availableParallelism } from "node:os";
import { existsSync, statSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import { buildProduct } from "./build.js";
import { withBuildLock } from "./cache.js";
import { buildTarget, configureNative, configureWasi } from "./cmake.js";
import {
  ifPossible,
  obtainDotnetTools,
  obtainIntelApi,
  obtainNode,
  obtainWasiSysroot,
} from "./dependencies.js";
import { listFiles } from "./files.js";
import { projectRoot } from "./locations.js";
import { SetupError, report, runInForeground, together } from "./programs.js";

const NODE_OPTION = "--node=";

export interface TestSelection {
  includesNative: boolean;
  files: string[];
  runnerOptions: string[];
  /** The version of Node that runs the files, if not this one. */
  node: string | undefined;
}

function testFilesAt(path: string): string[] {
  if (!existsSync(path)) {
    throw new SetupError(`there is no test file or folder ${path}`);
  }
  if (!statSync(path).isDirectory()) {
    return [path];
  }
  const files = listFiles(path).filter((file) => file.endsWith(".test.js"));
  if (files.length === 0) {
    throw new SetupError(`there is no *.test.js file in ${path}`);
  }
  return files.map((file) => join(path, file));
}

/** Reads the arguments of `npm test`: paths choose JavaScript tests, and options go to node. */
export function selectTests(args: string[], root: string): TestSelection {
  const paths = args.filter((arg) => !arg.startsWith("-"));
  const options = args.filter((arg) => arg.startsWith("-"));
  const includesNative = paths.length === 0;
  return {
    includesNative,
    files: (includesNative ? ["tests"] : paths).flatMap((path) => testFilesAt(resolve(root, path))),
    runnerOptions: options.filter((option) => !option.startsWith(NODE_OPTION)),
    node: options.find((option) => option.startsWith(NODE_OPTION))?.slice(NODE_OPTION.length),
  };
}

async function runNativeTests(): Promise<number> {
  const build = await configureNative();
  await buildTarget(build, "all");
  const ctest = join(dirname(build.cmake), "ctest");
  const options = ["--output-on-failure", "--no-tests=error"];
  return runInForeground(ctest, ["--test-dir", build.folder, ...options]);
}

/** The tests would build it themselves, but on one core, while their neighbours wait for the lock. */
async function buildWasiAhead(): Promise<void> {
  await buildTarget(await configureWasi(), "qjs");
}

/** Node parses these certificates at every start, and of all that the tests start only npm needs them. */
function keepCertificatesForNpm(): void {
  if (process.env.NODE_EXTRA_CA_CERTS !== undefined) {
    process.env.SAMPLEPOINT_NPM_CERTIFICATES = process.env.NODE_EXTRA_CA_CERTS;
    delete process.env.NODE_EXTRA_CA_CERTS;
  }
}

async function runJavaScriptTests({ files, runnerOptions, node }: TestSelection): Promise<number> {
  // One file more than there are cores, since many wait for a timer or another program.
  // Left alone, Node 20 would print TAP, in which a skip is hard to spot.
  const defaults = { "--test-concurrency": availableParallelism() + 1, "--test-reporter": "spec" };
  const options = Object.entries(defaults)
    .filter(([name]) => !runnerOptions.some((option) => option.startsWith(`${name}=`)))
    .map(([name, value]) => `${name}=${value}`)
    .concat(runnerOptions);
  const preload = new URL("typescript-if-needed.js", import.meta.url).href;
  const program = node === undefined ? process.execPath : await obtainNode(node);
  keepCertificatesForNpm();
  return runInForeground(program, ["--import", preload, "--test", ...options, ...files]);
}

export async function test(args: string[]): Promise<number> {
  const selection = selectTests(args, projectRoot);
  await together(
    buildProduct({ forTests: true }),
    ifPossible(obtainDotnetTools()),
    ifPossible(obtainWasiSysroot()),
  );
  await ifPossible(obtainIntelApi());

  const [nativeExitCode] = selection.includesNative
    ? await withBuildLock(() => together(runNativeTests(), ifPossible(buildWasiAhead())))
    : [0];
  if (nativeExitCode !== 0) {
    report("the C tests failed, so the JavaScript tests were not run");
    return nativeExitCode;
  }
  return runJavaScriptTests(selection);
}
