import assert from "node:assert/strict";
import { test } from "node:test";
import { createLua } from "../../../../dist/lua/index.js";
import { project } from "../../../support/cli.js";
import { bareStacks, profileScript, record } from "../../../support/recorded-lua.js";
import { folderWithTrace, TRACE } from "../../../trace/support/command.js";
import { createWatchedLua } from "./support/watched-lua.js";

const NESTED = `local function inner(x)
  return x * 2 + 1
end
local function middle(x) return inner(x) - inner(-x) end
local function forward(x) return inner(x) end
local function outer(count)
  local sum = 0
  for i = 1, count do
    sum = sum + middle(i)
    sum = sum + forward(i)
  end
  return sum
end
`;

function jitReportOf(t, source, ...options) {
  const { run, read } = project(t, { "t.lua": source });
  const dump = ["--dump-precise-debug-info", "info.json"];
  const { status, stderr } = run([...dump, ...options, "t.lua"]);
  assert.equal(status, 0, stderr);
  const { samplepoint } = folderWithTrace(t, read("t.nettrace"));
  const report = (...more) => samplepoint("report", TRACE, "--jit", ...more).stdout;
  const { functions } = JSON.parse(read("info.json"));
  return { ...JSON.parse(report("--json")).jit, text: report(), functions };
}

test("the debug info has the inline tree, and each inlinee's sites and lines", (t) => {
  const { functions, inlined, text } = jitReportOf(t, `${NESTED}outer(1e5)`);
  const { inlineTree, sites } = functions.find((code) => code.inlineTree[0].name === "outer");

  assert.deepEqual(
    inlineTree.map(({ name, parent, callLine, isTailCall }) => [
      name,
      parent,
      callLine,
      isTailCall,
    ]),
    [
      ["outer", null, undefined, undefined],
      ["middle", 0, 9, false],
      ["forward", 0, 10, false],
      ["inner", 1, 4, false],
      ["inner", 1, 4, false],
      ["inner", 0, 10, true],
    ],
  );
  const linesOf = (wanted) => sites.filter(({ node }) => node === wanted).map(({ line }) => line);
  assert.deepEqual(linesOf(4), [2, 2, 2]);
  assert.equal(new Set(sites.map(({ site }) => site)).size, sites.length);
  assert.ok(sites.slice(1).every((site, index) => site.wasmOffset >= sites[index].wasmOffset));

  const row = inlined.find(
    ({ name, into }) => name.startsWith("inner") && into.startsWith("outer"),
  );
  assert.equal(row.calls, 3);
  assert.match(text, /^Inlined:\n[^]* 3 +inner \(t\.lua:1\) +outer \(t\.lua:6\)$/m);
});

function inlineesOfCallTo(t, callees) {
  const source = `local function one(x) return x + 1 end
    local function two(x) return x + 2 end
    local function three(x) return x + 3 end
    local function four(x) return x + 4 end
    local function five(x) return x + 5 end
    local function sum(callees)
      local total = 0
      for i = 1, 1e5 do total = callees[i % #callees + 1](total) end
    end
    sum({ ${callees} })`;
  const { functions, failedGuards } = jitReportOf(t, source);
  assert.deepEqual(failedGuards, []);
  const { inlineTree } = functions.find((code) => code.inlineTree[0].name === "sum");
  return inlineTree.slice(1).map(({ name }) => name);
}

test("a call that goes to a few functions inlines each, and calls any that it cannot", (t) => {
  assert.deepEqual(inlineesOfCallTo(t, "one, two, three").sort(), ["one", "three", "two"]);
  assert.deepEqual(inlineesOfCallTo(t, "one, math.abs, two").sort(), ["one", "two"]);
});

test("a call that goes to many functions inlines none", (t) => {
  assert.deepEqual(inlineesOfCallTo(t, "one, two, three, four, five"), []);
});

test("a guard that keeps failing is reported, and leads to one new version", (t) => {
  const hot = `local function twice(x) return x + x end
    local function sum(steps)
      for i = 1, 1e5 do twice(steps[i % 2 + 1]) end
    end
    sum({ 1, 0.5 }) sum({ 1, "2" }) sum({ 0.5, "3" })`;
  const { compiled, failedGuards, text } = jitReportOf(t, hot);
  const [worst] = failedGuards;
  assert.deepEqual(
    [worst.name, worst.line, worst.guard, worst.into],
    ["twice (t.lua:1)", 1, "types", "sum (t.lua:2)"],
  );
  assert.ok(failedGuards.reduce((sum, { failures }) => sum + failures, 0) < 2000);
  const versions = compiled.filter(({ name }) => name === "sum (t.lua:2)");
  assert.deepEqual(
    versions.map(({ trigger }) => trigger),
    ["loop", "failed guards"],
  );
  assert.match(text, /^ +\d+ +\d+ +failed guards +sum /m, "the function's time is not repeated");
  assert.match(text, /^Guards that failed:\n.*\n +\d+ +types +1 +twice/m);
});

test("a call's failures add up, whether its function or its argument was the wrong one", (t) => {
  const source = `local function apply(builtin, value)
      builtin(value)
    end
    for _ = 1, 1e5 do pcall(apply, math.abs, -1) end
    for _ = 1, 3 do pcall(apply, math.abs, "-1") end
    for _ = 1, 2 do pcall(apply, math.ceil, -1) end`;
  const { failedGuards } = jitReportOf(t, source);
  const ofCall = failedGuards.filter(({ line, guard }) => line === 2 && guard === "call");
  assert.deepEqual(
    ofCall.map(({ failures }) => failures),
    [5],
  );
});

async function versionsOfStep(t, source, expected) {
  const { lua, engine } = await createWatchedLua(t, { jitThreshold: 20 });
  assert.equal(lua.run(source), expected);
  return engine.modules.flat().filter((name) => name.startsWith("step")).length;
}

const KINDS = Array.from({ length: 40 }, (_, kind) => kind);

test("a function that keeps finding new paths ends in code for all of them", async (t) => {
  const branches = KINDS.map((kind) => `kind == ${kind} then x = x + ${kind}`).join(" elseif ");
  const source = `
    local function step(kind, x) for _ = 1, 2 do if ${branches} end end return x end
    local total = 0
    for kind = 0, 39 do
      for _ = 1, 100 do total = step(kind, total) end
    end
    return total`;
  assert.equal(await versionsOfStep(t, source, 200 * 780), 7);
});

test("a function whose types never settle ends in code with no guards", async (t) => {
  const source = `
    local function step(t) local x ${KINDS.map((kind) => `x = t[${kind + 1}] + 1`).join(" ")} return x end
    local list, total = { ${KINDS} }, 0
    for changed = 1, 40 do
      for _ = 1, 100 do total = total + step(list) end
      list[changed] = 0.5
    end
    return total`;
  assert.equal(await versionsOfStep(t, source, 4000 * 40), 12);
});

test("a coroutine that waits in a loop with other types gets back into code", async (t) => {
  const source = `
    local function step(x)
      local y, sum = x * 2, 0
      while true do sum = sum + 1; coroutine.yield(sum, y) end
    end
    local old = coroutine.wrap(step)
    for _ = 1, 10 do old(1.5) end
    for _ = 1, 30 do coroutine.wrap(step)(1) end
    for _ = 1, 1000 do old() end
    return old()`;
  assert.ok((await versionsOfStep(t, source, 1011)) <= 4);
});

const PROBED = `local function leaf(x, probe)
  local doubled = x * 2
  if x % 50 == 0 then probe() end
  return doubled
end
local function middle(x, probe) return leaf(x, probe) + 1 end
local function forward(x, probe) return middle(x, probe) end
function run(probe)
  local sum = 0
  for i = 1, 1000 do sum = sum + forward(i, probe) end
  return sum
end
`;

test("an inlinee is a frame in the middle of a sampled stack", async () => {
  const stacksOf = async (options) => {
    const profile = await profileScript(`${PROBED}run(mark)`, {}, options);
    return [bareStacks(profile), profile.lines.map(({ line }) => line).sort()];
  };
  const compiled = await stacksOf({ jitThreshold: 200 });
  assert.deepEqual(compiled[0], ["<main>;run;middle;leaf;mark"]);
  assert.deepEqual(compiled, await stacksOf({ jit: false }));
});

for (const slow of ["object.speed + x", "x ^ 1.5", "x % 6.5"]) {
  test(`on a coarse clock, an inlinee's ${slow} outweighs its neighbours`, async (t) => {
    let readings = 0;
    t.mock.method(performance, "now", () => Math.floor(++readings / 4) / 10);
    const lua = await createLua({ perf: true });
    const source = `local object = { speed = 1.5 }
      for _ = 1, 3 do object = setmetatable({}, { __index = object }) end
      local function slow(x) return ${slow} end
      local function half(x) return x * 0.5 end
      function play() for i = 1, 1e6 do half(slow(half(i))) end end
      play()`;
    lua.run(source, { name: "t.lua" });

    const { functions } = record(lua, () => lua.call("play"));
    const playMs = functions.get("play (t.lua:5)").totalMs;
    assert.ok(functions.get("slow (t.lua:3)").selfMs > 0.7 * playMs);
  });
}

test("tracebacks and the debug library see and change an inlinee", async (t) => {
  const source = `${PROBED}
    local seen = {}
    local sum = run(function()
      seen[#seen + 1] = debug.traceback() .. table.concat({ debug.getlocal(2, 3) }, "=")
      debug.setlocal(2, 3, 0.5)
    end)
    return table.concat(seen) .. sum`;
  const resultOf = async (options) =>
    (await createWatchedLua(t, options)).lua.run(source, { name: "t.lua" });
  const result = await resultOf({ jitThreshold: 200 });
  assert.match(result, /t\.lua:3: in upvalue 'leaf'\n.*t\.lua:6:.*\n.*tail calls[^]*doubled=2000/);
  assert.equal(result, await resultOf({ jit: false }));
});

test("code is not run for a new function that took the place of a collected inlinee", async (t) => {
  const { lua } = await createWatchedLua(t, { jitThreshold: 10 });
  const sum = lua.run(`
    local function repeated(f) local sum = 0 for _ = 1, 50 do sum = sum + f() end return sum end
    local sum = 0
    for constant = 1, 30 do
      sum = sum + repeated(load("return " .. constant))
      collectgarbage()
    end
    return sum`);
  assert.equal(sum, 50 * 465);
});

test("a finalizer runs on a coroutine that generated code has suspended", async (t) => {
  const { lua } = await createWatchedLua(t, { jitThreshold: 10 });
  const result = lua.run(`
    local thread = coroutine.create(function() for i = 1, math.huge do coroutine.yield(i) end end)
    local finalized, last = 0
    local class = { __gc = function() finalized = finalized + 1 end }
    for _ = 1, 3000 do
      setmetatable({}, class)
      last = select(2, coroutine.resume(thread))
      debug.getinfo(thread, 1, "L")
    end
    collectgarbage()
    return last .. " " .. finalized`);
  assert.equal(result, "3000 3000");
});
