import { createLua } from "../../../../../dist/lua/index.js";
import { watchEngine } from "./engine.js";

/** A Lua that closes with the test, and the record of what it compiles. */
export async function createWatchedLua(t, options) {
  const lua = await createLua(options);
  t.after(() => lua.close());
  return { lua, engine: watchEngine(t) };
}
