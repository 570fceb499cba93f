import { createLua } from "../../../dist/lua/index.js";

/**
 * Records `source` with the real writer, on a clock that moves only inside the Lua global
 * `spend(ms)`. Returns the trace.
 */
export async function recordOnFakeClock(source, sessionOptions = {}) {
  let nowMs = 1000;
  // Not node:test's mock, which would remember each of the many calls.
  performance.now = () => nowMs;
  try {
    const lua = await createLua({ perf: true });
    lua.setGlobal("spend", (ms) => {
      nowMs += ms;
    });
    const session = lua.profiler.start(sessionOptions);
    lua.run(source, { name: "test.lua" });
    const bytes = session.stop();
    lua.close();
    return bytes;
  } finally {
    delete performance.now;
  }
}
