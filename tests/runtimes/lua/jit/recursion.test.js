// Lua recurses far deeper than wasm can, and wasm's own overflow would pass through pcall.
import assert from "node:assert/strict";
import { test } from "node:test";
import { createLua } from "../../../../dist/lua/index.js";
import { compiledNames } from "./support/engine.js";
import { createWatchedLua } from "./support/watched-lua.js";

const DESCEND = `
  local function descend(levels, at_bottom)
    if levels == 0 then return at_bottom() end
    return 1 + descend(levels - 1, at_bottom)
  end
  local function zero() return 0 end
  local function failure(f, ...) return select(2, pcall(f, ...)) end`;

const CASES = {
  "190,000 levels": ["return descend(190000, zero)", /^190000$/],
  "an overflow, and deep calls after it": [
    "return failure(descend, -1) .. descend(50000, zero)",
    /stack overflow.*50000$/,
  ],
  "an overflow in a coroutine": [
    "return select(2, coroutine.resume(coroutine.create(descend), -1))",
    /stack overflow/,
  ],
  "an overflow in the message handler": [
    "return select(2, xpcall(descend, function() return descend(-1) end, -1))",
    /stack overflow|error in error handling/,
  ],
  "a yield from 100,000 levels": [
    "local resume = coroutine.wrap(descend); resume(100000, coroutine.yield); return resume(7)",
    /^100007$/,
  ],
  "deep calls in each of 150 nested coroutines": [
    `local function nest(count)
      if count == 0 then return 0 end
      return coroutine.wrap(descend)(1000, function() return nest(count - 1) end)
    end
    return nest(150)`,
    /^150000$/,
  ],
  "endlessly nested coroutines": [
    `local function nest() return coroutine.wrap(descend)(500, nest) end
    return failure(nest):sub(-30)`,
    /stack overflow/,
  ],
  "endless recursion through a C function": [
    `local count = 0
    local function again() count = count + 1; string.gsub("x", ".", function() descend(500, again) end) end
    return failure(again) .. count`,
    /stack overflow/,
  ],
  "endless recursion through a metamethod": [
    `local count = 0
    local object = setmetatable({}, { __index = function(self)
      count = count + 1
      return descend(3, function() return self.x end)
    end })
    return failure(function() return object.x end) .. count`,
    /stack overflow/,
  ],
  "endless recursion through an iterator": [
    `local count = 0
    local function iterate() count = count + descend(1, zero); for _ in iterate do end end
    return failure(iterate) .. count`,
    /stack overflow/,
  ],
  "a million tail calls": [
    `local function spin(count) if count == 0 then return descend(1, zero) end return spin(count - 1) end
    return spin(1000000)`,
    /^1$/,
  ],
};

for (const [name, [body, pattern]] of Object.entries(CASES)) {
  test(`as in the interpreter: ${name}`, async (t) => {
    const { lua, engine } = await createWatchedLua(t, { jitThreshold: 0 });
    const interpreter = await createLua({ jit: false });
    const resultIn = (state) => String(state.run(`${DESCEND}\n${body}`, { name: "t.lua" }));

    const result = resultIn(lua);
    assert.match(result, pattern);
    assert.equal(result, resultIn(interpreter));
    assert.ok(compiledNames(engine).includes("descend"));
  });
}
