// wasmoon's own Lua, which does not compile its patterns, is the reference.
import assert from "node:assert/strict";
import { test } from "node:test";
import { LuaFactory } from "wasmoon";
import { createLua } from "../../../../dist/lua/index.js";

const EVERY_SHORT_PATTERN = String.raw`
  local items = { "a", "b", "(", ")", "%", ".", "*", "+", "-", "?", "^", "$", "[", "]", "1", "\0", "\200", "" }
  local subjects = { "", "ba", "xx(a).%\0aab\200^$1]a-*+?[b" }

  local function every_match(subject, pattern)
    local found = {}
    for match in subject:gmatch(pattern) do found[#found + 1] = match end
    return table.concat(found, ",")
  end

  local function outcome(...)
    local results = table.pack(pcall(...))
    for index = 1, results.n do results[index] = tostring(results[index]) end
    return (table.concat(results, " "):gsub("^false .-:%d+: ", "false "))
  end

  local lines = {}
  local function try(pattern)
    local line = { pattern }
    for _, subject in ipairs(subjects) do
      line[#line + 1] = outcome(string.find, subject, pattern, 2)
      line[#line + 1] = outcome(string.gsub, subject, pattern, "<%0>", 2)
      line[#line + 1] = outcome(every_match, subject, pattern)
    end
    lines[#lines + 1] = table.concat(line, "|"):gsub("[^ -~]", string.byte)
  end

  for _, first in ipairs(items) do
    for _, second in ipairs(items) do
      for _, third in ipairs(items) do try(first .. second .. third) end
      try("(" .. first .. second .. ")")
      try("()(" .. first .. ")" .. second)
    end
  end
  try(("()"):rep(40) .. "z")
  return table.concat(lines, "\n")`;

test("find, gsub and gmatch give Lua's results and errors", async () => {
  const reference = await new LuaFactory().createEngine();
  const expected = reference.doStringSync(EVERY_SHORT_PATTERN).split("\n");
  const found = (await createLua()).run(EVERY_SHORT_PATTERN).split("\n");
  assert.ok(expected.length > 6000);
  assert.deepEqual(found, expected);
});
