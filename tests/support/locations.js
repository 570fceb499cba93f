import { join, resolve } from "node:path";
import { fileURLToPath } from "node:url";
import { cacheRoot } from "../../dist/listeners/cache.js";

export const projectRoot = resolve(fileURLToPath(new URL("../..", import.meta.url)));

export const inCache = (name) => join(cacheRoot(), name);
