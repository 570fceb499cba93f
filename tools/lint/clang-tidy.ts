import { availableParallelism } from "node:os";
import { join, relative } from "node:path";
import { buildTarget } from "../build/cmake.js";
import { buildRoot, withBuildLock } from "../build/folders.js";
import { configureNative } from "../build/native.js";
import { configureWasi } from "../build/wasi.js";
import { configureWasm } from "../build/wasm.js";
import { obtainClangTidy } from "../dependencies/clang-tools.js";
import { obtainEmscripten } from "../dependencies/emscripten.js";
import { projectRoot } from "../locations.js";
import { writeAtomically } from "../support/files.js";
import { report } from "../support/messages.js";
import { attempt, run, showLine } from "../support/programs.js";
import { C_FOLDERS, listCFiles } from "./c-files.js";
import {
  type CompileCommand,
  firstCommandPerFile,
  readCompileCommands,
  withoutEmcc,
} from "./compile-commands.js";

/** The commands of every build, since some files compile only natively and some only to wasm. */
async function collectCompileCommands(): Promise<CompileCommand[]> {
  const emscripten = await obtainEmscripten();
  const native = await configureNative();
  const { perf, plain } = await configureWasm(emscripten);
  const wasi = await configureWasi(emscripten);
  for (const build of [native, perf, plain, wasi]) {
    // Has CMake configure again if its inputs changed, and compiles nothing.
    await buildTarget(build, "rebuild_cache");
  }

  const emConfig = join(emscripten.folder, "em-config");
  const sysroot = join(await run(emConfig, ["CACHE"], { env: emscripten.env }), "sysroot");
  const wasmCommands = [perf, plain].flatMap((build) => readCompileCommands(build.folder));
  return [
    ...readCompileCommands(native.folder),
    ...wasmCommands.map((entry) => withoutEmcc(entry, sysroot)),
    ...readCompileCommands(wasi.folder),
  ];
}

function ownHeadersPattern(): string {
  const root = projectRoot.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&");
  return `^${root}/(${C_FOLDERS.join("|")})/`;
}

async function tidyFiles(databaseFolder: string, files: string[]): Promise<boolean> {
  const clangTidy = await obtainClangTidy();
  const options = ["--quiet", "-p", databaseFolder, `--header-filter=${ownHeadersPattern()}`];
  const queue = [...files];
  let allPassed = true;

  async function workThroughQueue(): Promise<void> {
    for (let file = queue.shift(); file !== undefined; file = queue.shift()) {
      const { succeeded, lines } = await attempt(clangTidy, [...options, file]);
      if (!succeeded) {
        lines.forEach(showLine);
        allPassed = false;
      }
    }
  }

  await Promise.all(Array.from({ length: availableParallelism() }, workThroughQueue));
  return allPassed;
}

export async function runClangTidy(): Promise<boolean> {
  const sources = listCFiles().filter((file) => file.endsWith(".c"));
  const commands = firstCommandPerFile(await withBuildLock(collectCompileCommands), sources);
  const covered = commands.map(({ file }) => file);

  const uncovered = sources.filter((file) => !covered.includes(file));
  for (const file of uncovered) {
    report(`no build compiles ${relative(projectRoot, file)}, so it cannot be checked`);
  }

  const databaseFolder = join(buildRoot(), "clang-tidy");
  writeAtomically(join(databaseFolder, "compile_commands.json"), JSON.stringify(commands));
  return (await tidyFiles(databaseFolder, covered)) && uncovered.length === 0;
}
