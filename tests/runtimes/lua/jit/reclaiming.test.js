import assert from "node:assert/strict";
import { test } from "node:test";
import { compiledNames } from "./support/engine.js";
import { createWatchedLua } from "./support/watched-lua.js";

const MAX_LIVE_MODULES = 2000;

test("dropped chunks give back their table slots and their modules", async (t) => {
  const { lua, engine } = await createWatchedLua(t, { jitThreshold: 0 });
  const chunkCount = MAX_LIVE_MODULES + 500;
  const sum = lua.run(`
    local sum = 0
    for index = 1, ${chunkCount} do
      sum = sum + load("return " .. index)()
      if index % 50 == 0 then collectgarbage() end
    end
    return sum`);

  assert.equal(sum, (chunkCount * (chunkCount + 1)) / 2);
  assert.equal(engine.modules.length, 1 + chunkCount);
  assert.ok(engine.slots.size <= 60, `${engine.slots.size} slots were used`);
  assert.equal(engine.filledSlots.size, 1);
});

test("a function outlives the others of its module", async (t) => {
  const { lua, engine } = await createWatchedLua(t, { jitThreshold: 100 });
  lua.run(`
    kept, dropped = load("return 1", "=kept"), load("return 2", "=dropped")
    for _ = 1, 200 do kept(); dropped() end`);
  assert.ok(engine.modules.some((names) => /kept/.test(names) && /dropped/.test(names)));

  lua.run(`dropped = nil; collectgarbage()`);
  assert.equal(engine.filledSlots.size, 1);
  lua.run(`successor = load("return 3"); for _ = 1, 200 do successor() end`);
  assert.equal(lua.run("return kept() .. successor()"), "13");
});

test("at the cap on live modules functions are interpreted, until there is room", async (t) => {
  const { lua, engine } = await createWatchedLua(t, { jitThreshold: 0 });
  lua.run(`
    function late(rounds)
      local sum = 0
      for _ = 1, rounds do sum = sum + 1 end
      return sum
    end
    held = {}
    for index = 1, ${MAX_LIVE_MODULES + 100} do
      held[index] = load("return " .. index)
      assert(held[index]() == index)
    end
    assert(late(300000) == 300000)`);
  assert.equal(engine.modules.length, MAX_LIVE_MODULES);
  assert.ok(!compiledNames(engine).includes("late"));

  assert.equal(lua.run("held = nil; collectgarbage(); return late(300000)"), 300000);
  assert.ok(compiledNames(engine).includes("late"));
});
