import { withBuildLock } from "../build/folders.js";
import { compileTypeScript } from "../build/typescript.js";
import { type WasmBuilds, buildModules, buildTestModules, configureWasm } from "../build/wasm.js";
import { obtainEmscripten } from "../dependencies/emscripten.js";

async function buildShippedFiles(): Promise<WasmBuilds> {
  const builds = await configureWasm(await obtainEmscripten());
  await buildModules(builds);
  await compileTypeScript();
  return builds;
}

/** Brings everything that the package ships up to date in dist/. */
export async function buildProduct(): Promise<void> {
  await withBuildLock(buildShippedFiles);
}

/** The same, and the modules that only tests and benchmarks load. */
export async function buildProductForTests(): Promise<void> {
  await withBuildLock(async () => buildTestModules(await buildShippedFiles()));
}
