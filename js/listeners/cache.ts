import { homedir } from "node:os";
import { join, resolve } from "node:path";

/** Holds the addon, and all that tools/ downloads and builds. cmake/cache.cmake is CMake's twin. */
export function cacheRoot(env = process.env): string {
  return resolve(
    env.SAMPLEPOINT_CACHE || join(env.XDG_CACHE_HOME || join(homedir(), ".cache"), "samplepoint"),
  );
}
