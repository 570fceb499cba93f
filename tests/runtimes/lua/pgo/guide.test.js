import assert from "node:assert/strict";
import { test } from "node:test";
import fc from "fast-check";
import { createLua } from "../../../../dist/lua/index.js";
import { serializePgoProfile } from "../../../../dist/runtimes/lua/pgo/format.js";
import { HINT_WORDS, HINTS_VERSION } from "../../../../dist/runtimes/lua/pgo/hints.js";
import { readEvents } from "../../../../dist/trace/index.js";
import { generateDriftingProgram } from "../jit/generator/drifting-program.js";
import { generateProgram } from "../jit/generator/program.js";
import { watchEngine } from "../jit/support/engine.js";
import { countsOf, createCountedLua, createHarness, HARNESS } from "./support/counted-lua.js";

const SEED_COUNT = Number(process.env.JITERP_SEEDS ?? 20);
const FIRST_SEED = Number(process.env.JITERP_FIRST_SEED ?? 1);

const LIBRARY = `
local function half(n) return n / 2 end
local function third(n) return n / 3 end
function sum_to(count, late)
  local sum, part = 0.0, half
  for n = 1, count do
    if n == 1 then
      sum = sum + #tostring(count) + #tostring(late)
    end
    sum = sum + part(n > late and n + 0.5 or n)
  end
  return sum
end
function alternate(count, late)
  local sum = 0.0
  for n = 1, count do
    sum = sum + (n > late and third or half)(n)
  end
  return sum
end
function seldom() return 1 end
`;
const TRAINING = `${LIBRARY} sum_to(200000, 100000); alternate(200000, 100000); seldom()`;
const trained = await countsOf(TRAINING);

/** Returns the jiterpreter's events, by name. */
async function runGuided(profile, source) {
  const lua = await createLua({ perf: true, pgo: profile && serializePgoProfile(profile) });
  const session = lua.profiler.start();
  lua.run(source, { name: "main.lua" });
  const events = readEvents(session.stop());
  const fieldsOf = (name) => events.filter((each) => each.name === name).map((each) => each.fields);
  return {
    compiled: fieldsOf("FunctionCompiled"),
    inlined: fieldsOf("FunctionInlined").map(({ Name }) => Name),
    failed: fieldsOf("GuardFailed"),
    status: lua.pgoStatus(),
  };
}

function versionsOf({ compiled }, name) {
  return compiled.filter(({ Name }) => Name === name);
}

function stateOf({ status }, name) {
  return status.find((each) => each.name.startsWith(`${name} (`))?.state;
}

test("a hot function is compiled long before the threshold, with its callee inlined", async () => {
  const source = `${LIBRARY} sum_to(500, 1000); for _ = 1, 500 do seldom() end`;
  assert.deepEqual((await runGuided(undefined, source)).compiled, []);

  const guided = await runGuided(trained, source);
  assert.equal(versionsOf(guided, "sum_to")[0].Trigger, "profile");
  assert.deepEqual(guided.inlined, ["half"]);
  assert.deepEqual(versionsOf(guided, "seldom"), []);
});

test("a function is no hotter for being trained many times", async () => {
  const functions = trained.functions.map((each) => ({ ...each, runs: 1000 }));
  const guided = await runGuided({ ...trained, functions }, `${LIBRARY} sum_to(500, 1000)`);
  assert.equal(stateOf(guided, "sum_to"), "used");
  assert.deepEqual(guided.compiled, []);
});

test("types and callees that come late need no second version", async () => {
  const source = `${LIBRARY} sum_to(90000, 50000); alternate(90000, 50000)`;
  const [unguided, guided] = [await runGuided(undefined, source), await runGuided(trained, source)];
  for (const name of ["sum_to", "alternate"]) {
    assert.ok(versionsOf(unguided, name).length > 1, name);
    assert.equal(versionsOf(guided, name).length, 1, name);
  }
});

test("a cold block is left out of the code, though it was seen to run", async () => {
  const { failed } = await runGuided(trained, `${LIBRARY} sum_to(500, 1000); sum_to(500, 1000)`);
  assert.ok(failed.some(({ Guard, Line }) => Guard === "new path" && Line <= 8));
});

test("an edit makes only that function's data stale, and fresh data takes over", async () => {
  const edited = `\n\nlocal added = 1\n${LIBRARY.replace("(n > late and third", "(n >= late and third")}`;
  const guided = await runGuided(trained, `${edited} sum_to(500, 1000); alternate(50000, 1)`);

  assert.equal(stateOf(guided, "sum_to"), "used");
  assert.equal(versionsOf(guided, "sum_to")[0].Trigger, "profile");
  assert.equal(stateOf(guided, "alternate"), "stale");
  assert.match(versionsOf(guided, "alternate")[0].Trigger, /^(loop|batch)$/);
});

test("data that does not fit its own schema is called mismatched", async () => {
  const functions = trained.functions.map((each) => ({
    ...each,
    instructions: each.instructions + 1,
  }));
  const guided = await runGuided({ ...trained, functions }, `${LIBRARY} sum_to(500, 1000)`);
  assert.equal(stateOf(guided, "sum_to"), "mismatched");
  assert.deepEqual(guided.compiled, []);
});

test("the plain build takes a profile as bytes, and a bad one is an error", async (t) => {
  const lua = await createLua({ pgo: new TextEncoder().encode(serializePgoProfile(trained)) });
  const engine = watchEngine(t);
  lua.run(`${LIBRARY} sum_to(500, 1000)`);
  assert.equal(engine.modules.length, 1);

  await assert.rejects(createLua({ pgo: "{" }), /JSON/);
  await assert.rejects(createLua({ pgo: 1 }), /pgo must be a profile's text or bytes, not number/);
  await assert.rejects(createLua({ branchRecords: true }), /perf: true/);
});

/** Makes every function hot or cold at random, and flips bits of its hints. */
function corrupt(profile, seed) {
  const numbers = fc.sample(fc.noBias(fc.integer({ min: 0, max: 2 ** 32 - 1 })), {
    seed,
    numRuns: 997,
  });
  let drawn = 0;
  const random = () => numbers[drawn++ % numbers.length];
  const noise = [random, () => random() & random() & random(), () => 1 << (random() % 32)][
    seed % 3
  ];
  const functions = profile.functions.map((each) => ({
    ...each,
    blocks: each.blocks.map((block) => ({ ...block, count: [0, 100, 1e9, 1e9][random() % 4] })),
    hints: {
      version: HINTS_VERSION,
      words: Array.from(
        { length: each.instructions * HINT_WORDS },
        (_, index) => ((each.hints?.words[index] ?? 0) ^ noise()) >>> 0,
      ),
    },
  }));
  return { ...profile, functions };
}

for (const generate of [generateProgram, generateDriftingProgram]) {
  test(`${generate.name}: neither a true nor a false profile changes a result`, async (t) => {
    const engine = watchEngine(t);
    for (let seed = FIRST_SEED; seed < FIRST_SEED + SEED_COUNT; seed++) {
      const { lua: trainee, counts } = await createCountedLua({ jitThreshold: 8 });
      trainee.run(HARNESS, { name: "harness.lua" });
      const expected = trainee.call("run_program", generate(seed));

      for (const profile of [counts().pgoProfile, corrupt(counts().pgoProfile, seed)]) {
        const lua = await createHarness({
          jitThreshold: 2 + (seed % 5),
          pgo: serializePgoProfile(profile),
        });
        assert.ok(lua.call("run_program", generate(seed)) === expected, `seed ${seed}`);
        assert.ok(lua.pgoStatus().some(({ state }) => state === "used"));
        assert.deepEqual(engine.refusals, [], `seed ${seed}`);
      }
    }
  });
}
