// Plain JavaScript, because it is also loaded before tsx is installed.
import { homedir } from "node:os";
import { join, resolve } from "node:path";
import { fileURLToPath } from "node:url";

export const projectRoot = resolve(fileURLToPath(new URL("..", import.meta.url)));

export const DOTNET_TRACE_VERSION = "10.0.750501";

/**
 * The folder outside the checkout that holds downloads, toolchains and CMake's build folders.
 * @param {NodeJS.ProcessEnv} [env]
 * @returns {string}
 */
export function cacheRoot(env = process.env) {
  if (env.SAMPLEPOINT_CACHE) {
    return resolve(env.SAMPLEPOINT_CACHE);
  }
  return resolve(env.XDG_CACHE_HOME || join(homedir(), ".cache"), "samplepoint");
}

/**
 * Where `npm test` installs dotnet-trace, -counters and -stack, and where the tests look for them.
 * @returns {string}
 */
export function dotnetTraceFolder() {
  return join(cacheRoot(), `dotnet-tools-${DOTNET_TRACE_VERSION}`);
}

/**
 * Where wasi-libc is kept. cmake/wasi-toolchain.cmake looks there too.
 * @returns {string}
 */
export function wasiSysrootFolder() {
  return join(cacheRoot(), "wasi-sysroot");
}

/**
 * Where `npm test` keeps Intel's JIT profiling library, and where the tests look for it.
 * @returns {string}
 */
export function intelApiFolder() {
  return join(cacheRoot(), "intel-jit-api");
}
