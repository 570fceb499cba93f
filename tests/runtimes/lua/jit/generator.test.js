// Comparing generated programs proves only as much as they hold.
import assert from "node:assert/strict";
import { test } from "node:test";
import { createLua } from "../../../../dist/lua/index.js";
import { generateProgram } from "./generator/program.js";
import { OPCODES, opcodesIn } from "./support/opcodes.js";

test("a seed always gives the same program, and another seed a different one", () => {
  assert.equal(generateProgram(5), generateProgram(5));
  assert.notEqual(generateProgram(5), generateProgram(6));
});

// LOADKX takes 131,072 constants, and a function with that many is too large to compile.
test("the first programs use every opcode but LOADKX", async () => {
  const lua = await createLua({ jit: false });
  lua.run("function dump(source) return string.dump(assert(load(source)), true) end");

  const unused = new Set(OPCODES);
  for (let seed = 1; seed <= 50; seed++) {
    opcodesIn(lua.call("dump", generateProgram(seed))).forEach((opcode) => unused.delete(opcode));
  }
  assert.deepEqual([...unused], ["LOADKX"]);
});
