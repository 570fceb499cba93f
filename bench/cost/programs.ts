import { existsSync, readdirSync } from "node:fs";
import { join, parse } from "node:path";
import { projectRoot } from "../../tools/locations.js";

/** What each of Lua's workloads loads. Debian files every library under 5.1. */
const LIBRARY_OF: Readonly<Record<string, string>> = {
  argparse: "argparse.lua",
  dkjson: "dkjson.lua",
  heap_coro: "binaryheap.lua",
  inspect: "inspect.lua",
  luacheck: "luacheck",
  luassert: "luassert",
  luaunit: "luaunit.lua",
  markdown: "markdown.lua",
  messagepack: "MessagePack.lua",
  moses: "moses.lua",
  pages: "cgilua",
  penlight: "pl",
  uri: "uri.lua",
};

/** The workloads that nothing is tuned or fitted on, so that they show what other code will see. */
export const HELD_OUT = { lua: ["luaunit", "pages", "uri"], quickjs: ["decimal", "mustache"] };

export type ProgramKind = "border" | "compute" | "workloads";

export interface Program {
  readonly kind: ProgramKind;
  readonly name: string;
  readonly path: string;
  /** Where the libraries that it loads are, if it loads any. */
  readonly libraryRoot?: string;
}

/** A folder of workloads also holds what its drivers share. */
function programsIn(kind: ProgramKind, ...parents: string[]): Program[] {
  const folder = join(projectRoot, "bench", "programs", ...parents, kind);
  const prefix = kind === "workloads" ? "run_" : "";
  return readdirSync(folder)
    .filter((file) => file.startsWith(prefix))
    .sort()
    .map((file) => ({
      kind,
      name: parse(file).name.slice(prefix.length),
      path: join(folder, file),
    }));
}

/** Those whose libraries are installed. */
export function luaWorkloads(): Program[] {
  const libraryRoot = process.env.LUAROOT || "/usr/share/lua";
  return programsIn("workloads")
    .filter(({ name }) => existsSync(join(libraryRoot, "5.1", LIBRARY_OF[name] ?? "")))
    .map((program) => ({ ...program, libraryRoot }));
}

export function hasAllLuaLibraries(): boolean {
  return luaWorkloads().length === programsIn("workloads").length;
}

export function luaPrograms(): Program[] {
  if (!hasAllLuaLibraries()) {
    console.error("Skipping some workloads: bench/programs/README.md lists what they need.");
  }
  return [...luaWorkloads(), ...programsIn("compute")];
}

export function quickJSPrograms(): Program[] {
  return [...programsIn("workloads", "quickjs"), ...programsIn("compute", "quickjs")];
}

/** Those of the border need the host in variant-runner.ts. */
export function variantPrograms(): Program[] {
  return [...quickJSPrograms(), ...programsIn("border", "quickjs")];
}
