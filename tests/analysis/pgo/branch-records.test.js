// The whole way from both tiers' records to a profile, held against exact counts.
import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { createLua } from "../../../dist/lua/index.js";
import { comparePgoProfiles } from "../../../dist/analysis/pgo/comparison.js";
import { parsePgoProfile } from "../../../dist/runtimes/lua/pgo/format.js";
import { readEvents, readProfile } from "../../../dist/trace/index.js";
import { createLuaWithClock } from "../../support/recorded-lua.js";
import { folderWithTrace, TRACE } from "../../trace/support/command.js";
import { countsOf, functionNamed } from "../../runtimes/lua/pgo/support/counted-lua.js";

const LIBRARY = `
local function clamp(n)
  if n < 2 then return 2 elseif n > 8 then return 8 end
  return n
end
local function sum_down(n, sum)
  if n == 0 then return sum end
  return sum_down(n - 1, sum + n)
end
local function count_odd(list)
  local odd = 0
  for _, n in ipairs(list) do
    if n % 2 == 1 then odd = odd + 1 end
  end
  return odd
end
local next_sign = coroutine.wrap(function()
  for n = 1, math.huge do coroutine.yield(n % 3 == 0 and -1 or 1) end
end)
function play(rounds)
  local sum, list = 0, { 1, 2, 3 }
  for round = 1, rounds do
    for n = 1, 3 do sum = sum + clamp((round + n) % 11) end
    sum = sum + sum_down(round % 4, 0) + count_odd(list) * next_sign()
  end
end
`;
const PLAY = "play(50000)";
const exact = await countsOf(LIBRARY + PLAY);

/** Its clock moves only by being read, so every run takes the same samples. */
async function createRecordingLua(options) {
  let now = 0;
  const lua = await createLuaWithClock(() => (now += 0.05), { branchRecords: true, ...options });
  lua.run(LIBRARY, { name: "main.lua" });
  return lua;
}

function profileFrom(t, trace, debugInfo = undefined) {
  const { folder, samplepoint } = folderWithTrace(t, trace);
  writeFileSync(join(folder, "info"), debugInfo ?? "");
  const options = debugInfo ? ["--precise-debug-info-file", "info"] : [];
  const { stdout, stderr } = samplepoint("pgo", "create", TRACE, "-o", "-", ...options);
  assert.match(stderr, /attributed 100.0% of the branches/);
  const inlinedPercent = Number(/([\d.]+)% in inlined code/.exec(stderr)[1]);
  return { profile: parsePgoProfile(stdout), text: stdout, inlinedPercent };
}

function assertNearlyExact(profile) {
  const { blockOverlap, edgeOverlap, functionOverlap } = comparePgoProfiles(exact, profile);
  const scores = [blockOverlap, edgeOverlap, functionOverlap];
  assert.ok(Math.min(...scores) > 0.95, scores.join());
}

for (const jit of [false, true]) {
  test(`records give nearly the exact counts ${jit ? "with" : "without"} compiling`, async (t) => {
    const lua = await createRecordingLua({ jit });
    const session = lua.profiler.start({ intervalMs: 0.1 });
    lua.run(PLAY);
    const { profile, inlinedPercent } = profileFrom(t, session.stop());

    assertNearlyExact(profile);
    assert.equal(inlinedPercent > 0, jit);
    const calls = functionNamed(profile, "clamp").entries;
    assert.ok(Math.abs(calls / functionNamed(exact, "clamp").entries - 1) < 0.1, `${calls} calls`);
  });
}

const UNFINISHED = `
local function always(n) error(n) end
local function mostly(n) if n % 4 > 0 then error(n) end return n end
local function above(n) return mostly(n) + 1 end
local function by_tail_call(n) return error(n) end
local function in_loop(n) for i = 1, 9 do local _ = i < 3 or n.field end end
local function dies(n) local _ = n.field end
local function recovers(n) pcall(dies, n) end
local function waits() coroutine.yield() end
local function is_closed() coroutine.yield() end
for n = 1, 20000 do
  pcall(always, n); pcall(above, n); pcall(by_tail_call, n); pcall(in_loop, n)
  coroutine.resume(coroutine.create(dies), n)
  coroutine.wrap(recovers)(n)
  coroutine.wrap(waits)()
  local thread = coroutine.create(is_closed)
  coroutine.resume(thread); coroutine.close(thread)
end`;

for (const jitThreshold of [1_000_000, 40]) {
  test(`calls that never return are counted, at threshold ${jitThreshold}`, async (t) => {
    const lua = await createRecordingLua({ jitThreshold });
    const session = lua.profiler.start({ intervalMs: 0.1 });
    lua.run(UNFINISHED, { name: "main.lua" });
    const { profile } = profileFrom(t, session.stop());

    const { functions } = await countsOf(UNFINISHED, { jitThreshold });
    assert.equal(functions.length, 10);
    for (const { name, entries } of functions.filter(({ name }) => name !== "<main>")) {
      assert.equal(entries, name === "dies" ? 40000 : 20000, name);
      const estimate = functionNamed(profile, name)?.entries;
      assert.ok(Math.abs(estimate / entries - 1) < 0.15, `${estimate} calls of ${name}`);
    }
  });
}

test("a sample that falls in a builtin brings branch records too", async () => {
  const lua = await createRecordingLua();
  const session = lua.profiler.start({ intervalMs: 0.5 });
  lua.run(`local text = ("a"):rep(20); for _ = 1, 5000 do text:gsub("a", "b") end`);
  const trace = session.stop();

  const bursts = readEvents(trace).filter(({ name }) => name === "BranchBurst");
  assert.ok(bursts.length > 0.5 * readProfile(trace).samples, `${bursts.length} bursts`);
});

test("a session that starts after compiling explains its records, and guides a run", async (t) => {
  const lua = await createRecordingLua();
  lua.run(PLAY);
  const session = lua.profiler.start({ intervalMs: 0.1 });
  lua.run(PLAY);
  const { profile, text } = profileFrom(t, session.stop());
  assertNearlyExact(profile);

  const guided = await createLua({ pgo: text });
  guided.run(`${LIBRARY} play(1)`, { name: "main.lua" });
  assert.deepEqual(
    guided.pgoStatus().map(({ state }) => state),
    Array(5).fill("used"),
  );
});

test("an empty session explains a ring buffer that has dropped its debug info", async (t) => {
  const lua = await createRecordingLua();
  const ring = lua.profiler.start({ intervalMs: 0.1, keepSeconds: 0.1 });
  lua.run(`for _ = 1, 5 do ${PLAY} end`);
  const snapshot = ring.snapshot();

  const { samplepoint } = folderWithTrace(t, snapshot);
  assert.match(samplepoint("pgo", "create", TRACE, "-o", "-").stderr, /lacks the debug info/);
  assertNearlyExact(profileFrom(t, snapshot, lua.profiler.start().stop()).profile);
});
