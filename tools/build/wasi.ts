import { join } from "node:path";
import type { Emscripten } from "../dependencies/emscripten.js";
import { obtainWasiToolchain } from "../dependencies/wasi.js";
import { projectRoot } from "../locations.js";
import { type CmakeBuild, configure } from "./cmake.js";

export async function configureWasi(emscripten: Emscripten): Promise<CmakeBuild> {
  const { compiler, sysroot } = await obtainWasiToolchain(emscripten);
  return configure({
    name: "wasi",
    env: process.env,
    variables: {
      CMAKE_TOOLCHAIN_FILE: join(projectRoot, "cmake", "wasi-toolchain.cmake"),
      CMAKE_C_COMPILER: compiler,
      CMAKE_SYSROOT: sysroot,
      CMAKE_BUILD_TYPE: "Release",
      SAMPLEPOINT_PERF: "ON",
    },
  });
}
