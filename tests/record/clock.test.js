import { test } from "node:test";
import { createLua } from "../../dist/lua/index.js";
import { assertTime, wholeProfileOf } from "./support/game.js";

const NS_PER_MS = 1_000_000n;

/** A state whose `work()` calls `spendMs` 100 times, loaded while hrtime is `readNs`. */
async function createWorker(readNs, spendMs) {
  const real = process.hrtime.bigint;
  process.hrtime.bigint = readNs;
  const lua = await createLua({ perf: true }).finally(() => (process.hrtime.bigint = real));
  lua.setGlobal("spendMs", spendMs);
  lua.run("function work() for _ = 1, 100 do spendMs() end end", { name: "game.lua" });
  return lua;
}

function assertWorkTakes(lua, ms) {
  const session = lua.profiler.start();
  lua.call("work");
  assertTime(wholeProfileOf(session.stop()), "work (game.lua:1)", ms);
}

test("Node's clock is hrtime, on a machine that has been up for years", async () => {
  // The low half of the nanoseconds wraps around on the way.
  let ns = 2n ** 56n - 50n * NS_PER_MS;
  const lua = await createWorker(
    () => ns,
    () => void (ns += NS_PER_MS),
  );
  assertWorkTakes(lua, 100);
});

test("a replaced performance.now is used instead", async (t) => {
  let nowMs = 1000;
  performance.now = () => nowMs;
  t.after(() => delete performance.now);
  const lua = await createWorker(
    () => 0n,
    () => void (nowMs += 2),
  );
  assertWorkTakes(lua, 200);
});
