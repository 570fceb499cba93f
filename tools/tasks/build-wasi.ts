import { readFileSync } from "node:fs";
import { join } from "node:path";
import { buildTarget } from "../build/cmake.js";
import { withBuildLock } from "../build/folders.js";
import { configureWasi } from "../build/wasi.js";
import { obtainEmscripten } from "../dependencies/emscripten.js";
import { projectRoot } from "../locations.js";
import { writeAtomically } from "../support/files.js";
import { report } from "../support/messages.js";

const OUTPUT = join("build", "wasi", "qjs.wasm");

export async function buildWasiQuickJS(): Promise<number> {
  await withBuildLock(async () => {
    const build = await configureWasi(await obtainEmscripten());
    await buildTarget(build, "qjs");
    writeAtomically(join(projectRoot, OUTPUT), readFileSync(join(build.folder, "qjs.wasm")));
  });
  report(`built ${OUTPUT}`);
  return 0;
}
