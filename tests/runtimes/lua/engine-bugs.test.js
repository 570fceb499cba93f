// Bugs of earlier releases of Lua, in code that the jiterpreter has its own copy of or way into.
import assert from "node:assert/strict";
import { test } from "node:test";
import { createLua } from "../../../dist/lua/index.js";
import { TIERS } from "../../support/lua-tiers.js";

const CASES = {
  "a comparison as the key of an upvalue": [
    `local word = { [true] = "yes", [false] = "no" }
     local function pick(a, b) return word[a < b] end
     function probe() return pick(1, 2) .. pick(2, 1) end`,
    "yesno",
  ],
  "a gmatch iterator that is called again after its pattern was too complex": [
    `function probe()
       local step = ("a"):rep(300000):gmatch(("a?"):rep(300000))
       local _, first = pcall(step)
       local _, second = pcall(step)
       return first .. ", " .. second
     end`,
    "pattern too complex, pattern too complex",
  ],
  "an assignment that replaces the __newindex that it goes through": [
    `function probe()
       local meta = {}
       meta.__newindex = meta
       setmetatable({}, meta).__newindex = { "new" }
       collectgarbage()
       return meta.__newindex[1]
     end`,
    "new",
  ],
};

for (const [name, [source, expected]] of Object.entries(CASES)) {
  for (const [tier, options] of Object.entries(TIERS)) {
    test(`${name}, ${tier}`, async () => {
      const lua = await createLua(options);
      lua.run(source);
      for (let round = 0; round < 20; round++) {
        assert.equal(lua.call("probe"), expected);
      }
    });
  }
}
