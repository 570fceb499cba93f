import assert from "node:assert/strict";
import { test } from "node:test";
import { compiledNames } from "./support/engine.js";
import { createWatchedLua } from "./support/watched-lua.js";

const HOT_AND_COLD = `
  local function cold() return 1 end
  local function called(x) return x + 1 end
  local function looping()
    local sum = 0
    for _ = 1, 100000 do sum = called(sum) end
    return sum
  end
  return cold() + looping()`;

test("by default, hot functions and hot loops are compiled, and nothing else", async (t) => {
  const { lua, engine } = await createWatchedLua(t, {});
  assert.equal(lua.run(HOT_AND_COLD), 100001);
  assert.deepEqual(compiledNames(engine).sort(), ["called", "looping"]);
});

test("threshold 0 compiles each function at its first use", async (t) => {
  const { lua, engine } = await createWatchedLua(t, { jitThreshold: 0 });
  assert.equal(lua.run(HOT_AND_COLD), 100001);
  assert.deepEqual(compiledNames(engine), ["<main>", "cold", "looping", "called"]);
});

test("jit: false compiles nothing, whatever the threshold", async (t) => {
  const { lua, engine } = await createWatchedLua(t, { jit: false, jitThreshold: 0 });
  assert.equal(lua.run(HOT_AND_COLD), 100001);
  assert.deepEqual(engine.modules, []);
});

const reloading = (loads, rounds) => `
  for _ = 1, ${loads} do load("local sum = 0 for i = 1, ${rounds} do sum = sum + i end", "=rule")() end`;

test("scripts that are loaded to run once soon stop being compiled, unless they run long", async (t) => {
  const { lua, engine } = await createWatchedLua(t, {});
  lua.run(reloading(300, 25_000));
  assert.equal(engine.modules.length, 32);

  lua.run(reloading(200, 400_000));
  assert.equal(engine.modules.length, 232);
});

test("a threshold that is given holds however many modules there have been", async (t) => {
  const { lua, engine } = await createWatchedLua(t, { jitThreshold: 20_000 });
  lua.run(reloading(100, 25_000));
  assert.equal(engine.modules.length, 100);
});

test("functions that get hot together share modules", async (t) => {
  const { lua, engine } = await createWatchedLua(t, { jitThreshold: 100 });
  const sum = lua.run(`
    local functions, sum = {}, 0
    for index = 1, 40 do functions[index] = load("return " .. index, "=small") end
    for _ = 1, 500 do
      for _, f in ipairs(functions) do sum = sum + f() end
    end
    return sum`);

  const modules = engine.modules.filter((names) => names.join().includes("(small:"));
  assert.equal(sum, 500 * 820);
  assert.equal(modules.flat().filter((name) => name.includes("(small:")).length, 40);
  assert.ok(modules.length <= 8, `40 functions took ${modules.length} modules`);
});

test("a function that is too large stays interpreted, and calls compiled ones", async (t) => {
  const { lua, engine } = await createWatchedLua(t, { jitThreshold: 0 });
  const result = lua.run(`
    local function small(x) return x + 1 end
    local function large(x) ${"x = small(x) ".repeat(5000)} return x end
    return large(large(0))`);

  assert.equal(result, 10000);
  assert.deepEqual(compiledNames(engine), ["<main>", "small"]);
  assert.deepEqual(engine.refusals, []);
});

for (const step of ["Module", "Instance"]) {
  test(`when WebAssembly.${step} throws, the program runs on and does not retry`, async (t) => {
    const { lua, engine } = await createWatchedLua(t, { jitThreshold: 0 });
    const { mock } = t.mock.method(WebAssembly, step, function () {
      throw new RangeError("out of memory");
    });
    const result = lua.run(HOT_AND_COLD);
    const attempts = mock.callCount();
    t.mock.reset();

    assert.equal(result, 100001);
    assert.equal(attempts, 4);
    assert.equal(engine.slots.size, 0);

    assert.equal(lua.run(HOT_AND_COLD), 100001);
    assert.equal(engine.slots.size, 4);
  });
}

/** Functions of many temperatures, so that a slight change in counting would regroup them. */
async function modulesCompiled(t, betweenRounds) {
  const { lua, engine } = await createWatchedLua(t, { perf: true, jitThreshold: 2000 });
  lua.setGlobal("between_rounds", () => betweenRounds(lua));
  lua.run(`
    local functions = {}
    for index = 1, 30 do
      functions[index] = load("for _ = 1, " .. index * index .. " do end", "=f" .. index)
    end
    for _ = 1, 40 do
      between_rounds()
      for _, f in ipairs(functions) do f() end
    end`);
  return [...engine.modules];
}

test("starting and stopping recordings does not change what is compiled", async (t) => {
  const undisturbed = await modulesCompiled(t, () => {});
  assert.ok(undisturbed.length > 2);

  let session;
  function toggleRecording({ profiler }) {
    session?.stop();
    session = session ? undefined : profiler.start({ intervalMs: 0.1 });
  }
  assert.deepEqual(await modulesCompiled(t, toggleRecording), undisturbed);
});
