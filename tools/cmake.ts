// Our four CMake builds: wasm with and without the profiler, WASI, and the native tests.
import { writeFileSync } from "node:fs";
import { availableParallelism } from "node:os";
import { join } from "node:path";
import {
  RUNTIMES,
  ifPossible,
  obtainCmake,
  obtainCmocka,
  obtainGenerator,
  obtainIntelApi,
  obtainSource,
  obtainWasiSysroot,
} from "./dependencies.js";
import { askEmscripten, obtainEmscripten } from "./emscripten.js";
import { makeEmptyFolder, readTextIfPresent } from "./files.js";
import { buildRoot, projectRoot } from "./locations.js";
import { report, runStage, together } from "./programs.js";

/** What Ninja and make print when they compile or link. */
const AT_WORK = /^\[.*\] (Building|Linking) /;

interface Toolchain {
  variables: Record<string, string>;
  env?: NodeJS.ProcessEnv;
  /** A program that runs the configure command, such as emcmake. */
  launcher?: string;
}

export interface CmakeBuild {
  name: string;
  folder: string;
  cmake: string;
  env?: NodeJS.ProcessEnv;
}

/** Sets up a build folder, unless the same command has already done so. */
async function configure(
  name: string,
  obtainToolchain: () => Promise<Toolchain>,
): Promise<CmakeBuild> {
  const folder = join(buildRoot(), name);
  const cmake = await obtainCmake();
  const generator = await obtainGenerator();
  const [{ variables, env, launcher }, ...sources] = await together(
    obtainToolchain(),
    ...[...RUNTIMES, "uthash"].map(
      async (source) =>
        [`SAMPLEPOINT_${source.toUpperCase()}_DIR`, await obtainSource(source)] as const,
    ),
  );

  const definitions = Object.entries({
    CMAKE_MAKE_PROGRAM: generator.program,
    CMAKE_EXPORT_COMPILE_COMMANDS: "ON",
    ...Object.fromEntries(sources),
    ...variables,
  }).map(([variable, value]) => `-D${variable}=${value}`);
  const cmakeArguments = ["-S", projectRoot, "-B", folder, "-G", generator.name, ...definitions];
  const program = launcher ?? cmake;
  const args = launcher ? [cmake, ...cmakeArguments] : cmakeArguments;
  const stamp = join(folder, "configure-command.json");
  const command = JSON.stringify([program, ...args]);

  if (readTextIfPresent(stamp) !== command) {
    const title = `configuring the ${name} build`;
    report(title);
    // CMake cannot change the compiler or generator of a folder that it has configured.
    makeEmptyFolder(folder);
    await runStage(title, program, args, { env });
    writeFileSync(stamp, command);
  }
  return { name, folder, cmake, env };
}

export function configureWasm(variant: "plain" | "perf"): Promise<CmakeBuild> {
  return configure(`wasm-${variant}`, async () => {
    const { folder, env } = await obtainEmscripten();
    const variables = {
      CMAKE_BUILD_TYPE: "Release",
      SAMPLEPOINT_PERF: variant === "perf" ? "ON" : "OFF",
      SAMPLEPOINT_TESTS: "OFF",
    };
    return { variables, env, launcher: join(folder, "emcmake") };
  });
}

/** The clang inside Emscripten serves as a plain compiler; nothing else of Emscripten is used. */
export function configureWasi(): Promise<CmakeBuild> {
  return configure("wasi", async () => ({
    variables: {
      CMAKE_TOOLCHAIN_FILE: join(projectRoot, "cmake", "wasi-toolchain.cmake"),
      CMAKE_C_COMPILER: join(await askEmscripten(await obtainEmscripten(), "LLVM_ROOT"), "clang"),
      CMAKE_SYSROOT: await obtainWasiSysroot(),
      CMAKE_BUILD_TYPE: "Release",
      SAMPLEPOINT_PERF: "ON",
    },
  }));
}

/** The build of the core's unit tests, to which CMakeLists.txt adds the sanitizers. */
export function configureNative(): Promise<CmakeBuild> {
  return configure("native", async () => {
    const prefixes = [await obtainCmocka(), await ifPossible(obtainIntelApi())];
    const variables = {
      CMAKE_BUILD_TYPE: "Debug",
      CMAKE_C_COMPILER: process.env.CC || "cc",
      CMAKE_PREFIX_PATH: prefixes.filter(Boolean).join(";"),
      SAMPLEPOINT_PERF: "ON",
      SAMPLEPOINT_TESTS: "ON",
    };
    return { variables };
  });
}

/** Brings targets up to date. Prints one line if they were not, and any warnings. */
export function buildTarget(build: CmakeBuild, ...targets: string[]): Promise<void> {
  const title = `building ${targets.join(" and ")} in the ${build.name} build`;
  let isAnnounced = false;
  const onLine = (line: string): void => {
    if (!isAnnounced && AT_WORK.test(line)) {
      report(title);
      isAnnounced = true;
    }
    if (line.includes(": warning: ")) {
      console.error(line);
    }
  };

  const jobs = String(availableParallelism());
  const args = ["--build", build.folder, "--parallel", jobs, "--target", ...targets];
  return runStage(title, build.cmake, args, { env: build.env, onLine });
}
