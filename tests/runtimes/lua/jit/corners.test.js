// Shapes of code that generated programs seldom have. Each is called until it is specialised.
import assert from "node:assert/strict";
import { test } from "node:test";
import { createLua } from "../../../../dist/lua/index.js";

const CORNERS = {
  "registers that a __close handler has run over": `
    local closable = setmetatable({}, { __close = function() end })
    function probe(n)
      do local a <close> = closable; local b = 1; local c <close> = nil end
      local p, q = n, 2
      return q
    end`,

  "an inlined tail call with more open arguments than any frame has registers": `
    local unpack, list = table.unpack, { 1, 2, 3, 4, 5, 6, 7, 8 }
    local function last(a, b, c, d, e, f, g, h) return h end
    local function forward() local p, q, r, s, u, v = 1, 2, 3, 4, 5, 6; return last(unpack(list)) end
    function probe() local result = forward(); return result end`,
};

async function transcriptOf(source, options) {
  const lua = await createLua(options);
  lua.run(source, { name: "t.lua" });
  return lua.run(`
    local lines = {}
    for n = 1, 300 do lines[n] = tostring(select(2, pcall(probe, n))) end
    return lines`);
}

for (const [name, source] of Object.entries(CORNERS)) {
  test(name, async () => {
    const expected = await transcriptOf(source, { jit: false });
    for (const jitThreshold of [0, 4, 40]) {
      assert.deepEqual(await transcriptOf(source, { jitThreshold }), expected);
    }
  });
}
