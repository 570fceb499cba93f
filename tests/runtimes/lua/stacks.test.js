import assert from "node:assert/strict";
import { test } from "node:test";
import {
  bareStacks,
  createLuaWithClock,
  createMarkingLua,
  profileScript,
  record,
} from "../../support/recorded-lua.js";

/** In the interpreter and in generated code, which must agree down to the lines. */
async function assertStacks(source, expected, options) {
  const interpreted = await profileScript(source, options, { jit: false });
  const compiled = await profileScript(source, options, { jitThreshold: 0 });

  assert.deepEqual(bareStacks(interpreted), expected);
  assert.deepEqual(compiled.stacks, interpreted.stacks);
  assert.deepEqual(compiled.lines, interpreted.lines);
}

test("a stack runs from the chunk to the host function", async () => {
  const profile = await profileScript(`
    local function inner() mark() end
    local function outer() inner() end
    outer()`);
  assert.deepEqual(
    [...profile.stacks],
    [["<main> (t.lua:0);outer (t.lua:3);inner (t.lua:2);mark", 10]],
  );
});

test("a caught error leaves no frames behind", () =>
  assertStacks(
    `local function fail() string.gsub("a", ".", function() error("no") end) end
     local function after() mark() end
     pcall(fail)
     after()`,
    ["<main>;after;mark"],
  ));

test("a message handler runs on top of the frames that failed", () =>
  assertStacks(
    `local function fail() error("no") end
     local function handler() mark() end
     xpcall(fail, handler)`,
    ["<main>;xpcall;fail;error;handler;mark"],
  ));

test("a tail call replaces its caller", () =>
  assertStacks(
    `local function last() mark() end
     local function first() return last() end
     first()`,
    ["<main>;last;mark"],
  ));

test("a coroutine shows under whichever function resumes it", () =>
  assertStacks(
    `local function body() mark() coroutine.yield() mark() end
     local co = coroutine.create(body)
     local function first() coroutine.resume(co) mark() end
     local function second() coroutine.resume(co) end
     first()
     second()`,
    [
      "<main>;first;coroutine.resume;body;mark",
      "<main>;first;mark",
      "<main>;second;coroutine.resume;body;mark",
    ],
  ));

test("nested coroutines keep their frames across a yield inside pcall", () =>
  assertStacks(
    `local function pause() coroutine.yield() mark() error("late") end
     local function inner() pcall(pause) mark() end
     local step = coroutine.wrap(inner)
     local function outer() step() step() end
     coroutine.wrap(outer)()`,
    [
      "<main>;coroutine.wrap;outer;coroutine.wrap;inner;pcall;pause;mark",
      "<main>;coroutine.wrap;outer;coroutine.wrap;inner;mark",
    ],
  ));

test("a coroutine that dies leaves its resumer's stack whole", () =>
  assertStacks(
    `local function resumer() coroutine.resume(coroutine.create(error), "no") mark() end
     resumer()`,
    ["<main>;resumer;mark"],
  ));

test("closing a coroutine runs its variables' handlers under the closer", () =>
  assertStacks(
    `local function on_close() mark() end
     local co = coroutine.create(function()
       local guard <close> = setmetatable({}, { __close = on_close })
       coroutine.yield()
     end)
     coroutine.resume(co)
     coroutine.close(co)`,
    ["<main>;coroutine.close;on_close;mark"],
  ));

test("metamethods and iterators are frames of their own", () =>
  assertStacks(
    `local object = setmetatable({}, {
       __index = function() mark() end,
       __add = function() mark() end,
       __call = function() mark() end,
     })
     local function step() mark() end
     local _ = object.field, object + 1, object()
     for _ in step do end`,
    ["<main>;__index;mark", "<main>;__add;mark", "<main>;__call;mark", "<main>;step;mark"],
  ));

test("a finalizer runs under [gc], even after another has failed", () =>
  assertStacks(
    `local function finalize() mark() end
     setmetatable({}, { __gc = finalize })
     setmetatable({}, { __gc = error })
     collectgarbage()
     mark()`,
    ["<main>;collectgarbage;[gc];finalize;mark", "<main>;mark"],
  ));

test("a chunk's reader runs under [compile]", () =>
  assertStacks(`local function reader() mark() end load(reader)`, [
    "<main>;load;[compile];reader;mark",
  ]));

test("Lua to JavaScript to Lua is one stack, also from a coroutine", async () => {
  const lua = await createMarkingLua({ jitThreshold: 0 });
  lua.setGlobal("through_js", (callback) => callback());
  const source = `
    local function callback() mark() end
    local function body() through_js(callback) mark() end
    coroutine.wrap(body)()`;

  assert.deepEqual(bareStacks(record(lua, () => lua.run(source))), [
    "<main>;coroutine.wrap;body;through_js;callback;mark",
    "<main>;coroutine.wrap;body;mark",
  ]);
});

test("a JavaScript exception through Lua leaves no frames behind", async () => {
  const lua = await createMarkingLua({ jitThreshold: 0 });
  lua.setGlobal("throws", () => {
    throw new Error("no");
  });
  lua.run(`function fail() throws() end  function later() mark() end`);

  const profile = record(lua, () => {
    assert.throws(() => lua.call("fail"), /no/);
    lua.call("later");
  });
  assert.deepEqual(bareStacks(profile), ["later;mark"]);
});

test("a session that starts deep in a call sees the frames below", async () => {
  const lua = await createMarkingLua({ jitThreshold: 0 });
  let profile;
  lua.setGlobal("recorded", (callback) => {
    profile = record(lua, callback);
  });
  lua.run(`local function work() mark() end  coroutine.wrap(function() recorded(work) end)()`);

  assert.deepEqual(bareStacks(profile), ["<main>;coroutine.wrap;<anonymous>;recorded;work;mark"]);
});

const recursion = (depth) => `
  local function leaf() mark() end
  local function down(n) if n > 1 then down(n - 1) else leaf() end end
  local function root() down(${depth}) end
  root()`;

test("a stack of 1,000 frames is whole", () =>
  assertStacks(recursion(996), [`<main>;root;${"down;".repeat(996)}leaf;mark`]));

test("a deeper stack keeps its root and its leaf around [truncated]", () =>
  assertStacks(recursion(100_000), [
    `<main>;root;${"down;".repeat(510)}[truncated];${"down;".repeat(510)}leaf;mark`,
  ]));

for (const depth of [1020, 1021, 1022, 1023, 1540]) {
  test(`recursion ${depth} deep is truncated only if it does not fit`, () => {
    const end = "down;".repeat(510);
    const middle = depth > 1020 ? `${end}[truncated];${end}` : "down;".repeat(depth);
    return assertStacks(recursion(depth), [`<main>;root;${middle}leaf;mark`]);
  });
}

test("a deep coroutine keeps the root of the deep stack that resumed it", () =>
  assertStacks(
    `local function inner(n) if n > 0 then inner(n - 1) else mark() end end
     local function outer(n) if n > 0 then outer(n - 1) else coroutine.wrap(inner)(5000) end end
     pcall(outer, 5000)`,
    [`<main>;pcall;${"outer;".repeat(510)}[truncated];${"inner;".repeat(511)}mark`],
  ));

test("each call of a recursive function has its own line", async () => {
  const profile = await profileScript(`local function down(n)
      if n == 0 then mark()
      elseif n > 2 then down(n - 1)
      else down(n - 1) end
    end
    down(4)`);
  const calls = profile.lines.filter(({ name }) => name.startsWith("down"));
  assert.deepEqual(calls.map(({ line }) => line).toSorted(), [2, 3, 4]);
});

test("a very deep stack is sampled at the session's interval", async () => {
  let now = 0;
  const lua = await createLuaWithClock(() => (now += 0.002));
  lua.setGlobal("now", () => now);
  const { samples, durationMs } = record(lua, () =>
    lua.run(`
      local function down(n)
        if n > 0 then down(n - 1) return end
        local finish = now() + 200
        while now() < finish do for _ = 1, 1e5 do end end
      end
      down(100000)`),
  );
  assert.ok(samples > 0.8 * durationMs, `${samples} samples in ${durationMs} ms`);
});

test("a callspec finds a function in the middle of a deep stack", () =>
  assertStacks(
    `local function down(n, call) if n > 0 then down(n - 1, call) else call() end end
     local function middle() down(3000, mark) end
     down(3000, middle)`,
    ["<main>;middle;mark"],
    { callspec: "-F:down" },
  ));

test("excluded frames do not count towards the depth", () =>
  assertStacks(recursion(5000), ["<main>;root;leaf;mark"], { callspec: "-F:down" }));

test("an excluded function's time goes to its nearest included caller", () =>
  assertStacks(
    `local function helper() mark() end
     local function wanted() helper() end
     wanted()
     helper()`,
    ["wanted", "[excluded]"],
    { callspec: "F:want*" },
  ));

test("a callspec can choose by chunk", async () => {
  const lua = await createMarkingLua({ modules: { "vendor.lib": "return function() mark() end" } });
  const run = () => lua.run(`require("vendor.lib")()`, { name: "app.lua" });

  assert.deepEqual(bareStacks(record(lua, run, { callspec: "-C:vendor/*" })), ["<main>;mark"]);
});
