import { readFileSync } from "node:fs";
import { availableParallelism } from "node:os";
import { join, relative } from "node:path";
import { checkCLayers } from "./c-layers.js";
import { withBuildLock } from "./cache.js";
import { buildTarget, configureNative, configureWasi, configureWasm } from "./cmake.js";
import { obtainProgram } from "./dependencies.js";
import { askEmscripten, obtainEmscripten } from "./emscripten.js";
import { listFiles, writeAtomically } from "./files.js";
import { buildRoot, projectRoot } from "./locations.js";
import { SetupError, attempt, npmProgram, report, together } from "./programs.js";

const C_FOLDERS = ["include", "src", "tests", "bench", "examples"];

/** The absolute paths of the project's own C and C++ sources and headers. */
function listCFiles(): string[] {
  return C_FOLDERS.map((name) => join(projectRoot, name)).flatMap((folder) =>
    listFiles(folder)
      .filter((file) => /\.(c|h|cpp)$/.test(file))
      .map((file) => join(folder, file)),
  );
}

interface CompileCommand {
  directory: string;
  file: string;
  command: string;
}

function readCompileCommands(buildFolder: string): CompileCommand[] {
  const text = readFileSync(join(buildFolder, "compile_commands.json"), "utf8");
  return JSON.parse(text) as CompileCommand[];
}

/** Turns a call of emcc into one that plain clang understands. */
function withoutEmcc(entry: CompileCommand, sysroot: string): CompileCommand {
  const command = entry.command.replace(/ -s[A-Z_]+(=\S*)?/g, "");
  const target = `--target=wasm32-unknown-emscripten "--sysroot=${sysroot}"`;
  return { ...entry, command: `${command} ${target} -iwithsysroot/include/compat` };
}

/** The commands of every build, since some files compile only natively and some only to wasm. */
async function collectCompileCommands(): Promise<CompileCommand[]> {
  const native = await configureNative();
  const perf = await configureWasm("perf");
  const plain = await configureWasm("plain");
  const wasi = await configureWasi();
  for (const build of [native, perf, plain, wasi]) {
    // Has CMake configure again if its inputs changed, and compiles nothing.
    await buildTarget(build, "rebuild_cache");
  }

  const sysroot = join(await askEmscripten(await obtainEmscripten(), "CACHE"), "sysroot");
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
  const clangTidy = await obtainProgram("clang-tidy", "clang-tools");
  const options = ["--quiet", "-p", databaseFolder, `--header-filter=${ownHeadersPattern()}`];
  const queue = [...files];
  let allPassed = true;

  async function workThroughQueue(): Promise<void> {
    for (let file = queue.shift(); file !== undefined; file = queue.shift()) {
      const { succeeded, lines } = await attempt(clangTidy, [...options, file]);
      if (!succeeded) {
        console.error(lines.join("\n"));
        allPassed = false;
      }
    }
  }

  await Promise.all(Array.from({ length: availableParallelism() }, workThroughQueue));
  return allPassed;
}

async function runClangTidy(): Promise<boolean> {
  const sources = listCFiles().filter((file) => file.endsWith(".c"));
  const all = await withBuildLock(collectCompileCommands);
  const commands = sources.flatMap((file) => all.find((entry) => entry.file === file) ?? []);
  const covered = commands.map(({ file }) => file);

  const uncovered = sources.filter((file) => !covered.includes(file));
  for (const file of uncovered) {
    report(`no build compiles ${relative(projectRoot, file)}, so it cannot be checked`);
  }

  const databaseFolder = join(buildRoot(), "clang-tidy");
  writeAtomically(join(databaseFolder, "compile_commands.json"), JSON.stringify(commands));
  return (await tidyFiles(databaseFolder, covered)) && uncovered.length === 0;
}

/** Tools by name. Each prints its findings, and says whether it passed. */
type Tools = Record<string, () => Promise<boolean>>;

async function passes(program: string, args: string[]): Promise<boolean> {
  const { succeeded, lines } = await attempt(program, args, { cwd: projectRoot });
  lines.forEach((line) => console.error(line));
  return succeeded;
}

function runNodeTool(name: string, args: string[]): Promise<boolean> {
  return passes(process.execPath, [npmProgram(name), ...args]);
}

async function runClangFormat(options: string[]): Promise<boolean> {
  return passes(await obtainProgram("clang-format"), [...options, ...listCFiles()]);
}

const CHECKS: Tools = {
  "c-layers": () => Promise.resolve(checkCLayers()),
  "clang-format": () => runClangFormat(["--dry-run", "--Werror"]),
  "clang-tidy": runClangTidy,
  "dependency-cruiser": () => runNodeTool("depcruise", ["js"]),
  eslint: () => runNodeTool("eslint", ["--max-warnings=0", "."]),
  prettier: () => runNodeTool("prettier", ["--check", "--log-level=warn", "."]),
  tsc: () => runNodeTool("tsc", ["--project", "tsconfig.json"]),
};

const FORMATTERS: Tools = {
  "clang-format": () => runClangFormat(["-i"]),
  prettier: () => runNodeTool("prettier", ["--write", "--log-level=warn", "."]),
};

/** Runs the named tools, or all of them, side by side. A failure stops none of the others. */
async function runTools(tools: Tools, names: string[]): Promise<number> {
  const known = Object.keys(tools);
  const unknown = names.find((name) => !known.includes(name));
  if (unknown !== undefined) {
    throw new SetupError(`unknown tool "${unknown}"; choose from ${known.join(", ")}`);
  }

  const chosen = Object.entries(tools).filter(([name]) => !names.length || names.includes(name));
  report(`running ${chosen.map(([name]) => name).join(", ")}`);
  const passed = await together(...chosen.map(([, runTool]) => runTool()));
  const failed = chosen.filter((_, index) => !passed[index]).map(([name]) => name);

  if (failed.length > 0) {
    report(`failed: ${failed.join(", ")}`);
  }
  return failed.length > 0 ? 1 : 0;
}

export function lint(names: string[]): Promise<number> {
  return runTools(CHECKS, names);
}

export function format(names: string[]): Promise<number> {
  return runTools(FORMATTERS, names);
}
