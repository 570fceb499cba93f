// A session that starts late is told of all existing code before `start` returns.
import assert from "node:assert/strict";
import { after, test } from "node:test";
import { createLua } from "../../../dist/lua/index.js";
import { CompilationLog, readProfile } from "../../../dist/trace/index.js";

const FUNCTIONS = 150;
const SITES_EACH = 400;
/** What the core itself can keep for a sink that refuses. */
const BACKLOG_BYTES = 256 * 1024;

const lua = await createLua({ perf: true, jitThreshold: 0 });
after(() => lua.close());
lua.run(`kept = {}
  for i = 1, ${FUNCTIONS} do
    kept[i] = load("local x = 1 " .. ("x = x * 3 "):rep(${SITES_EACH}), "=kept")
    kept[i]()
  end`);

function assertNothingIsLost(trace) {
  const log = new CompilationLog({ keepsSites: true });
  const { lostEvents, truncated } = readProfile(trace, { compilations: log });
  const kept = [...log.compiled.values()].filter(({ chunk }) => chunk === "kept");

  assert.ok(trace.length > 2 * BACKLOG_BYTES);
  assert.deepEqual([lostEvents, truncated, kept.length], [0, false, FUNCTIONS]);
  assert.ok(kept.every(({ codeId }) => log.sitesOf(codeId).length > SITES_EACH));
}

test("a memory session gets all existing code", () => {
  assertNothingIsLost(lua.profiler.start().stop());
});

test("a sink gets all existing code, but only once start has returned", () => {
  const pieces = [];
  const session = lua.profiler.start({ sink: (bytes) => pieces.push(bytes) });
  assert.equal(pieces.length, 0);
  session.stop();
  assertNothingIsLost(Buffer.concat(pieces));
});

test("a sink that throws in the middle of it is offered the rest again", (t) => {
  t.mock.method(console, "warn", () => {});
  const pieces = [];
  let offers = 0;
  const session = lua.profiler.start({
    sink(bytes) {
      if (++offers === 3) {
        throw new Error("busy");
      }
      pieces.push(bytes);
    },
  });
  session.stop();
  assertNothingIsLost(Buffer.concat(pieces));
});

test("a sink that stops its session at the first piece gets the rest", (t) => {
  t.mock.timers.enable({ apis: ["setInterval"] });
  const pieces = [];
  const session = lua.profiler.start({
    sink(bytes) {
      pieces.push(bytes);
      session.stop();
    },
  });
  t.mock.timers.tick(1000);
  assertNothingIsLost(Buffer.concat(pieces));
});
