import assert from "node:assert/strict";
import { describe, test } from "node:test";
import { createLua, LimitError } from "../../../dist/lua/index.js";
import { TIERS } from "../../support/lua-tiers.js";
import { profileOf } from "../../support/profile.js";

const TIME_MS = 50;
const MEMORY_BYTES = 4 << 20;

const BUILDS = { plain: { perf: false }, perf: { perf: true }, recording: { perf: true } };
const SETUPS = Object.entries(BUILDS).flatMap(([build, buildOptions]) =>
  Object.entries(TIERS).map(([tier, tierOptions]) => [
    `${build}, ${tier}`,
    { ...buildOptions, ...tierOptions },
    build === "recording",
  ]),
);

/**
 * Its clock moves by `clock.step` at each reading, and by `ms` in the global `wait(ms)`. It stands
 * still until the script calls `go()`, so that a runaway can first set itself up.
 */
async function createLimited(options, isRecording = false) {
  const clock = { now: 0, step: 0 };
  performance.now = () => (clock.now += clock.step);
  const lua = await createLua(options).finally(() => delete performance.now);
  lua.setGlobal("wait", (ms) => void (clock.now += ms));
  lua.setGlobal("go", () => void (clock.step = isRecording ? 0.5 : 5));
  lua.setGlobal("swallow", (...works) => {
    for (const work of works) {
      try {
        work();
      } catch {
        // The stop has to outlive this.
      }
    }
  });
  if (isRecording) {
    lua.profiler.start({ keepSeconds: 1 });
  }
  return { lua, clock };
}

function limitErrorOf(work, limit) {
  try {
    work();
  } catch (error) {
    assert.ok(error instanceof LimitError, error);
    assert.deepEqual([error.name, error.limit], ["LimitError", limit]);
    return error;
  }
  return assert.fail("it was not stopped");
}

function assertStillWorks(lua) {
  assert.equal(lua.getGlobal("escaped"), undefined);
  const source = `
    local parts = {}
    for n in coroutine.wrap(function() for n = 1, 50 do coroutine.yield(n) end end) do
      parts[n] = select(2, pcall(error, n))
    end
    collectgarbage()
    return #table.concat(parts)`;
  assert.equal(lua.run(source), 91);
}

const PRELUDE = `
  function spin() while true do end end
  function escape() escaped = true end
  function with(metamethod, value) return setmetatable({}, { [metamethod] = value }) end
  endless = with("__len", function() return math.maxinteger - 1 end)`;

/** None would end in a lifetime, or else it sets `escaped`. Two `rep`s are quicker than one. */
const RUNAWAYS = {
  "a loop": "go() spin()",
  "a numeric loop": "go() local sum = 0.5; for n = 1, math.huge do sum = sum + n end",
  "a goto": "go() ::again:: goto again",
  "tail calls": "local function again(n) return again(n + 1) end go() again(1)",
  recursion:
    "local function fork(n) return n < 1 and 1 or fork(n - 1) + fork(n - 1) end go() fork(99)",
  inlinees: `
    local function make(n) return { n } end
    local function outer(n) local list = make(n); return list[1] end
    go() for n = 1, math.huge do outer(n) end`,
  pcall: "go() pcall(spin) escaped = true",
  "pcall in a loop": "go() while true do pcall(spin) end",
  "pcall in a coroutine": "go() coroutine.wrap(function() pcall(spin) escaped = true end)()",
  "pcall after a yield": `
    local step = coroutine.wrap(function()
      pcall(function() coroutine.yield() spin() end)
      escaped = true
    end)
    step() go() step()`,
  resume: "go() coroutine.resume(coroutine.create(spin)) escaped = true",
  yields: `
    local step = coroutine.wrap(function() while true do coroutine.yield() end end)
    go() while true do step() end`,
  "a handler that would see the stop": "go() xpcall(spin, escape)",
  "a handler that spins": "go() xpcall(error, spin) escaped = true",
  "a __close that would see the stop": `local _ <close> = with("__close", escape) go() spin()`,
  "a __close that spins": `go() pcall(function() local _ <close> = with("__close", spin) end) escape()`,
  "coroutine.close": `
    local thread = coroutine.create(function()
      local _ <close> = with("__close", spin)
      coroutine.yield()
    end)
    coroutine.resume(thread) go() coroutine.close(thread) escaped = true`,
  "finalizers in a full collection": `
    collectgarbage("stop") for _ = 1, 1000 do with("__gc", spin) end collectgarbage("restart")
    go() collectgarbage() escaped = true`,
  "finalizers in a step": `
    local kept = {} for n = 1, 1000 do kept[n] = with("__gc", function() go() spin() end) end
    kept = nil while true do local _ = {} end`,
  "the __tostring of an error": `go() error(with("__tostring", spin))`,
  "a host that swallows the stop": "go() swallow(spin) escaped = true",
  "a host that swallows it and calls again": "go() swallow(spin, escape)",
  "a slow host": "wait(51) escaped = true",
  "a slow host that fails":
    "pcall(string.gsub, 'x', 'x', function() wait(51) error() end) escape()",
  "a chain of __call": `local loop = with("__call") getmetatable(loop).__call = loop go() loop()`,
  "backtracking with *": `go() string.find(("a"):rep(99), ("a*"):rep(20) .. "b")`,
  "backtracking with -": `go() string.match(("a"):rep(99), "^" .. ("a-"):rep(20) .. "b")`,
  "backtracking with ?": `go() string.gsub(("a"):rep(99), ("a?"):rep(99) .. "b", "")`,
  "a balance": `local text = ("("):rep(1e3):rep(1e4) go() text:gmatch("%b()")()`,
  "a long set": `
    local text, set = ("a"):rep(1e3):rep(1e4), "[" .. ("b"):rep(1e3):rep(1e3) .. "a]*"
    go() text:find(set)`,
  "a long replacement": `
    local text, empties = ("a"):rep(1e3):rep(1e4), ("%1"):rep(1e3):rep(1e3)
    go() text:gsub("(b?)", empties)`,
  "a plain search": `
    local text, part = ("a"):rep(1e3):rep(1e4), ("a"):rep(1e3):rep(5e3) .. "b"
    go() text:find(part, 1, true) escaped = true`,
  "string.rep": `go() string.rep("x", 1e8) escaped = true`,
  "string.pack": `local format = (" "):rep(1e3):rep(1e4) go() format:pack() escaped = true`,
  "os.date": `local format = ("%c"):rep(1e3):rep(1e3) go() os.date(format) escaped = true`,
  "table.move": "go() table.move({}, 1, 1 << 62, 2)",
  "table.move, downwards": "go() table.move({}, 2, 1 << 62, 1)",
  "table.insert": "go() table.insert(endless, 1, 1)",
  "table.remove": "go() table.remove(endless, 1)",
  "table.concat": `go() table.concat(with("__index", table.concat), "", 1, 1 << 62)`,
  "table.sort": `
    local list = with("__index", rawlen)
    getmetatable(list).__len = function() return (1 << 31) - 2 end
    getmetatable(list).__newindex = rawequal
    go() table.sort(list)`,
  "load, from an endless reader": `go() load(function() return " " end) escaped = true`,
  "load, of what is slow to compile": `
    local source = "return " .. ("a or "):rep(1e3):rep(3e3) .. "a"
    go() load(source) escaped = true`,
  "a collection that is slow to converge": `
    collectgarbage("stop")
    local weak, first = with("__mode", "k"), {}
    local keys = { first }
    for n = 2, 5e4 do keys[n] = {}; local other = math.random(2, n); keys[n], keys[other] = keys[other], keys[n] end
    for n = 2, #keys do weak[keys[n - 1]] = keys[n] end
    keys = nil go() collectgarbage() escaped = true`,
};

/** Each is slow, and costs few instructions. The clock must be read after a few of them. */
const SLOW_STEPS = {
  "a collection": ["", "collectgarbage()"],
  "a concatenation": [`local text = ("x"):rep(1e3):rep(1e3)`, `local _ = text .. "x"`],
  "a comparison": [
    `local a, b = ("x"):rep(1e3):rep(4e3), ("x"):rep(1e3):rep(4e3)`,
    "local _ = a == b",
  ],
  "an ordering": [
    `local a, b = ("x"):rep(1e3):rep(1e3), ("x"):rep(1e3):rep(1e3)`,
    "local _ = a < b",
  ],
  "string.upper": [`local text = ("x"):rep(1e3):rep(1e3)`, "text:upper()"],
  "utf8.offset": [`local text = ("\\x80"):rep(1e3):rep(1e3)`, "utf8.offset(text, 0, -1)"],
  "a long comment": [`local text = "--" .. ("x"):rep(1e3):rep(1e3)`, `load(text, "=text")`],
  "next, past many holes": [
    "local t = {} for n = 1, 1e6 do t[n] = n end for n = 1, 1e6 do t[n] = nil end",
    "next(t)",
  ],
  print: ["", "print()"],
};

for (const [setup, options, isRecording] of SETUPS) {
  describe(`the limit of time, ${setup}`, () => {
    const limited = { ...options, limits: { timeMs: TIME_MS }, print() {} };

    for (const [name, source] of Object.entries(RUNAWAYS)) {
      test(`stops ${name}`, async () => {
        const { lua, clock } = await createLimited(limited, isRecording);
        lua.run(PRELUDE);
        limitErrorOf(() => lua.run(source), "time");
        clock.step = 0;
        assertStillWorks(lua);
      });
    }

    for (const [name, [setUp, step]] of Object.entries(SLOW_STEPS)) {
      test(`is looked at after ${name}`, async () => {
        const { lua } = await createLimited(limited, isRecording);
        const source = `${setUp} go() for round = 1, 1000 do rounds = round; ${step} end`;
        limitErrorOf(() => lua.run(source), "time");
        assert.ok(lua.getGlobal("rounds") < 200);
      });
    }

    test("gives the script's stack, through inlinees and coroutines", async () => {
      const { lua } = await createLimited(limited, isRecording);
      const source = `local function small(n) if n > 1e4 then wait(51) end return n end
        local function inner() for n = 1, 1e5 do small(n) end end
        function update() coroutine.wrap(inner)() end`;
      lua.run(source, { name: "mod.lua" });
      const { message, traceback } = limitErrorOf(() => lua.call("update"), "time");
      assert.deepEqual(traceback.split("\n\t"), [
        "stack traceback:",
        "[C]: in function 'wait'",
        "mod.lua:1: in function 'small'",
        "mod.lua:2: in function 'inner'",
        "[C]: in function '?'",
        "mod.lua:3: in function 'update'",
      ]);
      assert.equal(message, `the script passed its time limit of 50 ms\n${traceback}`);
    });

    test("keeps what a stopped loop has done", async () => {
      const { lua, clock } = await createLimited(limited, isRecording);
      const source = `local a, b = 0, 0
        function read() return a, b end
        go() while true do a = a + 1; b = b + 2 end`;
      const { traceback } = limitErrorOf(() => lua.run(source, { name: "mod.lua" }), "time");
      assert.equal(traceback, "stack traceback:\n\tmod.lua:3: in main chunk");
      clock.step = 0;
      const [a, b] = lua.callAll("read");
      assert.ok(a > 100 && b === 2 * a, `${a}, ${b}`);
    });

    test("ends the finalizers of close()", async () => {
      const { lua } = await createLimited(limited, isRecording);
      lua.run(`${PRELUDE} kept = {} for n = 1, 1000 do kept[n] = with("__gc", spin) end go()`);
      lua.close();
      assert.throws(() => lua.run(""), /closed/);
    });
  });

  describe(`the limit of memory, ${setup}`, () => {
    const limited = { ...options, limits: { memoryBytes: MEMORY_BYTES } };

    for (const [name, source] of Object.entries({
      tables: "local list = {} while true do list = { list } end",
      "one table": "local list = {} for n = 1, math.huge do list[n] = n end",
      "a doubling string": `local text = "x" while true do text = text .. text end`,
      "one string": `string.rep("x", 1e9)`,
      "a buffer": `string.gsub(("x"):rep(1e4), ".", ("y"):rep(1e4))`,
      recursion: "local function deeper() return 1 + deeper() end deeper()",
      "the stack": "pcall(table.unpack, {}, 1, 9e5) escaped = true",
      coroutines: "local list = {} while true do list = { list, coroutine.create(print) } end",
      "what pcall would catch": `pcall(string.rep, "x", 1e9) escaped = true`,
      "what a coroutine would": `coroutine.resume(coroutine.create(string.rep), "x", 1e9) escape()`,
      "what load would": `load("return {" .. ("{},"):rep(5e5) .. "}") escaped = true`,
      "what the host would": `swallow(function() string.rep("x", 1e9) end) escaped = true`,
      "a finalizer": `with("__gc", function() string.rep("x", 1e9) end) collectgarbage() escape()`,
    })) {
      test(`stops ${name}`, async () => {
        const { lua } = await createLimited(limited, isRecording);
        lua.run(PRELUDE);
        const { traceback } = limitErrorOf(() => lua.run(source, { name: "mod.lua" }), "memory");
        assert.match(traceback, /mod\.lua:1:/);
        assert.ok(lua.memoryUsage() <= MEMORY_BYTES);
        assertStillWorks(lua);
      });
    }

    test("leaves room to clean up, however often the script fills the heap", async () => {
      const { lua } = await createLimited(limited, isRecording);
      const fill = "while true do hoard = { hoard } end";
      limitErrorOf(() => lua.run(fill), "memory");
      assert.ok(lua.memoryUsage() > 0.95 * MEMORY_BYTES);
      assertStillWorks(lua);
      for (let round = 0; round < 20; round++) {
        limitErrorOf(() => lua.run(fill), "memory");
        assert.ok(lua.memoryUsage() <= MEMORY_BYTES);
      }
      lua.run("hoard = nil");
      assert.equal(lua.run(`return #("x"):rep(1e6)`), 1e6);
    });

    test("does not count garbage, even with finalizers or in the way of a buffer", async () => {
      const { lua } = await createLimited(limited, isRecording);
      lua.run(`
        local kept, meta = {}, { __gc = function() end }
        for n = 1, 28 do kept[n] = ("x"):rep(1e5) end
        for _ = 1, 1e5 do setmetatable({}, meta) end
        collectgarbage() collectgarbage("stop")
        for _ = 1, 20 do local _ = #("x"):rep(4e5) end`);
      assert.ok(lua.memoryUsage() > 2.8e6);
    });
  });
}

test("each outermost call has the whole time, which the calls inside it share", async () => {
  const { lua } = await createLimited({ limits: { timeMs: TIME_MS } });
  const wait30 = lua.run("return function() wait(30) end");
  lua.setGlobal("nested", () => wait30());
  wait30();
  wait30();
  lua.run("nested()");
  limitErrorOf(() => lua.run("nested() nested()"), "time");
});

test("every way into the state is limited", async () => {
  const { lua } = await createLimited({ limits: { timeMs: TIME_MS, memoryBytes: MEMORY_BYTES } });
  lua.addModule("slow", "wait(51)");
  limitErrorOf(() => lua.run("require 'slow'"), "time");
  limitErrorOf(() => lua.setGlobal("big", "x".repeat(MEMORY_BYTES)), "memory");
  limitErrorOf(() => lua.call("type", Array(MEMORY_BYTES / 8).fill(1)), "memory");
  lua.run(
    `local function slow() wait(51) end setmetatable(_G, { __index = slow, __newindex = slow })`,
  );
  limitErrorOf(() => lua.getGlobal("missing"), "time");
  limitErrorOf(() => lua.setGlobal("missing", 1), "time");
});

test("a script cannot pass off an error of its own as a limit's", async () => {
  const { lua } = await createLimited({ limits: { timeMs: TIME_MS, memoryBytes: MEMORY_BYTES } });
  for (const message of ["not enough memory", "the script passed its time limit"]) {
    assert.throws(() => lua.call("error", message, 0), { name: "LuaError" });
  }
});

test("a ring buffer shows what a stopped script was doing, in compiled code", async () => {
  const { lua, clock } = await createLimited({ perf: true, limits: { timeMs: 5000 } });
  const ring = lua.profiler.start({ keepSeconds: 10 });
  clock.step = 1;
  const source = "local function spin() while true do end end spin()";
  limitErrorOf(() => lua.run(source, { name: "mod.lua" }), "time");
  const { tiers, durationMs } = profileOf(ring.snapshot());
  assert.ok(tiers.get("spin (mod.lua:1)").compiledMs > 0.2 * durationMs);
});

test("a limit of memory that an empty state is over is refused", async () => {
  await assert.rejects(createLua({ limits: { memoryBytes: 1000 } }), {
    name: "RangeError",
    message: /limits\.memoryBytes is 1000, but an empty Lua state takes \d+/,
  });
});
