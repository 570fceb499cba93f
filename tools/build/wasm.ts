import { join } from "node:path";
import type { Emscripten } from "../dependencies/emscripten.js";
import { listFiles, mirrorFiles } from "../support/files.js";
import { type CmakeBuild, buildTarget, configure } from "./cmake.js";
import { distFolder } from "./folders.js";

export interface WasmBuilds {
  plain: CmakeBuild;
  perf: CmakeBuild;
}

export async function configureWasm(emscripten: Emscripten): Promise<WasmBuilds> {
  const configureVariant = (name: string, perf: "ON" | "OFF"): Promise<CmakeBuild> =>
    configure({
      name,
      launcher: join(emscripten.folder, "emcmake"),
      env: emscripten.env,
      variables: { CMAKE_BUILD_TYPE: "Release", SAMPLEPOINT_PERF: perf, SAMPLEPOINT_TESTS: "OFF" },
    });
  return {
    plain: await configureVariant("wasm-plain", "OFF"),
    perf: await configureVariant("wasm-perf", "ON"),
  };
}

function copyModules(folders: string[], destination: string): void {
  const modules = folders.flatMap((folder) =>
    listFiles(folder)
      .filter((name) => /\.(mjs|wasm)$/.test(name))
      .map((name): [string, string] => [name, join(folder, name)]),
  );
  mirrorFiles(new Map(modules), join(distFolder, destination));
}

export async function buildModules({ plain, perf }: WasmBuilds): Promise<void> {
  await buildTarget(plain, "modules");
  await buildTarget(perf, "modules");
  copyModules([join(plain.folder, "modules"), join(perf.folder, "modules")], "wasm");
}

export async function buildTestModules({ perf }: WasmBuilds): Promise<void> {
  await buildTarget(perf, "test_modules");
  copyModules([join(perf.folder, "test-modules")], "test-wasm");
}
