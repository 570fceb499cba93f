// The profiler never changes the program that it watches.
import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { createLua } from "../../../dist/lua/index.js";
import { profileOf } from "../../support/profile.js";
import { createLuaWithClock } from "../../support/recorded-lua.js";
import { findNativeLua, skipUnless } from "../../support/requirements.js";

// Long enough for the interpreter to be left and re-entered many times in each part.
const OBSERVER = `
  local seen = {}
  local function note(...) seen[#seen + 1] = table.concat({ ... }, " ") end

  local function spin(n) repeat n = n - 1 until n <= 0 return n end
  local function varargs(...) for _ = 1, 1e5 do end return select("#", ...), ... end
  local function workload()
    spin(2e5)
    for _, value in ipairs { 1, 2, 3 } do varargs(value, nil) end
    local t = setmetatable({}, { __index = function(_, key) return spin(key) end })
    return t[1e5], pcall(error, "x")
  end

  for _, mask in ipairs { "c", "r", "l", "" } do
    local events, lines = 0, 0
    debug.sethook(function(_, line)
      events, lines = events + 1, lines + (line or 0)
    end, mask, mask == "" and 97 or 0)
    workload()
    debug.sethook()
    note(mask, events, lines)
  end

  note(varargs(1, 2, 3))
  local step = coroutine.wrap(function()
    for i = 1, 3 do spin(1e5) coroutine.yield(i) end
  end)
  note(step(), step(), step())
  note(select(2, pcall(function()
    for i = 1, 1e6 do
      if i == 9e5 then return i + {} end
    end
  end)))
  note(tostring(debug.gethook()))
  return table.concat(seen, "\\n")`;

/** Runs while recording, on a clock that makes every look at it a sample. */
async function runRecorded(source) {
  let now = 0;
  const lua = await createLuaWithClock(() => (now += 0.7));
  const session = lua.profiler.start();
  const result = lua.run(source, { name: "=stdin" });
  assert.ok(profileOf(session.stop()).samples > 0);
  return result;
}

async function runPlain(source) {
  return (await createLua()).run(source, { name: "=stdin" });
}

const nativeLua = findNativeLua();

test(
  "hooks and errors are those of stock Lua",
  { skip: skipUnless(nativeLua, "lua5.4") },
  async () => {
    const stock = spawnSync(nativeLua, ["-e", 'io.write(load(io.read("a"), "=stdin")())'], {
      input: OBSERVER,
      encoding: "utf8",
    });
    assert.equal(await runPlain(OBSERVER), stock.stdout);
  },
);

test("recording changes nothing that a script can observe", async () => {
  assert.equal(await runRecorded(OBSERVER), await runPlain(OBSERVER));
});

test("string.dump carries no names of ours", async () => {
  const source = `local function named() end  return string.dump(named)`;
  assert.deepEqual(await runRecorded(source), await runPlain(source));
});

test("recording adds nothing to Lua's heap", async () => {
  const source = `
    collectgarbage("stop")
    for i = 1, 200 do load("local function f" .. i .. "() end")() end
    return collectgarbage("count")`;
  assert.equal(await runRecorded(source), await runPlain(source));
});

for (const name of ["lua", "lua-command"]) {
  test(`${name}.wasm holds no profiler, and its perf twin does`, () => {
    const traces = (file) => {
      const base = new URL(`../../../dist/wasm/${file}`, import.meta.url).href;
      const code = Buffer.concat([".wasm", ".mjs"].map((end) => readFileSync(new URL(base + end))));
      const signs = [
        "FastSerialization",
        "SampleProfiler",
        "[idle]",
        "<C function>",
        "sp_js_start",
      ];
      return signs.map((sign) => code.includes(sign));
    };
    assert.deepEqual(traces(name), [false, false, false, false, false]);
    assert.deepEqual(traces(`${name}-perf`), [true, true, true, true, true]);
  });
}
