// The hooks of generated code, on a clock that moves by the same step at every look.
import assert from "node:assert/strict";
import { test } from "node:test";
import { createLuaWithClock, record } from "../../../support/recorded-lua.js";

async function profileCompiled(source, jitThreshold = 0) {
  let now = 0;
  const lua = await createLuaWithClock(() => (now += 0.05), { jitThreshold });
  return record(lua, () => lua.run(source, { name: "t.lua" }));
}

function shareOfLine(profile, line) {
  const rows = profile.lines.filter((row) => row.line === line);
  const scriptMs = profile.lines.reduce((sum, row) => sum + (row.line ? row.selfMs : 0), 0);
  return (100 * rows.reduce((sum, row) => sum + row.selfMs, 0)) / scriptMs;
}

test("samples in generated code fall on the lines that run", async () => {
  const step = "x = x + i ";
  const profile = await profileCompiled(`local x = 0
    for i = 1, 20000000 do
      ${step.repeat(10)}
      if x < 0 then
        ${step.repeat(40)}
      end
      ${step.repeat(30)}
    end`);

  const [light, never, heavy] = [3, 5, 7].map((line) => shareOfLine(profile, line));
  assert.equal(never, 0);
  assert.ok(light + heavy > 85, `${light} and ${heavy}`);
  assert.ok(Math.abs(light / (light + heavy) - 0.25) < 0.02, `${light} and ${heavy}`);
});

const LOOPS = {
  "a numeric for": "for _ = 1, n do end",
  "a float for": "for _ = 0.5, n do end",
  "a while": "while n > 0 do n = n - 1 end",
  "a repeat": "repeat n = n - 1 until n == 0",
  "a goto": "::again:: n = n - 1 if n > 0 then goto again end",
  "a tail call": "if n > 0 then return spin(n - 1) end",
  "a recursion": "if n > 1 then spin(n // 2) spin(n // 2) end",
};

for (const [form, body] of Object.entries(LOOPS)) {
  test(`${form} that gets hot is sampled in generated code`, async () => {
    const profile = await profileCompiled(`local function spin(n) ${body} end spin(20000000)`, 100);
    const { selfMs } = profile.functions.get("spin (t.lua:1)");
    const { compiledMs } = profile.tiers.get("spin (t.lua:1)");

    assert.ok(selfMs > 0.85 * profile.durationMs, `${selfMs} of ${profile.durationMs}`);
    assert.ok(compiledMs > 0.95 * selfMs);
  });
}

test("inlinees and intrinsics are frames at the leaf, with their own lines", async () => {
  const profile = await profileCompiled(
    `local function inner(x)
      ${"x = x + 3 ".repeat(30)}
      return math.sqrt(x)
    end
    local function middle(x) ${"x = x + 1 ".repeat(10)} return inner(x) + 1 end
    for i = 1, 30000000 do middle(i) end`,
    100,
  );
  const shareOf = (stack) => (100 * profile.stacks.get(stack)) / profile.durationMs;
  const inner = "<main> (t.lua:0);middle (t.lua:5);inner (t.lua:1)";
  assert.ok(shareOf(inner) > 50 && shareOfLine(profile, 2) > 45);
  assert.ok(shareOf("<main> (t.lua:0);middle (t.lua:5)") > 15);
  assert.ok(shareOf(`${inner};math.sqrt`) > 5);
});

test("a sample that is due in an inlinee survives its being collected", async () => {
  const profile = await profileCompiled(
    `local inlinee = "return function(x) " .. ("x = x ^ 1.0001 "):rep(35) .. "return x end"
    local host = [[local box, collecting = ...
      return function(x, next) x = box[1](x); box[1] = next; local _ = collecting[next]; return x end]]
    local junk = {}
    local collecting = setmetatable({}, { __index = function(_, key)
      if key then return end
      collectgarbage()
      for index = 1, 40 do junk[index] = ("\\xff"):rep(40 + 2 * index) end
    end })
    for round = 1, 400 do
      local box = { load(inlinee, "=inlinee")() }
      local f = load(host, "=host")(box, collecting)
      for _ = 1, 12 + round % 40 do f(1.5, box[1]) end
      f(1.5, false)
    end`,
    8,
  );
  const chunks = new Set(profile.frames.map(({ chunk }) => chunk));
  assert.deepEqual(chunks, new Set([null, "t.lua", "host", "inlinee"]));
});

test("an empty callee of a long loop body gets only the cost of its return", async () => {
  const profile = await profileCompiled(`local function empty() end
    local x = 0
    for i = 1, 3000000 do ${"x = x + i ".repeat(240)} empty() end`);

  const share = shareOfLine(profile, 1);
  assert.ok(share > 0 && share < 9, `${share}`); // a return costs as much as 16 additions
});
