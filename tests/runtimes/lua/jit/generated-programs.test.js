// JITERP_SEEDS says how many programs to try, and JITERP_FIRST_SEED where to begin. With
// JITERP_SIZE=small they are short, and each is compiled in one way, so that a million can be run.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { createLua } from "../../../../dist/lua/index.js";
import { generateDriftingProgram } from "./generator/drifting-program.js";
import { generateProgram } from "./generator/program.js";
import { watchEngine } from "./support/engine.js";

const SEED_COUNT = Number(process.env.JITERP_SEEDS ?? 100);
const FIRST_SEED = Number(process.env.JITERP_FIRST_SEED ?? 1);
const SIZE = process.env.JITERP_SIZE ?? "full";
const HARNESS = readFileSync(new URL("generator/harness.lua", import.meta.url));

// Small steps with no pause keep the collector in mid-cycle, when a missing barrier does harm.
const INCREMENTAL_STRESS = `collectgarbage("incremental", 100, 12, 7)`;
const GENERATIONAL_STRESS = `collectgarbage("generational", 1, 20)`;

// Above threshold 0, a function is observed in the interpreter, specialised, and entered in the
// middle of a loop.
const CONFIGURATIONS = [
  { name: "threshold 0", jitThreshold: 0 },
  { name: "threshold 2, generational", jitThreshold: 2, setup: GENERATIONAL_STRESS },
  { name: "threshold 7, recorded", jitThreshold: 7, perf: true },
  {
    name: "threshold 0, recorded, incremental",
    jitThreshold: 0,
    perf: true,
    setup: INCREMENTAL_STRESS,
  },
];

/** Observes for longer, and so inlines more. Only programs with long loops reach it. */
const PATIENT = { name: "threshold 40, incremental", jitThreshold: 40, setup: INCREMENTAL_STRESS };

async function createRunner({ setup = "", ...options }) {
  const lua = await createLua(options);
  lua.run(HARNESS, { name: "harness.lua" });
  lua.run(setup);
  if (options.perf) {
    lua.profiler.start({ intervalMs: 0.1, sink: () => {} });
  }
  return lua;
}

/** Shows only the first difference: a transcript has thousands of lines. */
function assertSameTranscript(actual, expected, context) {
  if (actual === expected) {
    return;
  }
  const [actualLines, expectedLines] = [actual, expected].map((text) => String(text).split("\n"));
  const line = [...expectedLines, null].findIndex((text, index) => text !== actualLines[index]);
  const excerpt = (lines) => lines.slice(Math.max(line - 8, 0), line + 4).join("\n");
  assert.fail(`${context}:\n${excerpt(actualLines)}\n\ninterpreted:\n${excerpt(expectedLines)}`);
}

async function compareWithInterpreter(t, generate, configurations) {
  const engine = watchEngine(t);
  const interpreter = await createRunner({ jit: false });
  const runners = [];
  for (const { name, ...options } of configurations) {
    runners.push({ name, lua: await createRunner(options) });
  }
  t.after(() => runners.forEach(({ lua }) => lua.close()));

  for (let seed = FIRST_SEED; seed < FIRST_SEED + SEED_COUNT; seed++) {
    const program = generate(seed, SIZE);
    engine.modules = [];
    const expected = interpreter.call("run_program", program);
    assert.deepEqual(engine.modules, []);

    for (const { name, lua } of SIZE === "small" ? [runners[seed % runners.length]] : runners) {
      const context = `seed ${seed}, ${name}`;
      engine.modules = [];
      let actual;
      assert.doesNotThrow(() => (actual = lua.call("run_program", program)), context);
      assertSameTranscript(actual, expected, context);
      assert.deepEqual(engine.refusals, [], context);
      assert.match(engine.modules.join(), /\(program:/, `${context}: nothing was compiled`);
    }
  }
}

/** Those that a small program runs for long enough to reach. */
function reached(configurations, highestIfSmall) {
  return configurations.filter(
    ({ jitThreshold }) => SIZE !== "small" || jitThreshold <= highestIfSmall,
  );
}

test("generated programs do the same when compiled as when interpreted", (t) =>
  compareWithInterpreter(t, generateProgram, reached(CONFIGURATIONS, 2)));

test("so do programs whose types, functions and metatables change while they run", (t) =>
  compareWithInterpreter(
    t,
    generateDriftingProgram,
    reached([...CONFIGURATIONS.slice(1, 3), PATIENT], 7),
  ));
