import assert from "node:assert/strict";
import { test } from "node:test";
import { assertTime, createGame, DRAW, UPDATE, wholeProfileOf } from "./support/game.js";

function losslessProfileOf(trace) {
  const profile = wholeProfileOf(trace);
  assert.equal(profile.lostEvents, 0);
  return profile;
}

function assertKeeps(profile, keptMs) {
  const { durationMs } = profile;
  assert.ok(durationMs >= keptMs && durationMs <= keptMs * 1.1 + 3, `it holds ${durationMs} ms`);
}

test("a snapshot is a whole trace of the last seconds, and recording goes on", async (t) => {
  const { lua } = await createGame(t);
  const ring = lua.profiler.start({ keepSeconds: 2 });
  assert.equal(losslessProfileOf(ring.snapshot()).durationMs, 0);

  lua.call("update", 5000);
  lua.call("draw", 500);
  const first = losslessProfileOf(ring.snapshot());
  assertKeeps(first, 2000);
  assertTime(first, DRAW, 500);
  assertTime(first, UPDATE, first.durationMs - 500);

  lua.call("draw", 3000);
  const last = ring.stop();
  assertKeeps(losslessProfileOf(last), 2000);
  assertTime(losslessProfileOf(last), UPDATE, 0);
  assert.equal(ring.snapshot(), last);
});

test("a snapshot may be taken from inside the script, and disturbs no other session", async (t) => {
  const { lua } = await createGame(t);
  const whole = lua.profiler.start();
  const ring = lua.profiler.start({ keepSeconds: 10 });
  const snapshots = [];
  lua.setGlobal("snapshot", () => void snapshots.push(ring.snapshot()));
  lua.run("for _ = 1, 20 do update(100); snapshot() end");

  assert.equal(snapshots.length, 20);
  snapshots.forEach((trace, index) => {
    assertTime(losslessProfileOf(trace), UPDATE, 100 * (index + 1));
  });
  assertTime(losslessProfileOf(whole.stop()), UPDATE, 2000);
});

test("a full ring keeps less time, and stays whole as it wraps around", async (t) => {
  const { lua } = await createGame(t);
  const ring = lua.profiler.start({ keepSeconds: 3600, bufferMB: 0.25 });
  for (let round = 0; round < 8; round++) {
    lua.call("update", 19_000);
    lua.call("draw", 1000);
    const trace = ring.snapshot();
    assert.ok(trace.length < 0.26 * 2 ** 20);
    const profile = losslessProfileOf(trace);
    assert.ok(profile.durationMs > 15_000 && profile.durationMs < 40_000);
    assertTime(profile, DRAW, 1000 * Math.ceil(profile.durationMs / 20_000), 1000);
  }
});

test("a burst larger than the ring is dropped with a warning", async (t) => {
  const { lua, warnings } = await createGame(t);
  const ring = lua.profiler.start({ keepSeconds: 10, bufferMB: 0.25 });
  lua.run(`
    local call = spendMs
    for index = 1, 900 do
      local source = "local next = ...; local function " .. ("f"):rep(200) .. index
        .. "() next() end; return " .. ("f"):rep(200) .. index
      call = load(source, "=" .. ("c"):rep(400))(call)
    end
    call(); call()`);
  lua.call("draw", 100);

  assertTime(losslessProfileOf(ring.snapshot()), DRAW, 100);
  assert.match(warnings().join(), /raise bufferMB/);
});

test("a ring outlives its script", async (t) => {
  const { lua } = await createGame(t);
  const ring = lua.profiler.start({ keepSeconds: 1 });
  assert.throws(() => lua.run("update(3000); draw(200); os.exit()"), /os\.exit/);
  const profile = losslessProfileOf(ring.snapshot());
  assert.equal(profile.interrupted, true);
  assertTime(profile, DRAW, 200);
});

test("bad options of a ring name their cause", async (t) => {
  const { lua } = await createGame(t);
  const start = (options) => () => lua.profiler.start(options);
  assert.throws(start({ keepSeconds: 0 }), /keepSeconds must be from 0.1/);
  assert.throws(start({ keepSeconds: 1, bufferMB: 0 }), /bufferMB must be from 0.25/);
  assert.throws(start({ keepSeconds: 1, sink() {} }), /either keepSeconds or a sink/);
  assert.throws(start({ keepSeconds: 1, callspec: "?" }), /callspec/);
  const ring = lua.profiler.start({ keepSeconds: 1 });
  assert.throws(() => ring.watchFrames({ budgetMs: 16 }), /onSlowFrame must be a function/);
});
