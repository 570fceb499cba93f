import { join } from "node:path";
import { buildTarget, configureWasi } from "../../../../tools/cmake.js";
import { withBuildLock } from "../../../../tools/cache.js";
import { findWasiLibc, skipUnless } from "../../../support/requirements.js";

const FOLDERS = {
  program: "tests/runtimes/wasi",
  unprofiled: "tests/runtimes/wasi",
  quickjs_user: "tests/runtimes/wasi",
  tiny: "examples/embed-interpreter",
  qjs: ".",
};

/** The options of every test that needs a WASI module. */
export const withWasi = { skip: skipUnless(findWasiLibc(), "wasi-libc") };

/** Brings a module of the WASI build up to date, and returns its path. */
export async function wasiModule(name) {
  if (withWasi.skip) {
    return undefined;
  }
  return withBuildLock(async () => {
    const build = await configureWasi();
    await buildTarget(build, name);
    return join(build.folder, FOLDERS[name], `${name}.wasm`);
  });
}
