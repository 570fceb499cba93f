/** Mirrors `sp_lua_library` in include/samplepoint/lua.h. */
const FLAGS = {
  base: 0,
  coroutine: 1 << 0,
  debug: 1 << 8,
  io: 1 << 9,
  math: 1 << 1,
  os: 1 << 10,
  package: 1 << 11,
  string: 1 << 2,
  table: 1 << 3,
  utf8: 1 << 4,
};
const SAFE = FLAGS.debug - 1;
const ALL = 2 * FLAGS.package - 1;

export type LuaLibrary = keyof typeof FLAGS;

export type LuaLibraries = "safe" | "all" | readonly LuaLibrary[];

function flagOf(name: unknown): number {
  if (typeof name !== "string" || !Object.hasOwn(FLAGS, name)) {
    const names = Object.keys(FLAGS).join(", ");
    throw new TypeError(`Lua has no library "${String(name)}"; it has ${names}`);
  }
  return FLAGS[name as LuaLibrary];
}

export function libraryFlags(libraries: unknown): number {
  if (libraries === "safe" || libraries === "all") {
    return libraries === "safe" ? SAFE : ALL;
  }
  if (!Array.isArray(libraries)) {
    throw new TypeError(`libraries must be "safe", "all" or a list of names`);
  }
  return libraries.map(flagOf).reduce((flags, flag) => flags | flag, 0);
}
