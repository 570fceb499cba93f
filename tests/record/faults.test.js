import assert from "node:assert/strict";
import { test } from "node:test";
import { assertTime, createGame, DRAW, UPDATE, wholeProfileOf } from "./support/game.js";

function assertInterruptedAfterUpdate(trace) {
  const profile = wholeProfileOf(trace);
  assert.equal(profile.interrupted, true);
  assertTime(profile, UPDATE, 100);
}

test("recording goes on after a script error and after running out of memory", async (t) => {
  const { lua } = await createGame(t);
  const session = lua.profiler.start();
  assert.throws(() => lua.run("update(100); error('boom')"), /boom/);
  assert.throws(() => lua.run("string.rep('x', 0x7ffffff0)"), /not enough memory/);
  lua.call("draw", 50);

  const profile = wholeProfileOf(session.stop());
  assertTime(profile, UPDATE, 100);
  assert.ok(profile.stacks.get(`${DRAW};spendMs`) > 47);
});

test("os.exit ends every session with a whole trace", async (t) => {
  const { lua } = await createGame(t);
  const pieces = [];
  lua.profiler.start({ sink: (bytes) => pieces.push(bytes) });
  const inMemory = lua.profiler.start({ bufferMB: 0 });
  const collecting = lua.profiler.collectCpuSamples();
  assert.throws(() => lua.run("update(100); os.exit(0)"), /os\.exit/);

  [pieces, inMemory.stop(), await collecting].forEach(assertInterruptedAfterUpdate);
  assert.throws(() => lua.profiler.start(), /has ended/);
});

test("a handler that is still inside the dead script may stop the session", async (t) => {
  const { lua } = await createGame(t);
  const session = lua.profiler.start();
  let trace;
  lua.setGlobal("handle", (callback) => {
    assert.throws(callback);
    trace = session.stop();
  });
  assert.throws(() => lua.run("update(100); handle(os.exit)"), /os\.exit/);
  assertInterruptedAfterUpdate(trace);
});

/** Overflows the engine's stack, and calls `action` at each depth on the way back. */
function atEndOfStack(action) {
  try {
    atEndOfStack(action);
  } catch {
    action();
  }
}

test("after the engine's stack overflows inside Lua, only stop works", async (t) => {
  const { lua } = await createGame(t);
  lua.run("function nest() string.gsub('a', 'a', nest) end");
  const pieces = [];
  lua.profiler.start({ sink: (bytes) => pieces.push(bytes) });
  const session = lua.profiler.start();
  lua.call("update", 100);
  assert.throws(() => atEndOfStack(() => lua.call("nest")), /has ended: it crashed/);

  assertInterruptedAfterUpdate(session.stop());
  assertInterruptedAfterUpdate(pieces);
  assert.throws(() => lua.run("return 1"), /has ended: it crashed \(Maximum call stack/);
});
