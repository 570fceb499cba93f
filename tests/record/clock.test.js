import assert from "node:assert/strict";
import { test } from "node:test";
import { createLua } from "../../dist/lua/index.js";
import { assertTime, wholeProfileOf } from "./support/game.js";

const NS_PER_MS = 1_000_000n;

/** A state whose `work()` calls `spendMs` 100 times, loaded while hrtime is `readNs`. */
async function createState(readNs, spendMs) {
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
  const lua = await createState(
    () => ns++,
    () => void (ns += NS_PER_MS),
  );
  assertWorkTakes(lua, 100);
});

for (const [place, owner] of [
  ["performance", performance],
  ["its prototype", Object.getPrototypeOf(performance)],
]) {
  test(`a replaced now() of ${place} is used instead`, async (t) => {
    const real = Object.getOwnPropertyDescriptor(owner, "now");
    t.after(() => (real ? Object.defineProperty(owner, "now", real) : delete owner.now));
    let nowMs = 1e9;
    owner.now = () => nowMs;
    const lua = await createState(process.hrtime.bigint, () => void (nowMs += 2));
    assertWorkTakes(lua, 200);
  });
}

function waitForRealClock() {
  const endMs = performance.now() + 0.2;
  while (performance.now() < endMs);
}

test("a frozen hrtime does not stop the sampling", async () => {
  const lua = await createState(() => 0n, waitForRealClock);
  const session = lua.profiler.start();
  lua.call("work");
  assert.ok(wholeProfileOf(session.stop()).functions.has("work (game.lua:1)"));
});
