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
