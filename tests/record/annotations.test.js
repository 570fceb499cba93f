import assert from "node:assert/strict";
import { test } from "node:test";
import { createLua } from "../../dist/lua/index.js";
import { profileOf } from "../support/profile.js";
import { assertTime, createGame, DRAW, UPDATE } from "./support/game.js";

test("labels from Lua and from JavaScript filter a profile", async (t) => {
  const { lua } = await createGame(t);
  lua.profiler.setLabel("level", 1);
  const session = lua.profiler.start();
  lua.run(`
    local samplepoint = require("samplepoint")
    update(100)
    samplepoint.label("boss", true)
    draw(200)
    samplepoint.label("level", 2)
    draw(300)
    samplepoint.label("boss", nil)`);
  lua.profiler.setLabel("level", undefined);
  lua.call("update", 400);

  const trace = session.stop();
  const labelled = (labels) => profileOf(trace, { filter: { labels } });
  assertTime(labelled({ level: "1" }), UPDATE, 100);
  assertTime(labelled({ level: "1" }), DRAW, 200);
  assertTime(labelled({ boss: "true" }), DRAW, 500);
  assertTime(labelled({ boss: "true", level: "2" }), DRAW, 300);
  assertTime(labelled({ level: "2" }), UPDATE, 0);
});

test("a label holds in every snapshot, however long ago it was set", async (t) => {
  const { lua } = await createGame(t);
  const ring = lua.profiler.start({ keepSeconds: 1 });
  lua.profiler.setLabel("level", "cave");
  lua.call("update", 5000);
  const labelled = profileOf(ring.snapshot(), { filter: { labels: { level: "cave" } } });
  assertTime(labelled, UPDATE, 1050, 53);
});

test("marks bound a profile, also in the middle of a wait, and counters are kept", async (t) => {
  const { lua, clock } = await createGame(t);
  const session = lua.profiler.start();
  lua.call("update", 100);
  clock.nowMs += 500;
  lua.profiler.mark("begin");
  clock.nowMs += 50;
  lua.profiler.setCounter("enemies", 3);
  lua.run(`
    local samplepoint = require("samplepoint")
    draw(200)
    samplepoint.counter("enemies", 5)
    samplepoint.mark("end")
    draw(300)`);

  const profile = profileOf(session.stop(), { filter: { from: "begin", to: "end" } });
  assertTime(profile, UPDATE, 0);
  assertTime(profile, "[idle]", 50);
  assertTime(profile, DRAW, 200);
  assert.deepEqual(profile.counters, [
    { name: "enemies", count: 2, min: 3, mean: 4, max: 5, last: 5 },
  ]);
});

test("too many labels give a warning in the trace, and no error", async (t) => {
  const { lua } = await createGame(t);
  const session = lua.profiler.start();
  lua.run(`for key = 1, 20 do require("samplepoint").label(key, "set") end`);
  const [warning] = profileOf(session.stop()).warnings;
  assert.match(warning.message, /limit of 16/);
  assert.equal(warning.count, 4);
});

for (const perf of [false, true]) {
  test(`with perf ${perf}, the same calls pass and the same fail`, async () => {
    const lua = await createLua({ perf });
    lua.profiler.setLabel("level", "cave");
    lua.profiler.mark("begin");
    lua.profiler.setCounter("enemies", 3);
    lua.run(`local s = require("samplepoint"); s.label("a", 1); s.mark("b"); s.counter("c", 2)`);

    assert.throws(() => lua.profiler.setLabel("level", {}), /value must be a string or number/);
    assert.throws(() => lua.profiler.mark(), /name must be a string/);
    assert.throws(() => lua.profiler.setCounter("enemies", "3"), /value must be a number/);
    assert.throws(() => lua.run(`require("samplepoint").label("a", {})`), /string expected/);
  });
}
