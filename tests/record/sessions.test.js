import assert from "node:assert/strict";
import { test } from "node:test";
import { createLua } from "../../dist/lua/index.js";
import { assertTime, createGame, DRAW, UPDATE, wholeProfileOf } from "./support/game.js";

test("stop returns the whole trace, and the same again", async (t) => {
  const { lua, clock, warnings } = await createGame(t);
  const session = lua.profiler.start();
  lua.call("update", 100);
  clock.nowMs += 50;
  const bytes = session.stop();
  lua.call("update", 100);

  assert.equal(session.stop(), bytes);
  assertTime(wholeProfileOf(bytes), UPDATE, 100);
  assertTime(wholeProfileOf(bytes), "[idle]", 50);
  assert.equal(session.lostEvents, 0);
  assert.deepEqual(warnings(), []);
});

test("sessions at once keep their own intervals and callspecs", async (t) => {
  const { lua } = await createGame(t);
  const sessions = [{}, { intervalMs: 10, callspec: "F:draw" }].map((options) =>
    lua.profiler.start(options),
  );
  lua.call("update", 600);
  lua.call("draw", 400);
  const [everything, drawing] = sessions.map((session) => wholeProfileOf(session.stop()));

  assertTime(everything, UPDATE, 600);
  assertTime(drawing, "[excluded]", 600, 15);
  assertTime(drawing, DRAW, 400, 15);
  assert.ok(everything.samples > 5 * drawing.samples);
});

test("a session may start and stop in the middle of a script", async (t) => {
  const { lua } = await createGame(t);
  let session;
  lua.setGlobal("start", () => void (session = lua.profiler.start()));
  lua.setGlobal("stop", () => void session.stop());
  lua.run("update(50); coroutine.wrap(start)(); draw(100); stop(); update(50)");

  assertTime(wholeProfileOf(session.stop()), DRAW, 100);
  assertTime(wholeProfileOf(session.stop()), UPDATE, 0, 0);
});

test("close ends the sessions, finalizers included, and allows no new one", async (t) => {
  const { lua } = await createGame(t);
  const session = lua.profiler.start();
  lua.run("kept = setmetatable({}, {__gc = function() draw(100) end})");
  lua.close();
  assertTime(wholeProfileOf(session.stop()), DRAW, 100);
  assert.throws(() => lua.profiler.start(), /closed/);
});

test("beyond bufferMB samples are dropped, counted and warned of", async (t) => {
  const { lua, warnings } = await createGame(t);
  const session = lua.profiler.start({ bufferMB: 0.1 });
  lua.call("update", 100_000);
  const bytes = session.stop();
  const profile = wholeProfileOf(bytes);

  assert.ok(bytes.length < 0.5 * 2 ** 20);
  assert.ok(profile.lostEvents > 10_000);
  assert.equal(session.lostEvents, profile.lostEvents);
  assert.deepEqual(warnings(), [`samplepoint: ${profile.lostEvents} events were lost`]);
  assertTime(profile, "[profiler]", 100_000 - profile.functions.get(UPDATE).totalMs);
});

test("64 sessions may run, and stopped ones give their memory back", async (t) => {
  const { lua } = await createGame(t);
  const sessions = Array.from({ length: 64 }, () => lua.profiler.start());
  assert.throws(() => lua.profiler.start(), /limit of 64 sessions/);
  sessions.forEach((session) => session.stop());

  // Together these would take more memory than a module can have.
  assert.doesNotThrow(() => {
    for (let round = 0; round < 4000; round++) {
      lua.profiler.start().stop();
    }
  });
});

test("collectCpuSamples records until its time is up", async (t) => {
  const { lua } = await createGame(t);
  t.mock.timers.enable({ apis: ["setTimeout"] });
  const collecting = lua.profiler.collectCpuSamples({ durationSeconds: 10 });
  t.mock.timers.tick(9999);
  lua.call("update", 100);
  t.mock.timers.tick(1);
  lua.call("draw", 100);

  const profile = wholeProfileOf(await collecting);
  assertTime(profile, UPDATE, 100);
  assertTime(profile, DRAW, 0, 0);
});

test("collectCpuSamples ends early when the state closes", async (t) => {
  const { lua } = await createGame(t);
  const collecting = lua.profiler.collectCpuSamples({ durationSeconds: 3600 });
  lua.call("update", 100);
  lua.close();
  assertTime(wholeProfileOf(await collecting), UPDATE, 100);
});

test("a bad option is refused by name", async (t) => {
  const { profiler } = (await createGame(t)).lua;
  const refusals = [
    [{ intervalMs: 0 }, /^RangeError: intervalMs must be from 0.01 to 60000, not 0$/],
    [{ intervalMs: NaN }, /^RangeError: intervalMs/],
    [{ intervalMs: "1" }, /^TypeError: intervalMs must be a number, not string$/],
    [{ bufferMB: -1 }, /^RangeError: bufferMB/],
    [{ sink: null }, /^TypeError: sink must be a function, not null$/],
    [{ callspec: ["all"] }, /^TypeError: callspec must be a string, not object$/],
    [{ callspec: "update" }, /callspec "update".*F:name-glob/],
  ];
  for (const [options, message] of refusals) {
    assert.throws(() => profiler.start(options), message);
  }
  await assert.rejects(profiler.collectCpuSamples({ durationSeconds: -1 }), /durationSeconds/);
  await assert.rejects(profiler.collectCpuSamples({ callspec: "update" }), /callspec/);
});

test("the plain build names the flag that it lacks", async () => {
  const { profiler } = await createLua();
  const namesFlag = /perf: true.*SAMPLEPOINT_PERF/;
  assert.throws(() => profiler.start(), namesFlag);
  await assert.rejects(profiler.collectCpuSamples(), namesFlag);
});
