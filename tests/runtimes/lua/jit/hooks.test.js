import assert from "node:assert/strict";
import { test } from "node:test";
import { createLua } from "../../../../dist/lua/index.js";
import { compiledNames } from "./support/engine.js";
import { createWatchedLua } from "./support/watched-lua.js";

// Each sets the hook from a different instruction of `work`, which by then runs as generated code.
const TRIGGERS = {
  "a call": "arm()",
  "a comparison that holds": "if object <= 1 then sum = sum + 1 end",
  "a comparison that fails": "if not (object <= 1) then sum = sum + 1 end",
  "an addition": "sum = object + sum",
  "a field read": "sum = object.missing",
  "a field write": "object.missing = sum",
  "a concatenation": "sum = #('a' .. 'b' .. object)",
  "a length": "sum = #object",
  "an iterator": "for _ in arm do break end",
  "the end of a scope": "do local closed <close> = object end",
  "a return": "local closed <close> = object; do return sum end",
};

const programWith = (trigger) => `
  local events, is_armed = {}, false
  local function hook(event)
    events[#events + 1] = event .. " " .. debug.getinfo(2, "l").currentline
  end
  local function arm()
    if is_armed then debug.sethook(hook, "crl", 1) end
    return 1
  end
  local object = setmetatable({}, {
    __le = arm, __add = arm, __index = arm, __newindex = arm, __concat = arm, __len = arm,
    __close = arm,
  })
  local function double(x) return x * 2 end
  local function by_tail_call(x) return double(x) end
  local function work(sum)
    ${trigger}
    for index = 1, 3 do
      sum = sum + by_tail_call(index)
    end
    return sum
  end

  work(0)
  is_armed = true
  local sum = work(0)
  debug.sethook()
  return { sum = sum, events = table.concat(events, ", ") }`;

for (const [name, trigger] of Object.entries(TRIGGERS)) {
  test(`a hook set during ${name} sees what it sees in the interpreter`, async (t) => {
    const { lua, engine } = await createWatchedLua(t, { jitThreshold: 0 });
    const interpreter = await createLua({ jit: false });
    const expected = interpreter.run(programWith(trigger));

    assert.match(expected.events, /count.*line/);
    assert.deepEqual(lua.run(programWith(trigger)), expected);
    assert.ok(compiledNames(engine).includes("work"));
  });
}

test("a count hook can stop an endless loop that was compiled earlier", async (t) => {
  const { lua, engine } = await createWatchedLua(t, { jitThreshold: 0 });
  const message = lua.run(`
    local function spin(rounds) while rounds ~= 0 do rounds = rounds - 1 end end
    spin(10)
    local thread = coroutine.create(spin)
    debug.sethook(thread, function() error("stopped", 0) end, "", 1000)
    return select(2, coroutine.resume(thread, 1e9))`);

  assert.equal(message, "stopped");
  assert.ok(compiledNames(engine).includes("spin"));
});
