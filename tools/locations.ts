import { basename, join, resolve } from "node:path";
import { fileURLToPath } from "node:url";
import { cacheRoot } from "../js/listeners/cache.js";
import { fingerprint } from "./files.js";

export { cacheRoot };

export const projectRoot = resolve(fileURLToPath(new URL("..", import.meta.url)));
export const distFolder = join(projectRoot, "dist");
export const cliPath = join(distFolder, "cli", "main.js");

/** CMake ties a build folder to its source folder, so each checkout has its own. */
export function buildRoot(): string {
  return join(cacheRoot(), "builds", `${basename(projectRoot)}-${fingerprint(projectRoot)}`);
}

// Where `npm test` puts what some tests need, and where those look for it.
export const DOTNET_TRACE_VERSION = "10.0.750501";
export const dotnetTraceFolder = join(cacheRoot(), `dotnet-tools-${DOTNET_TRACE_VERSION}`);
export const intelApiFolder = join(cacheRoot(), "intel-jit-api");
/** cmake/wasi-toolchain.cmake looks there too. */
export const wasiSysrootFolder = join(cacheRoot(), "wasi-sysroot");
