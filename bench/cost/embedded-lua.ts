// A state of createLua that can load the benchmark's programs and their libraries.
import { existsSync, readFileSync } from "node:fs";
import { dirname } from "node:path";
import type * as LuaApi from "../../js/runtimes/lua/index.js";
import { importBuilt } from "./built.js";
import { costFile } from "./commands.js";

type Options = Parameters<typeof LuaApi.createLua>[0];

export async function openLuaFor(program: string, options: Options): Promise<LuaApi.Lua> {
  const { createLua } = await importBuilt<typeof LuaApi>("lua/index.js");
  const lua = await createLua({ ...options, libraries: "all" });
  lua.setGlobal("folder", dirname(program));
  lua.setGlobal("getenv", (name: string) => process.env[name]);
  lua.setGlobal("read_file", (file: string) => (existsSync(file) ? readFileSync(file) : undefined));
  lua.run(readFileSync(costFile("read-from-host.lua")));
  return lua;
}
