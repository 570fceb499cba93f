// Fills dist/.
import { chmodSync, existsSync, readFileSync, rmSync } from "node:fs";
import { basename, join } from "node:path";
import { build as bundle } from "esbuild";
import { withBuildLock } from "./cache.js";
import { type CmakeBuild, buildTarget, configureWasi, configureWasm } from "./cmake.js";
import {
  copyIfChanged,
  fingerprint,
  listFiles,
  readTextIfPresent,
  writeAtomically,
} from "./files.js";
import { buildRoot, cliPath, distFolder, projectRoot } from "./locations.js";
import { npmProgram, report, runStage, together } from "./programs.js";
import { bundleViewer, viewerTemplatePath } from "./viewer.js";

const TYPESCRIPT_SETTINGS = [
  "tsconfig.json",
  "tsconfig.build.json",
  "package.json",
  "package-lock.json",
  "tools/build.ts",
  "tools/viewer.ts",
];

/** Pages name these files in import maps, so they stay put wherever the source is. */
const ENTRY_POINTS = {
  "lua/index": "../runtimes/lua/index.js",
  "quickjs/index": "../runtimes/quickjs/index.js",
  "query/index": "../trace/query/index.js",
  "query/node": "../trace/query/node.js",
};

/** Relative to dist/. */
function outputsOf(sources: string[]): string[] {
  return sources
    .filter((file) => file.endsWith(".ts") && !file.endsWith(".d.ts"))
    .filter((file) => !file.startsWith("analysis/viewer/page/"))
    .flatMap((file) => [file.replace(/\.ts$/, ".js"), file.replace(/\.ts$/, ".d.ts")]);
}

function writeEntryPoints(): void {
  for (const [name, target] of Object.entries(ENTRY_POINTS)) {
    for (const output of outputsOf([`${name}.ts`])) {
      writeAtomically(join(distFolder, output), `export * from "${target}";\n`);
    }
  }
}

/** A page without a bundler could not import them by their names. */
async function bundleLibraries(): Promise<void> {
  await bundle({
    entryPoints: ["decode", "maps"].map((folder) =>
      join(projectRoot, "js", "trace", folder, "libraries.ts"),
    ),
    outdir: join(distFolder, "trace"),
    bundle: true,
    minify: true,
    format: "esm",
    target: "es2022",
  });
}

function fingerprintInputs(sources: string[]): string {
  const inputs = [...TYPESCRIPT_SETTINGS, ...sources.map((file) => join("js", file))];
  return fingerprint(inputs.map((file) => [file, readFileSync(join(projectRoot, file), "utf8")]));
}

/** tsc leaves the output of a deleted source behind, and `npm pack` would ship it. */
function removeOrphans(outputs: string[]): void {
  const emitted = listFiles(distFolder).filter((file) => /\.(js|d\.ts)$/.test(file));
  for (const orphan of emitted.filter((file) => !outputs.includes(file))) {
    rmSync(join(distFolder, orphan));
  }
}

/** Does nothing unless an input changed, since even tsc's incremental mode takes seconds. */
export async function compileTypeScript(): Promise<void> {
  const sources = listFiles(join(projectRoot, "js"));
  const outputs = outputsOf([...sources, ...Object.keys(ENTRY_POINTS).map((name) => `${name}.ts`)]);
  const inputs = fingerprintInputs(sources);
  const stamp = join(buildRoot(), "typescript-inputs");

  const isComplete =
    outputs.every((file) => existsSync(join(distFolder, file))) && existsSync(viewerTemplatePath);
  if (isComplete && readTextIfPresent(stamp) === inputs) {
    return;
  }

  report("compiling TypeScript");
  rmSync(stamp, { force: true });
  removeOrphans(outputs);
  const tsc = [npmProgram("tsc"), "--project", join(projectRoot, "tsconfig.build.json")];
  await runStage("compiling TypeScript", process.execPath, tsc);
  writeEntryPoints();
  await bundleLibraries();
  await bundleViewer();
  chmodSync(cliPath, 0o755);
  writeAtomically(stamp, inputs);
}

/** Makes a folder of dist/ hold exactly the modules that these builds have in `subfolder`. */
function copyModules(builds: CmakeBuild[], subfolder: string, destination: string): void {
  const modules = builds
    .map((build) => join(build.folder, subfolder))
    .flatMap((folder) => listFiles(folder).map((name) => join(folder, name)))
    .filter((path) => /\.(mjs|wasm)$/.test(path));
  const names = modules.map((path) => basename(path));

  const folder = join(distFolder, destination);
  for (const orphan of listFiles(folder).filter((name) => !names.includes(name))) {
    rmSync(join(folder, orphan));
  }
  for (const path of modules) {
    copyIfChanged(path, join(folder, basename(path)));
  }
}

/** TypeScript compiles while the toolchain downloads. */
async function buildBesideTypeScript(buildModules: () => Promise<void>): Promise<void> {
  await withBuildLock(() => together(buildModules(), compileTypeScript()));
}

/** Everything that the package ships, and if asked the modules that tests and benchmarks load. */
export function buildProduct({ forTests = false } = {}): Promise<void> {
  return buildBesideTypeScript(async () => {
    const plain = await configureWasm("plain");
    const perf = await configureWasm("perf");
    // Each build ends in long links, during which the other keeps the cores busy.
    await together(
      buildTarget(plain, "modules"),
      buildTarget(perf, "modules", ...(forTests ? ["test_modules"] : [])),
    );
    copyModules([plain, perf], "modules", "wasm");
    if (forTests) {
      copyModules([perf], "test-modules", "test-wasm");
    }
  });
}

/** The library imports its glue code statically, so Node would say only that a file is missing. */
export function writeUnbuiltGlue(dist: string): void {
  const sources = listFiles(join(projectRoot, "js"));
  const text = sources.map((file) => readFileSync(join(projectRoot, "js", file), "utf8")).join("");
  for (const [, name = ""] of text.matchAll(/ from "[./]+wasm\/([\w-]+)\.mjs"/g)) {
    const message = `dist/wasm/${name}.wasm has not been built: run "npm run build"`;
    const glue = `throw new Error(${JSON.stringify(message)});\nexport default undefined;\n`;
    writeAtomically(join(dist, "wasm", `${name}.mjs`), glue);
  }
}

/** Only what `samplepoint run` needs to profile Lua. */
export async function buildLuaCommand(): Promise<void> {
  // Modules that were built before must not fall behind the TypeScript.
  if (existsSync(join(distFolder, "wasm", "lua.wasm"))) {
    return buildProduct();
  }
  return buildBesideTypeScript(async () => {
    const perf = await configureWasm("perf");
    await buildTarget(perf, "lua-command-perf");
    for (const file of ["lua-command-perf.mjs", "lua-command-perf.wasm"]) {
      copyIfChanged(join(perf.folder, "modules", file), join(distFolder, "wasm", file));
    }
    writeUnbuiltGlue(distFolder);
  });
}

export function buildWasiQuickJS(): Promise<void> {
  return withBuildLock(async () => {
    const build = await configureWasi();
    await buildTarget(build, "qjs");
    const output = join("build", "wasi", "qjs.wasm");
    copyIfChanged(join(build.folder, "qjs.wasm"), join(projectRoot, output));
    report(`built ${output}`);
  });
}
