// Usage: wasmoon-runner.ts [--drop-in] [--timeout] SCRIPT PROGRAM [LIBRARY-ROOT]
// wasmoon has a file system of its own, so whatever the program reads is copied there first.
import { readdirSync, readFileSync, statSync } from "node:fs";
import { dirname, join } from "node:path";
import { parseArgs } from "node:util";
import { LuaFactory } from "wasmoon";
import { importBuilt } from "./built.js";

/** Far beyond what any program needs, so that only the watching costs anything. */
const TIMEOUT_MS = 3_600_000;

async function dropInFactory(): Promise<typeof LuaFactory> {
  return (await importBuilt<typeof import("wasmoon")>("runtimes/lua/wasmoon/index.js")).LuaFactory;
}

async function mountFolder(factory: LuaFactory, folder: string): Promise<void> {
  for (const name of readdirSync(folder)) {
    const path = join(folder, name);
    // Follows links, which is how Debian shares a library between Lua versions.
    const entry = statSync(path, { throwIfNoEntry: false });
    if (entry?.isDirectory()) {
      await mountFolder(factory, path);
    } else if (entry?.isFile()) {
      await factory.mountFile(path, readFileSync(path));
    }
  }
}

const { values: flags, positionals } = parseArgs({
  options: { "drop-in": { type: "boolean" }, timeout: { type: "boolean" } },
  allowPositionals: true,
});
const [script, program, libraryRoot] = positionals;
if (script === undefined || program === undefined) {
  throw new Error("usage: wasmoon-runner.ts [--drop-in] [--timeout] SCRIPT PROGRAM [LIBRARY-ROOT]");
}

const Factory = flags["drop-in"] ? await dropInFactory() : LuaFactory;
const factory = new Factory(undefined, {
  LUAROOT: libraryRoot ?? "",
  SCALE: process.env.SCALE ?? "1",
});
await factory.mountFile(script, readFileSync(script));
await mountFolder(factory, dirname(program));
if (libraryRoot !== undefined) {
  await mountFolder(factory, libraryRoot);
}

const lua = await factory.createEngine({ enableProxy: false });
lua.global.set("arg", [program]);
// The clock behind samplepoint's own os.clock, so that both are timed alike.
lua.global.set("wall_clock", () => performance.now() / 1000);
lua.doStringSync("os.clock = wall_clock");
if (flags.timeout) {
  lua.global.setTimeout(Date.now() + TIMEOUT_MS);
}
lua.doFileSync(script);
