import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { distFolder } from "../../tools/locations.js";

/** A module of the built product, which alone can find its wasm. `path` is within dist. */
export function importBuilt<Module>(path: string): Promise<Module> {
  return import(pathToFileURL(join(distFolder, path)).href) as Promise<Module>;
}
