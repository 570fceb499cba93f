import { existsSync, readdirSync } from "node:fs";
import { basename, join } from "node:path";
import { projectRoot } from "../../js/setup/locations.js";

/** What the workloads load. Debian files every one under 5.1, and only some under 5.4 too. */
const LIBRARIES = [
  "argparse.lua",
  "binaryheap.lua",
  "dkjson.lua",
  "luacheck",
  "markdown.lua",
  "pl",
];

export type ProgramKind = "compute" | "workloads";

export interface Program {
  readonly kind: ProgramKind;
  readonly name: string;
  readonly path: string;
  /** Where the libraries that it loads are, if it loads any. */
  readonly libraryRoot?: string;
}

function programsIn(kind: ProgramKind, prefix: string): Program[] {
  const folder = join(projectRoot, "bench", "programs", kind);
  return readdirSync(folder)
    .filter((file) => file.startsWith(prefix) && file.endsWith(".lua"))
    .sort()
    .map((file) => ({
      kind,
      name: basename(file, ".lua").slice(prefix.length),
      path: join(folder, file),
    }));
}

export function computePrograms(): Program[] {
  return programsIn("compute", "");
}

/** None, if their libraries are not installed. */
export function workloadPrograms(): Program[] {
  const libraryRoot = process.env.LUAROOT || "/usr/share/lua";
  if (!LIBRARIES.every((library) => existsSync(join(libraryRoot, "5.1", library)))) {
    return [];
  }
  return programsIn("workloads", "run_").map((program) => ({ ...program, libraryRoot }));
}
