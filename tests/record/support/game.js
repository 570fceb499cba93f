import assert from "node:assert/strict";
import { createLuaWithClock } from "../../support/recorded-lua.js";
import { profileOf } from "../../support/profile.js";

export const UPDATE = "update (game.lua:1)";
export const DRAW = "draw (game.lua:2)";

const SOURCE = `function update(ms) for _ = 1, ms do spendMs() end end
function draw(ms) for _ = 1, ms do spendMs() end end`;

/** A state with `update(ms)` and `draw(ms)`, on a clock that only those and the test move. */
export async function createGame(t) {
  const clock = { nowMs: 1000 };
  // The module binds the clock as it loads. A recording mock would keep millions of calls.
  const lua = await createLuaWithClock(() => clock.nowMs);

  lua.setGlobal("spendMs", () => {
    clock.nowMs++;
  });
  lua.run(SOURCE, { name: "game.lua" });
  const warn = t.mock.method(console, "warn", () => {});
  const warnings = () => warn.mock.calls.map((call) => call.arguments.join(" "));
  return { lua, clock, warnings };
}

/** Reads a trace, or the pieces of one, which must be whole. */
export function wholeProfileOf(trace) {
  const profile = profileOf(Array.isArray(trace) ? Buffer.concat(trace) : trace);
  assert.equal(profile.truncated, false);
  return profile;
}

export function assertTime(profile, name, expectedMs, toleranceMs = 3) {
  const actualMs = profile.functions.get(name)?.totalMs ?? 0;
  assert.ok(
    Math.abs(actualMs - expectedMs) <= toleranceMs,
    `${name} took ${actualMs} ms, not ${expectedMs}`,
  );
}
