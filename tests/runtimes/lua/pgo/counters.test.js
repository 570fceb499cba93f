import assert from "node:assert/strict";
import { test } from "node:test";
import { generateDriftingProgram } from "../jit/generator/drifting-program.js";
import { generateProgram } from "../jit/generator/program.js";
import { compiledNames, watchEngine } from "../jit/support/engine.js";
import {
  comparable,
  countsOf,
  createCountedLua,
  functionNamed,
  HARNESS,
} from "./support/counted-lua.js";

const SEED_COUNT = Number(process.env.JITERP_SEEDS ?? 20);
const FIRST_SEED = Number(process.env.JITERP_FIRST_SEED ?? 1);
const TIERS = [{ jit: false }, { jitThreshold: 0 }, { jitThreshold: 20 }];

const CLASSIFY = `
local function classify(n)
  if n % 4 == 0 then
    return 0.5
  end
  return 1
end
local function total(count)
  local sum = 0
  for n = 1, count do
    sum = sum + classify(n) + math.abs(classify(4 * n))
  end
  return sum
end
total(1000)`;

function countsByLine({ blocks }) {
  return blocks.filter(({ count }) => count > 0).map(({ line, count }) => [line, count]);
}

for (const tier of TIERS) {
  const name = JSON.stringify(tier);

  test(`blocks, edges, types and call targets are counted exactly with ${name}`, async () => {
    const profile = await countsOf(CLASSIFY, tier);
    const classify = functionNamed(profile, "classify");
    const total = functionNamed(profile, "total");

    assert.equal(classify.entries, 2000);
    assert.deepEqual(countsByLine(classify), [
      [3, 2000],
      [4, 1250],
      [6, 750],
    ]);
    assert.deepEqual(classify.edges, [
      { from: 0, to: 2, count: 750 },
      { from: 0, to: 1, count: 1250 },
    ]);
    assert.ok(total.edges.some(({ from, to, count }) => from === to && count === 999));
    assert.ok(total.operands.some(({ counts }) => counts.integer === 750 && counts.float === 250));
    assert.deepEqual(
      total.calls.map(({ targets }) => targets),
      ["classify (main.lua:2)", "classify (main.lua:2)", "math.abs"].map((target) => [
        { name: target, count: 1000 },
      ]),
    );
  });

  test(`a block that raises an error passes nothing on with ${name}`, async () => {
    const source = `
      local function check(n)
        if n % 10 == 0 then error("round") end
        return n
      end
      for n = 1, 100 do pcall(check, n) end`;
    const check = functionNamed(await countsOf(source, tier), "check");
    assert.deepEqual(
      check.edges.map(({ count }) => count),
      [90, 10, 0],
    );
  });
}

test("a function that is only ever inlined is counted", async (t) => {
  const { lua, counts } = await createCountedLua({ jitThreshold: 400 });
  const engine = watchEngine(t);
  lua.run(CLASSIFY.replace("1000", "100000"), { name: "main.lua" });

  assert.ok(compiledNames(engine).includes("total"));
  assert.equal(functionNamed(counts().pgoProfile, "classify").entries, 200000);
});

test("a call of more than four functions counts the rest together", async () => {
  const source = `
    local all = { math.abs, math.ceil, math.floor, math.sqrt, math.sin, math.cos }
    for round = 1, 10 do for _, f in ipairs(all) do f(round) end end`;
  const { calls } = functionNamed(await countsOf(source), "<main>");
  const { targets, others } = calls.find((call) => call.targets.length === 4);
  assert.deepEqual(targets.at(-1), { name: "math.sqrt", count: 10 });
  assert.equal(others, 20);
});

test("a chunk that is loaded again and collected adds to the same counters", async () => {
  const source = `for _ = 1, 50 do load("return 1", "=again")(); collectgarbage() end`;
  const again = (await countsOf(source)).functions.filter(({ chunk }) => chunk === "again");
  assert.deepEqual(
    again.map(({ entries }) => entries),
    [50],
  );
});

test("without memory for counters, the program runs and the lack is counted", async () => {
  const { lua, counts } = await createCountedLua({ jitThreshold: 20 }, 8000);
  assert.equal(lua.run(CLASSIFY.replace("total(1000)", "return total(1000)")), 1375);
  const { pgoProfile: profile, uncounted } = counts();
  assert.ok(uncounted > 0);
  assert.equal(profile.functions.length + uncounted, 3);
});

for (const generate of [generateProgram, generateDriftingProgram]) {
  test(`${generate.name}: generated code counts what the interpreter counts`, async () => {
    const runners = [];
    for (const tier of [...TIERS, { jitThreshold: 4 }]) {
      const runner = await createCountedLua(tier);
      runner.lua.run(HARNESS, { name: "harness.lua" });
      runners.push(runner);
    }
    for (let seed = FIRST_SEED; seed < FIRST_SEED + SEED_COUNT; seed++) {
      const transcripts = runners.map(({ lua }) => lua.call("run_program", generate(seed)));
      assert.equal(new Set(transcripts).size, 1, `seed ${seed}`);
    }
    const [interpreted, ...compiled] = runners.map(({ counts }) => comparable(counts().pgoProfile));
    assert.ok(interpreted.length > SEED_COUNT);
    for (const functions of compiled) {
      assert.equal(functions.length, interpreted.length);
      functions.forEach((each, index) => assert.deepEqual(each, interpreted[index]));
    }
  });
}
