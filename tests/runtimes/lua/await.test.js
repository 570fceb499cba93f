import assert from "node:assert/strict";
import { describe, test } from "node:test";
import { setImmediate } from "node:timers/promises";
import { createLua, LimitError, live, LuaError } from "../../../dist/lua/index.js";
import { TIERS } from "../../support/lua-tiers.js";
import { profileOf } from "../../support/profile.js";
import { bareStacks, createMarkingLua } from "../../support/recorded-lua.js";

async function createAwaitingLua(options) {
  const lua = await createLua(options);
  lua.setGlobal("later", (value) => setImmediate(value));
  lua.setGlobal("failing", (message) => Promise.reject(new RangeError(message)));
  lua.setGlobal("never", () => new Promise(() => {}));
  lua.run("await = require('samplepoint').await");
  return lua;
}

for (const [tier, options] of Object.entries(TIERS)) {
  const lua = await createAwaitingLua(options);

  describe(`awaiting, ${tier}`, () => {
    test("gives a promise's value, and any other value as it is", async () => {
      lua.run(`function sum(count)
        local total = 0
        for index = 1, count do total = total + await(later({ index }))[1] + await(1) end
        return total, "second"
      end`);
      assert.equal(await lua.callAsync("sum", 20), 230);
      assert.equal(await lua.callAsync(lua.getGlobal("sum"), 1), 2);
      assert.equal(await lua.runAsync("await(later())"), undefined);
    });

    test("runs up to the first wait at once, and lets other calls run meanwhile", async () => {
      lua.run(
        "log = {}; function note(name) log[#log + 1] = name; await(later()); log[#log + 1] = name:upper() end",
      );
      const calls = [lua.callAsync("note", "a"), lua.callAsync("note", "b")];
      assert.deepEqual(lua.getGlobal("log"), ["a", "b"]);
      await Promise.all(calls);
      assert.deepEqual(lua.getGlobal("log"), ["a", "b", "A", "B"]);
    });

    test("raises a rejection as an error, which keeps its cause and traceback", async () => {
      assert.equal(await lua.runAsync("return select(2, pcall(await, failing('lost')))"), "lost");
      const source =
        "local guard <close> = setmetatable({}, { __close = function() closed = true end })\nawait(failing('lost'))";
      await assert.rejects(lua.runAsync(source, { name: "level.lua" }), (error) => {
        assert.ok(error instanceof LuaError && error.cause instanceof RangeError);
        assert.match(error.traceback, /level\.lua:2/);
        return true;
      });
      assert.equal(lua.getGlobal("closed"), true);
    });

    test("works inside the script's own coroutines, which see only their own yields", async () => {
      const source = `
        local numbers = coroutine.wrap(function()
          for index = 1, 10 do coroutine.yield(await(later(index))) end
        end)
        local outer = coroutine.create(function(total)
          for _ = 1, 10 do total = total + numbers() end
          coroutine.yield(total)
          await(failing("inner"))
        end)
        return { select(2, coroutine.resume(outer, 100)), coroutine.resume(outer) }`;
      assert.deepEqual(await lua.runAsync(source), [155, false, "inner"]);
    });

    test("leaves a coroutine that is waiting out of the script's reach", async () => {
      const waiting = lua.runAsync("task = coroutine.running(); return await(later('done'))");
      assert.deepEqual(
        lua.runAll(
          "return coroutine.status(task), (pcall(coroutine.close, task)), coroutine.resume(task, true, 1)",
        ),
        ["normal", false, false, "cannot resume non-suspended coroutine"],
      );
      assert.equal(await waiting, "done");
    });

    test("says so where it cannot wait", async () => {
      const refusal = /works only under callAsync or runAsync/;
      assert.throws(() => lua.run("await(later())"), refusal);
      assert.throws(() => lua.run("coroutine.wrap(function() await(later()) end)()"), refusal);
      await assert.rejects(
        lua.runAsync("table.sort({1, 2}, function() await(later()) end)"),
        refusal,
      );
      await assert.rejects(lua.runAsync("coroutine.yield(1)"), /yield from outside a coroutine/);
    });
  });
}

test("bad input rejects, and a value that cannot cross is the script's error", async () => {
  const lua = await createAwaitingLua();
  await assert.rejects(lua.callAsync("missing"), /nil value \(global 'missing'\)/);
  await assert.rejects(lua.runAsync("if"), LuaError);
  await assert.rejects(lua.runAsync("", { nmae: "" }), /nmae/);
  lua.setGlobal("huge", async () => 2n ** 80n);
  assert.match(await lua.runAsync("return select(2, pcall(await, huge()))"), /does not fit/);
});

test("what a live object's promise gives is live", async () => {
  const lua = await createAwaitingLua();
  const level = { visits: 0 };
  lua.setGlobal("store", live({ load: async () => level }));
  await lua.runAsync("await(store:load()).visits = 1");
  assert.equal(level.visits, 1);
});

test("a rejection waits for its await, and is printed if that never comes", async () => {
  const printed = [];
  const lua = await createAwaitingLua({ printError: (line) => printed.push(line) });
  lua.setGlobal("all", (promises) => Promise.all(promises));
  const caught = await lua.runAsync(`
    local first, second, third = later(), failing("second"), failing("third")
    kept = failing("forgotten")
    await(first)
    return { select(2, pcall(await, second)), select(2, pcall(await, all({ third }))) }`);
  await setImmediate();
  assert.deepEqual(caught, ["second", "third"]);
  assert.deepEqual(printed, ["Uncaught (in promise) forgotten"]);

  await lua.runAsync(
    `failing("dropped"); collectgarbage(); await(later()); warn("@on"); warn("end")`,
  );
  assert.deepEqual(printed.slice(1), ["Uncaught (in promise) dropped", "Lua warning: end"]);
});

test("closing the state rejects the calls that wait", async () => {
  const lua = await createAwaitingLua();
  const waiting = lua.runAsync("await(never())");
  lua.close();
  await assert.rejects(waiting, /state is closed/);
});

test("finished calls leave nothing in the heap", async () => {
  const lua = await createAwaitingLua();
  lua.run("function step() local text = ('x'):rep(10000); await(later()); return #text end");
  for (let count = 0; count < 500; count++) {
    await lua.callAsync("step");
  }
  lua.run("collectgarbage()");
  assert.ok(lua.memoryUsage() < 500_000);
});

test("a limit holds for each stretch between waits, and the host's timers still run", async (t) => {
  let now = 0;
  t.mock.method(performance, "now", () => now);
  const lua = await createAwaitingLua({ limits: { timeMs: 50 } });
  lua.setGlobal("work", async (milliseconds) => void (now += milliseconds));

  setTimeout(() => lua.setGlobal("rang", true));
  assert.equal(await lua.runAsync("repeat await(work(30)) until rang; return 1"), 1);
  await assert.rejects(lua.runAsync("await(later()); pcall(work, 60); return 1"), LimitError);
  assert.equal(await lua.runAsync("return await(later(2))"), 2);
});

test("a promise's value is copied under the function that awaits it", async () => {
  const lua = await createMarkingLua();
  const mark = lua.getGlobal("mark");
  lua.setGlobal("load", async () => ({
    get row() {
      return mark();
    },
  }));
  lua.run(`local function fetch() local rows = require("samplepoint").await(load()) return rows end
           function waits() coroutine.wrap(fetch)() end`);
  const session = lua.profiler.start();
  await lua.callAsync("waits");
  assert.deepEqual(bareStacks(profileOf(session.stop())), [
    "waits;coroutine.wrap;fetch;samplepoint.await;[marshal]",
  ]);
});
