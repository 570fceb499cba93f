import { basename, join } from "node:path";
import { cacheRoot, projectRoot } from "../locations.js";
import { fingerprint } from "../support/files.js";
import { withLock } from "../support/lock.js";

export const distFolder = join(projectRoot, "dist");

/** CMake ties a build folder to its source folder, so each checkout has its own. */
export function buildRoot(): string {
  return join(cacheRoot(), "builds", `${basename(projectRoot)}-${fingerprint(projectRoot)}`);
}

/** Keeps other runs out of this checkout's build folders and dist/. */
export function withBuildLock<T>(work: () => Promise<T>): Promise<T> {
  return withLock(buildRoot(), work);
}
