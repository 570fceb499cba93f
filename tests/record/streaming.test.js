import assert from "node:assert/strict";
import { test } from "node:test";
import { profileOf } from "../support/profile.js";
import { assertTime, createGame, UPDATE, wholeProfileOf } from "./support/game.js";

/** Streams into `pieces`. `beforeTaking` runs first in the sink, and may throw. */
function stream(lua, beforeTaking = () => {}) {
  const pieces = [];
  const session = lua.profiler.start({
    sink(bytes) {
      beforeTaking(session);
      pieces.push(bytes);
    },
  });
  return { session, pieces };
}

function refuse() {
  throw new Error("disk full");
}

test("pieces arrive while the script runs, and join into a whole trace", async (t) => {
  const { lua } = await createGame(t);
  const { session, pieces } = stream(lua);
  lua.call("update", 2200);
  assertTime(profileOf(Buffer.concat(pieces)), UPDATE, 2000, 10);
  assert.equal(session.stop(), undefined);
  assertTime(wholeProfileOf(pieces), UPDATE, 2200);
});

test("the samples of an idle guest are delivered by a timer", async (t) => {
  const { lua } = await createGame(t);
  t.mock.timers.enable({ apis: ["setInterval"] });
  const { pieces } = stream(lua);
  lua.call("update", 100);
  t.mock.timers.tick(1000);
  assertTime(profileOf(Buffer.concat(pieces)), UPDATE, 100);
});

test("a sink may stop its own session", async (t) => {
  const { lua } = await createGame(t);
  const { pieces } = stream(lua, (session) => session.stop());
  lua.call("update", 2000);
  assertTime(wholeProfileOf(pieces), UPDATE, 500);
});

test("a sink may start a session and stop another", async (t) => {
  const { lua } = await createGame(t);
  const traces = [];
  let current = lua.profiler.start();
  stream(lua, () => {
    traces.push(current.stop());
    current = lua.profiler.start();
  });
  lua.call("update", 1200);

  assert.equal(traces.length, 2);
  traces.forEach((trace) => assertTime(wholeProfileOf(trace), UPDATE, 500, 4));
});

test("a sink that throws for a while loses nothing, and is warned of once", async (t) => {
  const { lua, warnings } = await createGame(t);
  let offers = 0;
  const { session, pieces } = stream(lua, () => ++offers > 3 || refuse());
  lua.call("update", 3000);
  session.stop();

  assertTime(wholeProfileOf(pieces), UPDATE, 3000);
  assert.equal(session.lostEvents, 0);
  assert.equal(warnings().length, 1);
  assert.match(warnings()[0], /disk full/);
});

test("a sink that always throws does not disturb the script, and all is counted", async (t) => {
  const { lua, warnings } = await createGame(t);
  const { session } = stream(lua, refuse);
  assert.equal(lua.run("update(60000); return 'done'"), "done");
  session.stop();
  assert.ok(session.lostEvents > 45_000);
  assert.match(warnings().at(-1), /events were lost/);
});

test("a sink that stops its session and then throws has its losses counted", async (t) => {
  const { lua, warnings } = await createGame(t);
  const { session } = stream(lua, (own) => refuse(own.stop()));
  lua.call("update", 1000);
  await Promise.resolve();
  assert.ok(session.lostEvents > 400);
  assert.match(warnings().at(-1), /events were lost/);
});

test("a sink can neither run Lua nor close it", async (t) => {
  const { lua, warnings } = await createGame(t);
  const { session, pieces } = stream(lua, () => {
    assert.throws(() => lua.run("return 1"), /inside a profiler's sink/);
    assert.throws(() => lua.close(), /while it is running/);
  });
  lua.call("update", 1000);
  session.stop();
  assert.deepEqual(warnings(), []);
  assertTime(wholeProfileOf(pieces), UPDATE, 1000);
});
