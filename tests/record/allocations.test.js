import assert from "node:assert/strict";
import { test } from "node:test";
import { profileOf } from "../support/profile.js";
import { createMarkingLua, record } from "../support/recorded-lua.js";

/** What each function allocates most of. */
const PROGRAM = {
  small_tables: ["table", "for i = 1, 1e5 do local point = { x = i, y = i } end"],
  one_growing_table: ["table", "local list = {}; for i = 1, 3e5 do list[i] = i end"],
  short_strings: ["string", "for i = 1, 2e5 do local key = 'key' .. i end"],
  long_strings: ["string", "for i = 1, 20 do local text = ('x'):rep(3e5 + i) end"],
  closures: ["function", "for i = 1, 2e5 do local get = function() return closures end end"],
  coroutines: ["stack", "for i = 1, 1e4 do coroutine.wrap(type)(i) end"],
  chunks: ["bytecode", "for i = 1, 2e3 do load(('a = a + a;'):rep(200), '=chunk') end"],
};

const SOURCE = `
  ${Object.entries(PROGRAM)
    .map(([name, [, body]]) => `function ${name}() ${body} end`)
    .join("\n")}
  function bytes_of(name)
    collectgarbage("stop")
    local before = collectgarbage("count")
    _G[name]()
    return (collectgarbage("count") - before) * 1024
  end`;

function sumOf(stacks, isWanted) {
  return stacks.filter(isWanted).reduce((sum, { bytes }) => sum + bytes, 0);
}

const isIn = (name) => (stack) => stack.locations.some(({ frame }) => frame.functionName === name);

for (const jit of [false, true]) {
  test(`with jit ${jit}, each function's bytes are within 10% of Lua's own count`, async () => {
    const lua = await createMarkingLua({ jit });
    lua.run(SOURCE, { name: "t.lua" });
    const session = lua.profiler.start({ allocations: true });
    const truths = Object.keys(PROGRAM).map((name) => [name, lua.call("bytes_of", name)]);
    const { stacks } = profileOf(session.stop()).allocations;

    for (const [name, truth] of truths) {
      const ownStacks = stacks.filter(isIn(name));
      const estimate = sumOf(ownStacks, () => true);
      assert.ok(Math.abs(estimate / truth - 1) < 0.1, `${name}: ${estimate} for ${truth}`);
      const [mainType] = PROGRAM[name];
      assert.ok(sumOf(ownStacks, ({ type }) => type === mainType) > truth / 2, name);
    }
  });
}

test("an allocation has the line that made it", async () => {
  const lua = await createMarkingLua();
  const source = "for i = 1, 1e5 do\n local t = {}\n local f = function() end\n end";
  const run = () => lua.run(source, { name: "t.lua" });
  const { stacks } = record(lua, run, { allocationIntervalBytes: 4096 }).allocations;
  const lineOf = (wanted) => {
    const ofType = stacks.filter(({ type }) => type === wanted);
    return ofType.toSorted((a, b) => b.bytes - a.bytes)[0].locations.at(-1).line;
  };
  assert.deepEqual([lineOf("table"), lineOf("function")], [2, 3]);
});

test("the cycles of both collectors are events, and only when asked for", async () => {
  const lua = await createMarkingLua();
  lua.run("collectgarbage('stop')");
  const countsAfter = (source, options) =>
    record(lua, () => lua.run(source), options).collections.map(({ kind, count }) => [kind, count]);

  const full = "for _ = 1, 3 do collectgarbage() end";
  assert.deepEqual(countsAfter(full), []);
  assert.deepEqual(countsAfter(full, { allocations: true }), [["major", 3]]);
  const young = "collectgarbage('generational'); for _ = 1, 5 do collectgarbage('step') end";
  assert.deepEqual(countsAfter(young, { allocations: true }).toSorted(), [
    ["major", 1],
    ["minor", 5],
  ]);
});

test("a mark divides allocations exactly", async () => {
  const lua = await createMarkingLua();
  lua.run(SOURCE, { name: "t.lua" });
  const session = lua.profiler.start({ allocations: true });
  lua.run("small_tables(); require('samplepoint').mark('half'); closures()");
  const { stacks } = profileOf(session.stop(), { filter: { from: "half" } }).allocations;
  assert.equal(sumOf(stacks, isIn("small_tables")), 0);
  assert.ok(sumOf(stacks, isIn("closures")) > 1e6);
});
