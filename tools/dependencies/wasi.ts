import { cpSync, existsSync, readdirSync, rmSync } from "node:fs";
import { basename, join } from "node:path";
import { wasiSysrootFolder } from "../locations.js";
import { unpackDebianPackages } from "../sources/debian.js";
import { type Source, obtain } from "../sources/obtain.js";
import { SetupError, describeError, report } from "../support/messages.js";
import { run } from "../support/programs.js";
import type { Emscripten } from "./emscripten.js";

const TARGET = "wasm32-wasi";
const BUILTINS = "libclang_rt.builtins-wasm32.a";

export interface WasiToolchain {
  compiler: string;
  sysroot: string;
}

/** `prefix` holds wasi-libc, and somewhere below `clangFolder` is the compiler's own library. */
function assembleSysroot(prefix: string, clangFolder: string, sysroot: string): string {
  const builtins = readdirSync(clangFolder, { recursive: true, encoding: "utf8" }).find(
    (file) => basename(file) === BUILTINS,
  );
  if (builtins === undefined) {
    throw new SetupError(`${clangFolder} holds no ${BUILTINS}`);
  }
  const copy = (from: string, ...to: string[]): void =>
    cpSync(from, join(sysroot, ...to), { recursive: true, dereference: true });

  copy(join(clangFolder, builtins), "lib", "wasi", BUILTINS);
  copy(join(prefix, "lib", TARGET), "lib", TARGET);
  copy(join(prefix, "include", TARGET), "include");
  return sysroot;
}

function installedCopy(prefix: string, clangFolder: string): Source<string>[] {
  const install = async (folder: string): Promise<string> =>
    assembleSysroot(prefix, clangFolder, folder);
  return existsSync(join(prefix, "lib", TARGET, "libc.a")) ? [{ name: prefix, install }] : [];
}

function wasiSdk(): Source<string>[] {
  const sdk = process.env.WASI_SDK_PATH;
  return sdk ? installedCopy(join(sdk, "share", "wasi-sysroot"), join(sdk, "lib", "clang")) : [];
}

const DEBIAN: Source<string> = {
  name: "Debian",
  async install(folder) {
    const root = join(folder, "debian");
    await unpackDebianPackages(root, ["wasi-libc", "libclang-rt-dev-wasm32"]);
    assembleSysroot(join(root, "usr"), join(root, "usr", "lib"), folder);
    rmSync(root, { recursive: true });
    return folder;
  },
};

function obtainSysroot(): Promise<string> {
  return obtain({
    title: "wasi-libc",
    cacheName: basename(wasiSysrootFolder()),
    sources: [...wasiSdk(), ...installedCopy("/usr", "/usr/lib/clang"), DEBIAN],
    advice: "Unpack a release of the wasi-sdk and set WASI_SDK_PATH to its folder",
  });
}

/** Never fails: the tests that need wasi-libc decide whether they may be skipped. */
export async function installWasiLibcIfPossible(): Promise<void> {
  await obtainSysroot().catch((error: unknown) => report(describeError(error)));
}

/** The clang inside Emscripten serves as a plain compiler; nothing else of Emscripten is used. */
export async function obtainWasiToolchain(emscripten: Emscripten): Promise<WasiToolchain> {
  const emConfig = join(emscripten.folder, "em-config");
  const llvm = await run(emConfig, ["LLVM_ROOT"], { env: emscripten.env });
  return { compiler: join(llvm, "clang"), sysroot: await obtainSysroot() };
}
