import assert from "node:assert/strict";
import { test } from "node:test";
import { profileOf } from "../../support/profile.js";
import { bareStacks, createMarkingLua, profileScript, record } from "../../support/recorded-lua.js";
import { holdsText } from "../../support/utf16.js";

/** `F` stands for a function, and `BODY` for the part of one that follows its name. */
const DECLARATIONS = [
  ["function global BODY", "global"],
  ["local function helper BODY", "helper"],
  ["M = {} function M.f BODY", "M.f"],
  ["a = {b = {}} function a.b:method BODY", "a.b:method"],
  ["x = F", "x"],
  ["local x = F", "x"],
  ["local x <const> = F", "x"],
  ["a = {b = {}}; a.b.c = F", "a.b.c"],
  ["t = {}; t[1] = F", "t[1]"],
  ["t = {}; t['on click'] = F", 't["on click"]'],
  ["local t, key = {}, 'k'; t[key .. 2] = F", "t[key..2]"],
  ["local a, b = F, 1", "a"],
  ["local a, b, c = 1, F, 3", "b"],
  ["local a <const>, b = {1, 2}, F", "b"],
  ["t = {}; t.a, t.b = function() local p, q = 1, 2 end, F", "t.b"],
  ["t = {x = F}", "x"],
  ["t = {1, a = {2, 3}; x = F}", "x"],
  ["t = {outer = {inner = F}}", "inner"],
  ["t = {['+'] = F}", '["+"]'],
  [`t = {${"1, ".repeat(200)} late = F}`, "late"],
  ["if true then y = F end", "y"],
  ["t = {x = 1, F}", "<anonymous>"],
  ["x = 1, F", "<anonymous>"],
  ["x = select(2, 1, F)", "<anonymous>"],
  ["x = (F)", "<anonymous>"],
  ["x = nil or F", "<anonymous>"],
  ["local function make() return 1, F end make()", "<anonymous>"],
  ["for _ in next, {}, nil do end type(F)", "<anonymous>"],
];

// A hook picks the closure out of its register, whatever the declaration then does with it.
const FIND_DECLARED = `
  function find_declared(source)
    local found
    debug.sethook(function()
      for slot = 1, 60 do
        local _, value = debug.getlocal(2, slot)
        local info = type(value) == "function" and debug.getinfo(value)
        if info and info.source == "=declared" and info.isvararg and info.what == "Lua" then
          found = value
        end
      end
    end, "", 1)
    assert(load(source, "=declared"))()
    debug.sethook()
    return found
  end`;

for (const [declaration, name] of DECLARATIONS) {
  test(`${declaration.slice(0, 60)} is called ${name}`, async () => {
    const body = "(...) mark() end";
    const source = declaration.replace("BODY", body).replace(/\bF\b/, `function${body}`);
    const lua = await createMarkingLua();
    lua.run(FIND_DECLARED);
    const declared = lua.call("find_declared", source);

    assert.deepEqual(bareStacks(record(lua, declared)), [`${name};mark`]);
  });
}

async function framesOf(source) {
  return [...(await profileScript(source)).functions.keys()];
}

test("a function that is collected before the stop keeps its name", async () => {
  const frames = await framesOf(`
    for i = 1, 50 do
      load(("local function short_lived_%d() mark() end short_lived_%d()"):format(i, i), "=gone")()
      collectgarbage()
    end`);
  for (let index = 1; index <= 50; index++) {
    assert.ok(frames.includes(`short_lived_${index} (gone:1)`));
  }
});

test("a builtin keeps its registered name under any other", async () => {
  const profile = await profileScript(`
    local replace = string.gsub
    string.gsub = nil
    replace("a", ".", mark)`);
  assert.deepEqual(bareStacks(profile), ["<main>;string.gsub;mark"]);
});

test("a host function goes by the name it was registered under", async () => {
  const lua = await createMarkingLua();
  const shared = () => lua.call("mark");
  lua.setGlobal("first", shared);
  lua.setGlobal("canvas", { text: { fill: shared } });
  lua.addModule("audio", { play: shared });

  const run = () => lua.run(`first() canvas.text.fill() require("audio").play()`);
  assert.deepEqual(bareStacks(record(lua, run)), [
    "<main>;first;mark",
    "<main>;canvas.text.fill;mark",
    "<main>;audio.play;mark",
  ]);
});

test("a chunk goes by the name it was given, without @ or =", async () => {
  const frames = await framesOf(`
    load("mark()", "@file.lua")()
    load("mark()", "=label")()
    load("mark()", "mark")()`);
  for (const chunk of ["file.lua", "label", "mark"]) {
    assert.ok(frames.includes(`<main> (${chunk}:0)`), chunk);
  }
});

const LEAKS = {
  "no name": `load(text)()`,
  "its own text as the name": `load(text, text)()`,
  "part of its text as the name": `load("local _ = 1 " .. text, text)()`,
  "its text behind a prefix": `load(text, "=" .. text)()`,
  "its text inside the name": `load(text, "eval: " .. text)()`,
  "a dump of it": `load(string.dump(load(text)))()`,
  "a reader and its text as the name": `
    local pieces = text:gmatch(".")
    load(function() return pieces() end, text)()`,
};

for (const [how, code] of Object.entries(LEAKS)) {
  test(`a chunk loaded with ${how} does not leak its source`, async () => {
    const lua = await createMarkingLua();
    lua.setGlobal("text", "local password = 'hunter2'; (function() mark() end)()");
    const session = lua.profiler.start();
    lua.run(code);
    const trace = session.stop();

    assert.ok(!holdsText(trace, "hunter2"));
    const frames = [...profileOf(trace).functions.keys()];
    assert.ok(frames.some((frame) => /^<anonymous> \(\[string [0-9a-f]{8}\]:1\)$/.test(frame)));
  });
}

test("chunks with different texts get different hashes, and equal ones the same", async () => {
  const frames = await framesOf(`
    for _, text in ipairs { "mark() -- a", "mark() -- b", "mark() -- a" } do
      load(text)()
      collectgarbage()
    end`);
  assert.equal(frames.filter((frame) => frame.includes("[string ")).length, 2);
});

test("a stripped chunk has frames with no names", async () => {
  const frames = await framesOf(`
    local function named() mark() end
    load(string.dump(named, true))()`);
  assert.ok(frames.includes("<anonymous> (?:2)"));
});

test("odd bytes in names stay text", async () => {
  const frames = await framesOf(String.raw`
    local source = [[local t = { ["a;b\n\255\0"] = function() mark() end } select(2, next(t))()]]
    load(source, "=é\27[31m\xC0")()`);
  assert.ok(frames.includes('["a;b\n\\xff\\x00"] (é\x1b[31m\\xc0:1)'), frames.join("|"));
});
