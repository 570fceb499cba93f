import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { once } from "node:events";
import { describe, test } from "node:test";
import { setImmediate, setTimeout } from "node:timers/promises";
import { createLua } from "../../dist/lua/index.js";
import { createQuickJS } from "../../dist/quickjs/index.js";
import { Bells } from "../../dist/record/module/bell.js";
import { wholeProfileOf } from "./support/game.js";

const bells = await Bells.find();

const LUA = "function spin(turns) for _ = 1, turns do end end";
const RUNTIMES = [
  ["Lua's interpreter", () => createLua({ perf: true, jit: false }), LUA],
  ["compiled Lua", () => createLua({ perf: true, jitThreshold: 0 }), LUA],
  ["QuickJS", () => createQuickJS({ perf: true }), "function spin(turns) { while (turns--); }"],
];

const ROUNDS = {
  "just before paths meet": "if i % 64 > 0 then y = hit(i) end",
  "just before a loop": "y = hit(i) while y > 2 do y = y - 1 end",
  "before more intrinsics than the fuel can count": `y = hit(i) ${"y = abs(y) ".repeat(1100)}`,
};

/** Generated code calls an import for each, which takes `count` arguments. */
const SEARCH = { spared: "(i + 1) * (i + 2) * (i + 3)", isStruck: () => true };
const SET_APART = {
  "one of three powers": {
    struck: "i ^ 1.5",
    spared: "i ^ 2.5",
    count: 2,
    isStruck: (_, exponent) => exponent === 1.5,
  },
  "a table's length": { ...SEARCH, struck: "#list", count: 2 },
  "a search for a key": { ...SEARCH, struck: "set[0.5]", count: 3 },
  "the ordering of texts": { ...SEARCH, struck: "names[1] < names[2]", count: 3 },
};

async function spinUntil(state, isDone) {
  while (!isDone()) {
    state.call("spin", 3e7);
    await setImmediate();
  }
}

/** Its first session asks for a bell, and is refused. Setting `ceiling` to 0 strikes in its place. */
async function createStruckByHand(t, create, source) {
  const start = t.mock.method(bells, "start", () => false);
  const state = await create();
  t.after(() => state.close());
  state.run(source);
  const session = state.profiler.start();
  await spinUntil(state, () => start.mock.callCount() > 0);
  session.stop();
  const [{ memory, ceilingAddress }] = start.mock.calls[0].arguments;
  return { state, ceiling: new Uint32Array(memory, ceilingAddress, 1) };
}

/** Of generated code's imports, only math.sin and its like take one argument. */
function watchImports(t, onCall, argumentCount = 1) {
  const { Instance } = WebAssembly;
  const watched = (imported) =>
    imported.length === argumentCount
      ? (...numbers) => (onCall(...numbers), imported(...numbers))
      : imported;
  t.mock.method(WebAssembly, "Instance", function (module, { lua }) {
    const entries = Object.entries(lua).map(([name, imported]) => [name, watched(imported)]);
    return new Instance(module, { lua: Object.fromEntries(entries) });
  });
}

/** Records the source's `play`, with a strike in each of its calls to math.sin. */
async function playStruckInMath(t, source, rounds) {
  const create = () => createLua({ perf: true, jitThreshold: 100 });
  const { state: lua, ceiling } = await createStruckByHand(t, create, LUA);
  watchImports(t, () => (ceiling[0] = 0));
  lua.run(source, { name: "t.lua" });

  const session = lua.profiler.start();
  lua.call("play", rounds);
  return wholeProfileOf(session.stop()).functions;
}

describe("the bell", () => {
  for (const [name, create, source] of RUNTIMES) {
    test(`${name} answers a strike at its next hook`, async (t) => {
      const { state, ceiling } = await createStruckByHand(t, create, source);
      for (let strike = 0; strike < 10; strike++) {
        ceiling[0] = 0;
        state.call("spin", 3);
        assert.notEqual(ceiling[0], 0);
      }
    });
  }

  for (const [index, name] of ["first", "second", "third"].entries()) {
    test(`a strike in the ${name} of three inlinees goes to it, whatever each costs`, async (t) => {
      const create = () => createLua({ perf: true });
      const { state: lua, ceiling } = await createStruckByHand(t, create, LUA);
      watchImports(t, (number) => {
        if (number === index) {
          ceiling[0] = 0;
        }
      });
      const work = "x = x * 0.5 + 1 ".repeat(10);
      lua.run(
        `local function first(x) ${work} return x + math.sin(0) end
        local function second(x) if x < 0 then x = -x end return x + math.sin(1) end
        local function third(x) x = x + math.sin(2) ${work} return x end
        function play(rounds)
          local x = 1.0
          for _ = 1, rounds do x = third(second(first(x))) end
        end
        play(1e5)`,
        { name: "t.lua" },
      );

      const session = lua.profiler.start();
      lua.call("play", 2e6);
      const { functions } = wholeProfileOf(session.stop());
      const playMs = functions.get("play (t.lua:4)").totalMs;
      assert.ok(functions.get(`${name} (t.lua:${index + 1})`).totalMs > 0.9 * playMs);
      assert.ok(functions.get("math.sin").totalMs > 0.9 * playMs);
    });
  }

  for (const [shape, round] of Object.entries(ROUNDS)) {
    test(`a strike in an intrinsic goes to it ${shape}`, async (t) => {
      const functions = await playStruckInMath(
        t,
        `local abs = math.abs
        local function hit(x) x = math.sin(x) if x > 0 then return x end return -x end
        function play(rounds) local y = 0.5 for i = 1, rounds do ${round} end end
        play(1e4)`,
        2e5,
      );
      assert.ok(functions.get("math.sin").totalMs > 0.8 * functions.get("play (t.lua:3)").totalMs);
    });
  }

  test("a strike in an intrinsic goes to it though `next` then gives up on a table", async (t) => {
    const functions = await playStruckInMath(
      t,
      `local sparse = {}
      local function hit(x) return math.sin(x) + 1 end
      function play(rounds) for i = 1, rounds do for _ in pairs(sparse) do hit(i) end end end
      for key = 1, 500 do sparse[key] = true end
      for key = 1, 500 do sparse[key] = key % 50 == 0 or nil end
      play(1e4)`,
      1e5,
    );
    assert.ok(functions.get("math.sin").totalMs > 0.7 * functions.get("hit (t.lua:2)").totalMs);
  });

  for (const [work, { struck, spared, count, isStruck }] of Object.entries(SET_APART)) {
    test(`a strike in ${work} goes to its line`, async (t) => {
      const create = () => createLua({ perf: true });
      const { state: lua, ceiling } = await createStruckByHand(t, create, LUA);
      watchImports(t, (...values) => isStruck(...values) && (ceiling[0] = 0), count);
      lua.run(
        `function play(rounds) local list, set, names = {}, { [0.5] = 1 }, { "a", "b" }
          for i = 1, rounds do local early = ${spared}
            local struck = ${struck}
            local late = ${spared}
          end
        end
        play(1e5)`,
        { name: "t.lua" },
      );

      const session = lua.profiler.start();
      lua.call("play", 1e6);
      const { functions, lines } = wholeProfileOf(session.stop());
      const struckMs = lines.find(({ line }) => line === 3).selfMs;
      assert.ok(struckMs > 0.9 * functions.get("play (t.lua:1)").totalMs);
    });
  }

  test("each sleep of this thread is counted", () => {
    const neverSignalled = new Int32Array(new SharedArrayBuffer(4));
    const before = bells.countSleeps();
    for (let sleep = 0; sleep < 20; sleep++) {
      Atomics.wait(neverSignalled, 0, 0, 5);
    }
    assert.ok(bells.countSleeps() >= before + 10);
  });

  test("a busy session gets a thread, which ends with it", async (t) => {
    const workers = [];
    const keep = (worker) => workers.push(worker);
    process.on("worker", keep);
    t.after(() => process.off("worker", keep));

    const lua = await createLua({ perf: true });
    lua.run(LUA, { name: "game.lua" });
    const session = lua.profiler.start();
    await spinUntil(lua, () => workers.length > 0);
    const [worker] = workers;
    worker.ref();
    const exit = once(worker, "exit");
    lua.call("spin", 3e8);
    assert.ok(wholeProfileOf(session.stop()).functions.has("spin (game.lua:1)"));
    assert.deepEqual(await exit, [0]);
  });

  test("a thread strikes, and ends by itself if nothing answers", async () => {
    const memory = new SharedArrayBuffer(64);
    const ceiling = new Int32Array(memory, 0, 1).fill(1);
    const board = new Float64Array(memory, 8, 5);
    board.set([7, 1]);
    const originMs = Number(process.hrtime.bigint()) / 1e6 - performance.now();
    const beganMs = performance.now();
    assert.ok(bells.start({ memory, boardAddress: 8, ceilingAddress: 0, originMs }));
    while (board.at(-1) === 0) {
      await setTimeout(50);
    }
    const [, , struckMs] = board;
    assert.equal(ceiling[0], 0);
    assert.ok(beganMs < struckMs && struckMs < performance.now() + 100);
  });

  test("a session that may not start a thread goes on without", () => {
    const script = `
      import { createLua } from ${JSON.stringify(import.meta.resolve("../../dist/lua/index.js"))};
      const lua = await createLua({ perf: true });
      const session = lua.profiler.start();
      lua.run("local start = os.clock() while os.clock() < start + 0.6 do for _ = 1, 1e4 do end end");
      console.log(session.stop().length > 0);`;
    const permission = process.allowedNodeEnvironmentFlags.has("--permission")
      ? "--permission"
      : "--experimental-permission";
    const flags = [permission, "--allow-fs-read=*", "--input-type=module"];
    const { stdout } = spawnSync(process.execPath, [...flags, "-e", script], { encoding: "utf8" });
    assert.equal(stdout, "true\n");
  });

  test("the collector feels the weight of a shared memory", async () => {
    const lua = await createLua({ perf: true });
    const before = process.memoryUsage().arrayBuffers;
    lua.run("kept = ('x'):rep(1000):rep(3e5)");
    assert.ok(process.memoryUsage().arrayBuffers > Math.max(before, 3e8));
    lua.close();
  });
});
