import { createLua } from "../../dist/lua/index.js";
import { profileOf } from "./profile.js";

/** How long each `mark()` takes: enough to be sampled whatever the deadlines. */
export const MARK_MS = 10;

/** A perf Lua that gets the time in milliseconds from `readClock`. */
export function createLuaWithClock(readClock, options = {}) {
  performance.now = readClock;
  return createLua({ perf: true, ...options }).finally(() => delete performance.now);
}

/**
 * A perf Lua whose clock stands still, except in the global `mark()`. So a profile holds exactly
 * the stacks at which the script called that.
 */
export async function createMarkingLua(options = {}) {
  let now = 0;
  const lua = await createLuaWithClock(() => now, options);
  lua.setGlobal("mark", () => {
    now += MARK_MS;
  });
  return lua;
}

export function record(lua, work, options) {
  const session = lua.profiler.start(options);
  work();
  return profileOf(session.stop());
}

/** Runs `source` as t.lua, and returns its profile. */
export async function profileScript(source, options, luaOptions) {
  const lua = await createMarkingLua(luaOptions);
  return record(lua, () => lua.run(source, { name: "t.lua" }), options);
}

/** The stacks in the order in which they first appeared, with "(chunk:line)" left out. */
export function bareStacks(profile) {
  return [...new Set([...profile.stacks.keys()].map((stack) => stack.replace(/ \([^;]*\)/g, "")))];
}
