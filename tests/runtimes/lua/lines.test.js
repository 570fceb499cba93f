import assert from "node:assert/strict";
import { test } from "node:test";
import { onWorkClock } from "../../../bench/accuracy/lua.js";
import { profileScript, record } from "../../support/recorded-lua.js";

function lineOf(profile, line) {
  return profile.lines.find((row) => row.line === line && !row.caller) ?? { selfMs: 0, totalMs: 0 };
}

async function selfShares(source, lines) {
  const { guest: lua } = await onWorkClock();
  const profile = record(lua, () => lua.run(source, { name: "t.lua" }), { intervalMs: 0.1 });
  return lines.map((line) => (100 * lineOf(profile, line).selfMs) / profile.durationMs);
}

test("each calling line has the total of what it called", async () => {
  const profile = await profileScript(`local function twice()
      mark() mark()
    end
    twice()
    mark()`);

  assert.ok(Math.abs(lineOf(profile, 2).totalMs - 20) <= 1.5);
  assert.ok(Math.abs(lineOf(profile, 4).totalMs - 20) <= 1.5);
  assert.ok(Math.abs(lineOf(profile, 5).totalMs - 10) <= 1.5);
});

test("a loop's time is spread over the lines of its body, as they run", async () => {
  const step = "x = x + i ";
  const [light, never, heavy] = await selfShares(
    `local x = 0
     for i = 1, 2000000 do
       ${step.repeat(10)}
       if x < 0 then
         ${step.repeat(40)}
       end
       ${step.repeat(30)}
     end`,
    [3, 5, 7],
  );

  assert.equal(never, 0);
  assert.ok(Math.abs(light - 24) < 3, `${light}`);
  assert.ok(Math.abs(heavy - 73) < 3, `${heavy}`);
});

for (const statement of [
  "local same = left == right",
  "local got = set[right]",
  "set[right] = i",
]) {
  test(`a slow instruction is blamed on its own line: ${statement}`, async () => {
    const [slow] = await selfShares(
      `local left, right = ("x"):rep(1e5), ("x"):rep(1e5) local set = { [left] = 0 }
       for i = 1, 5000 do
         local a = i + 1
         ${statement}
         local b = i + 2
       end`,
      [4],
    );
    assert.ok(slow > 95, `${slow}`);
  });
}

test("a chain of __index is blamed on the line that reads through it", async () => {
  const [chain] = await selfShares(
    `local object = { speed = 1 }
     for _ = 1, 6 do object = setmetatable({}, { __index = object }) end
     for i = 1, 300000 do
       local speed = object.speed
       local a = i + 1
       local b = i + 2
     end`,
    [4],
  );
  assert.ok(chain > 70, `${chain}`);
});

const CHECKED_WORK = {
  "a new table": "local made = {}",
  "a closure": "local made = function() end",
  "a concatenation": "local made = name .. name",
  "an iterator's call": "",
};

for (const [work, line] of Object.entries(CHECKED_WORK)) {
  test(`a long line keeps its time before ${work}`, async () => {
    const [long] = await selfShares(
      `local x, name = 0, "a"
       for _ in function(_, i) return i < 50000 and i + 1 or nil end, nil, 0 do
         ${"x = x + 1 ".repeat(60)}
         ${line}
       end`,
      [3],
    );
    assert.ok(long > 60, `${long}`);
  });
}
