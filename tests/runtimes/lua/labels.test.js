import assert from "node:assert/strict";
import { test } from "node:test";
import { TIERS } from "../../support/lua-tiers.js";
import { profileOf } from "../../support/profile.js";
import { createMarkingLua, MARK_MS } from "../../support/recorded-lua.js";

const ROUNDS = 10;

/** Each defines `start()`, and `step()`, which calls `mark()` once inside a coroutine. */
const WAYS = {
  resume: `
    function start() thread = coroutine.create(work) end
    function step() assert(coroutine.resume(thread)) end`,
  wrap: `function start() step = coroutine.wrap(work) end`,
  "a yield across pcall": `function start() step = coroutine.wrap(function() pcall(work) end) end`,
  "a coroutine that another makes later": `
    function start()
      step = coroutine.wrap(function()
        while true do coroutine.wrap(work)(); coroutine.yield() end
      end)
    end`,
  close: `
    function start()
      for round = 1, ${ROUNDS} do
        threads[round] = coroutine.create(function() local _ <close> = marker; coroutine.yield() end)
        coroutine.resume(threads[round])
      end
    end
    function step() coroutine.close(table.remove(threads)) end`,
  "an error that closes": `
    function start()
      for round = 1, ${ROUNDS} do
        threads[round] = coroutine.wrap(function() local _ <close> = marker; error() end)
      end
    end
    function step() pcall(table.remove(threads)) end`,
};

const SHARED = `
  threads, marker = {}, setmetatable({}, { __close = function() mark() end })
  function work() while true do mark(); coroutine.yield() end end`;

function marksByPlugin(session) {
  const [{ values }] = profileOf(session.stop()).labels;
  return Object.fromEntries(values.map(({ value, ms }) => [value, Math.round(ms / MARK_MS)]));
}

for (const [way, source] of Object.entries(WAYS)) {
  for (const [tier, options] of Object.entries(TIERS)) {
    test(`a coroutine keeps the labels that it was made under: ${way}, ${tier}`, async () => {
      const lua = await createMarkingLua(options);
      lua.run(`${SHARED} ${source}`);
      lua.profiler.withLabels({ plugin: "maker" }, () => lua.call("start"));
      const session = lua.profiler.start({ intervalMs: 0.1 });
      lua.profiler.withLabels({ plugin: "scheduler" }, () =>
        lua.run(`for _ = 1, ${ROUNDS} do step(); mark(); mark() end`),
      );
      assert.deepEqual(marksByPlugin(session), { maker: ROUNDS, scheduler: 2 * ROUNDS });
    });
  }
}

test("a coroutine that was made under no labels runs under its resumer's", async () => {
  const lua = await createMarkingLua();
  lua.run(`${SHARED} step = coroutine.wrap(work)`);
  const session = lua.profiler.start({ intervalMs: 0.1 });
  lua.profiler.withLabels({ plugin: "first" }, () => lua.call("step"));
  lua.profiler.withLabels({ plugin: "second" }, () => lua.run("step(); step()"));
  assert.deepEqual(marksByPlugin(session), { first: 1, second: 2 });
});
