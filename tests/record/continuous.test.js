import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { describe, test } from "node:test";
import { setFlagsFromString } from "node:v8";
import { runInNewContext } from "node:vm";
import { createLua } from "../../dist/lua/index.js";
import { createQuickJS } from "../../dist/quickjs/index.js";
import * as wasmoon from "../../dist/runtimes/lua/wasmoon/index.js";
import * as variant from "../../dist/runtimes/quickjs/variant/index.js";
import { readTrace } from "../../dist/trace/query/index.js";
import { loadOnOwnClock } from "../runtimes/python/support/instances.js";
import { define, load } from "../runtimes/quickjs/variant/support/contexts.js";
import { profileOf } from "../support/profile.js";
import { assertTime, createGame, DRAW, UPDATE, wholeProfileOf } from "./support/game.js";

const sumOf = (items, amountOf) => items.reduce((sum, item) => sum + amountOf(item), 0);
const msOf = (profile, name) => profile.functions.get(name)?.totalMs ?? 0;

function assertNear(actual, expected, tolerance) {
  assert.ok(Math.abs(actual - expected) <= tolerance, `${actual} is not near ${expected}`);
}

/** A session of one-second traces, which it keeps. */
function startSeries(profiler, options) {
  const traces = [];
  const onTrace = (bytes) => traces.push(bytes);
  const session = profiler.start({ everySeconds: 1, onTrace, ...options });
  return { session, traces, profiles: () => traces.map((trace) => wholeProfileOf(trace)) };
}

async function onClock(clock, create) {
  performance.now = () => clock.nowMs;
  return create().finally(() => delete performance.now);
}

const LUA_WORK = "function work(ms) for _ = 1, ms do spendMs() end end";
const JS_WORK = "function work(ms) { while (ms--) spendMs(); }";

/** Each gives a profiler, and a way to spend milliseconds in one call of the script's `work`. */
const RUNTIMES = {
  async Lua(_clock, t) {
    const game = await createGame(t);
    game.lua.run(LUA_WORK);
    return { profiler: game.lua.profiler, work: (ms) => game.lua.call("work", ms) };
  },
  async QuickJS(clock) {
    const js = await onClock(clock, () => createQuickJS({ perf: true }));
    js.setGlobal("spendMs", () => void clock.nowMs++);
    js.run(JS_WORK);
    return { profiler: js.profiler, work: (ms) => js.call("work", ms) };
  },
  async wasmoon(clock) {
    const engine = await onClock(clock, () =>
      new wasmoon.LuaFactory(undefined, undefined, { perf: true }).createEngine(),
    );
    engine.global.set("spendMs", () => void clock.nowMs++);
    engine.doStringSync(LUA_WORK);
    return { profiler: wasmoon.profilerOf(engine), work: (ms) => engine.global.call("work", ms) };
  },
  async "quickjs-emscripten"(clock) {
    const vm = (await onClock(clock, () => load(variant.perfVariant))).newContext();
    define(vm, "spendMs", () => void clock.nowMs++);
    vm.unwrapResult(vm.evalCode(JS_WORK));
    const work = (ms) => vm.unwrapResult(vm.evalCode(`work(${ms})`));
    return { profiler: variant.profilerOf(vm), work };
  },
  async Pyodide() {
    const { profiler, define, call } = await loadOnOwnClock("pyodide");
    define("def work(ms):\n  for _ in range(ms * 200): clock.ms += 0.005");
    return { profiler, work: (ms) => call("work", ms) };
  },
};

describe("one long call is handed over as it runs, in whole traces that add up", () => {
  for (const [name, create] of Object.entries(RUNTIMES)) {
    test(name, async (t) => {
      const { profiler, work } = await create({ nowMs: 1000 }, t);
      profiler.setLabel("release", "1.2");
      const { session, traces, profiles } = startSeries(profiler);
      work(3500);
      assert.equal(traces.length, 3);
      assert.equal(session.stop(), undefined);

      const all = profiles();
      assert.equal(all.length, 4);
      assertNear(
        sumOf(all, ({ durationMs }) => durationMs),
        3500,
        5,
      );
      all.forEach((profile, index) => {
        const { name, sourceHash } = profile.frames.find((frame) => frame.functionName === "work");
        assertTime(profile, name, profile.durationMs, 20);
        assert.equal(sourceHash, all[0].frames.find((frame) => frame.name === name).sourceHash);
        assert.equal(profile.lostEvents, 0);
        assert.deepEqual(profile.labels[0].values, [
          { value: "1.2", ms: profile.labels[0].values[0].ms },
        ]);
        assertNear(profile.labels[0].values[0].ms, profile.durationMs, 0.01);
        const previous = all[index - 1];
        if (previous) {
          assertNear(profile.originMs, previous.originMs + previous.spanMs, 1e-6);
          assertNear(previous.durationMs, 1000, 60);
        }
      });
    });
  }
});

test("the traces hold what one session beside them holds, marks included", async (t) => {
  const { lua } = await createGame(t);
  const whole = lua.profiler.start();
  const { session, profiles } = startSeries(lua.profiler, { everySeconds: 0.1 });
  for (let frame = 0; frame < 100; frame++) {
    lua.call("update", 23);
    lua.profiler.mark("drawing");
    lua.call("draw", 7);
    await Promise.resolve();
  }
  session.stop();
  const [all, expected] = [profiles(), wholeProfileOf(whole.stop())];

  assert.ok(all.length > 20);
  assertNear(
    sumOf(all, ({ durationMs }) => durationMs),
    expected.durationMs,
    1,
  );
  assertNear(
    sumOf(all, (profile) => msOf(profile, DRAW)),
    700,
    30,
  );
  assert.equal(
    sumOf(all, ({ marks }) => marks[0]?.count ?? 0),
    100,
  );
});

test("onTrace waits for a short call to end, and may then call the script", async (t) => {
  const { lua, warnings } = await createGame(t);
  const answers = [];
  const session = lua.profiler.start({
    everySeconds: 1,
    onTrace: () => answers.push(lua.run("return 42")),
  });
  t.after(() => session.stop());
  lua.call("update", 1020);
  assert.deepEqual(answers, []);
  await Promise.resolve();
  assert.deepEqual(answers, [42]);
  assert.deepEqual(warnings(), []);
});

test("inside a long call, onTrace is kept from the script, and may stop the session", async (t) => {
  const { lua } = await createGame(t);
  const errors = [];
  const traces = [];
  const session = lua.profiler.start({
    everySeconds: 1,
    onTrace(bytes) {
      session.stop();
      traces.push(wholeProfileOf(bytes));
      assert.throws(
        () => lua.run("return 1"),
        (error) => errors.push(error.message) > 0,
      );
    },
  });
  lua.call("update", 5000);
  assert.equal(traces.length, 2);
  assertTime(traces[0], UPDATE, 1050, 5);
  assert.match(errors[0], /Lua cannot be used from inside/);
  assert.equal(lua.run("return 1"), 1);
});

test("an idle program hands over by a timer, until the stop", async (t) => {
  const { lua, clock } = await createGame(t);
  t.mock.timers.enable({ apis: ["setTimeout"] });
  const { session, traces, profiles } = startSeries(lua.profiler);
  for (let second = 1; second <= 3; second++) {
    clock.nowMs += 1000;
    t.mock.timers.tick(1000);
    await Promise.resolve();
    assert.equal(traces.length, second);
  }
  profiles().forEach((profile) => assertTime(profile, "[idle]", 1000));
  session.stop();
  session.stop();
  session.flush();
  t.mock.timers.tick(5000);
  assert.equal(traces.length, 4);
});

test("each trace has its own allocations, and all that is live", async (t) => {
  const { lua } = await createGame(t);
  lua.run(
    `kept = {}
    function leak() for _ = 1, 5e4 do kept[#kept + 1] = {} end end
    function churn() for _ = 1, 5e4 do local _ = {} end end`,
    { name: "heap.lua" },
  );
  const { session, traces } = startSeries(lua.profiler, { allocationIntervalBytes: 4096 });
  for (const name of ["leak", "churn"]) {
    lua.call(name);
    lua.call("update", 10);
    session.flush();
  }
  session.stop();

  const [first, second] = traces.map((trace) => readTrace(trace));
  const leakedBytes = first.live().function("leak").totalBytes;
  assert.ok(leakedBytes > 5e5);
  // The newest sample stands for no more than has been allocated since.
  const growth = second.live().function("leak").totalBytes - leakedBytes;
  assert.ok(growth >= 0 && growth < 4096, `${growth} bytes more`);
  assert.equal(second.live().isExact, true);
  const namesIn = ({ functions }) => functions.map(({ name }) => name).join();
  assert.doesNotMatch(namesIn(second.live()), /churn/);
  assert.doesNotMatch(namesIn(second.allocations()), /leak/);
  assert.ok(second.allocations().function("churn").totalBytes > 5e5);
});

test("a trace describes compiled code only if that is asked for, and has no rundown", async () => {
  const eventsWith = async (luaOptions, options) => {
    const lua = await createLua({ perf: true, jitThreshold: 0, ...luaOptions });
    lua.run("function hot() for _ = 1, 100 do end end hot()");
    const { session, traces } = startSeries(lua.profiler, options);
    lua.run("function later() for _ = 1, 100 do end end later()");
    session.flush();
    session.stop();
    return traces.map((trace) => {
      const events = [];
      profileOf(trace, { onEvent: ({ type }) => events.push(`${type.provider} ${type.name}`) });
      return events.join();
    });
  };
  assert.doesNotMatch((await eventsWith({}, {})).join(), /Jiterpreter|Rundown/);
  assert.match((await eventsWith({}, { debugInfo: true }))[1], /FunctionCompiled.*CodeSites/);
  assert.match((await eventsWith({ branchRecords: true }, {}))[1], /FlowGraph/);
});

test("a counter of every frame takes little room, and keeps its summary", async (t) => {
  const { lua } = await createGame(t);
  const whole = lua.profiler.start();
  const { session, traces } = startSeries(lua.profiler, { everySeconds: 2.5, intervalMs: 10 });
  for (let frame = 0; frame < 600; frame++) {
    lua.profiler.setCounter("fps", 60 + Math.sin(frame));
    if (frame % 100 === 0) {
      lua.profiler.setCounter("level", frame);
    }
    lua.call("update", 16);
    await Promise.resolve();
  }
  session.stop();

  const expected = readTrace(whole.stop()).counters;
  for (const { mean, ...rest } of readTrace(traces).counters) {
    const { mean: trueMean, ...trueRest } = expected.find(({ name }) => name === rest.name);
    assert.deepEqual(rest, trueRest);
    assertNear(mean, trueMean, 1e-9);
  }
  const histories = traces.flatMap((trace) => profileOf(trace, { history: true }).history.counters);
  const valuesOf = (counter) =>
    histories.filter(({ name }) => name === counter).flatMap(({ values }) => values);
  assertNear(valuesOf("fps").length, 15, 6);
  assert.deepEqual(valuesOf("level"), [0, 100, 200, 300, 400, 500]);
});

test("waits in a row are one sample, unless a label or a mark parts them", async (t) => {
  const { lua, clock } = await createGame(t);
  const { session, traces } = startSeries(lua.profiler, { everySeconds: 60 });
  const wait = (frames) => {
    for (let frame = 0; frame < frames; frame++) {
      clock.nowMs += 10;
      lua.call("update", 0);
    }
  };
  wait(100);
  lua.profiler.setLabel("screen", "menu");
  wait(50);
  lua.profiler.mark("paused");
  wait(20);
  session.stop();
  assert.ok(wholeProfileOf(traces[0]).samples < 10);
  assertNear(readTrace(traces[0], { labels: { screen: "menu" } }).durationMs, 700, 3);
  assertNear(readTrace(traces[0], { from: "paused" }).durationMs, 200, 3);
});

test("an onTrace that flushes, or that runs the script for long, is not called for ever", async (t) => {
  const { lua } = await createGame(t);
  let calls = 0;
  const session = lua.profiler.start({
    everySeconds: 1,
    onTrace() {
      if (++calls < 10) {
        session.flush();
        lua.call("update", 2000);
      }
    },
  });
  session.flush();
  await new Promise(setImmediate);
  assert.equal(calls, 1);
  session.stop();
});

test("a trace that reaches bufferMB is handed over early", async (t) => {
  const { lua } = await createGame(t);
  const options = { everySeconds: 3600, bufferMB: 0.02 };
  const { session, traces, profiles } = startSeries(lua.profiler, options);
  lua.call("update", 20_000);
  session.stop();
  assert.ok(traces.length > 5 && traces.every(({ length }) => length < 30_000));
  assertNear(
    sumOf(profiles(), (profile) => msOf(profile, UPDATE)),
    20_000,
    3,
  );
});

test("no trace is held on to, even while a call lets no microtask run", async (t) => {
  setFlagsFromString("--expose-gc");
  const collect = runInNewContext("gc");
  const heldBytes = () => (collect(), collect(), process.memoryUsage().arrayBuffers);
  const { lua } = await createGame(t);
  let handedBytes = 0;
  const onTrace = async ({ length }) => void (handedBytes += length);
  const session = lua.profiler.start({ everySeconds: 0.01, onTrace });
  const before = heldBytes();
  lua.call("update", 10_000);
  assert.ok(handedBytes > 2e6 && heldBytes() - before < handedBytes / 10);
  session.stop();
});

test("a trace that follows the machine's sleep has its true start", async (t) => {
  const { lua, clock } = await createGame(t);
  const [firstDate, firstMs] = [Date.UTC(2026, 0, 1), clock.nowMs];
  let sleptMs = 0;
  t.mock.method(Date, "now", () => firstDate + clock.nowMs - firstMs + sleptMs);
  const { session, profiles } = startSeries(lua.profiler);
  for (const sleepMs of [0, 8 * 3600e3, 0]) {
    lua.call("update", 500);
    sleptMs += sleepMs;
    session.flush();
  }
  session.stop();
  const [first, second, third] = profiles();
  assertNear(first.startedAt, firstDate, 3);
  assertNear(second.startedAt, firstDate + 500, 3);
  assertNear(third.startedAt, firstDate + 1000 + sleptMs, 3);
  assert.equal(third.recording, first.recording);
});

test("a failing onTrace is one warning, and the program and the recording go on", async (t) => {
  const { lua, warnings } = await createGame(t);
  const failures = [() => assert.fail("thrown"), () => Promise.reject(new Error("rejected"))];
  for (const fail of failures) {
    const onTrace = t.mock.fn(fail);
    const session = lua.profiler.start({ everySeconds: 1, onTrace });
    assert.equal(lua.run("update(3500); return 'done'"), "done");
    session.stop();
    assert.equal(onTrace.mock.callCount(), 4);
  }
  await new Promise(setImmediate);
  assert.deepEqual(
    warnings().map((text) => /onTrace failed.*(thrown|rejected)/.exec(text)[1]),
    ["thrown", "rejected"],
  );
});

test("a script that exits, and a state that closes, hand over the rest", async (t) => {
  const endings = [(lua) => assert.throws(() => lua.run("os.exit()")), (lua) => lua.close()];
  for (const end of endings) {
    const { lua } = await createGame(t);
    const { profiles } = startSeries(lua.profiler);
    lua.call("draw", 200);
    end(lua);
    assert.equal(profiles().length, 1);
    assertTime(profiles()[0], DRAW, 200);
  }
});

test("Node ends as it would have, after one last trace, in a Worker too", () => {
  const program = `
    const { createLua } = await import("${new URL("../../dist/lua/index.js", import.meta.url)}");
    const { writeSync } = await import("node:fs");
    const lua = await createLua({ perf: true });
    async function onTrace() {
      await new Promise((resolve) => setTimeout(resolve, 20));
      writeSync(1, "sent ");
    }
    lua.profiler.start({ everySeconds: 3600, onTrace });
    lua.run("local stop = os.clock() + 0.02; repeat until os.clock() > stop");`;
  const url = `data:text/javascript,${encodeURIComponent(program)}`;
  const main = `new worker_threads.Worker(new URL(${JSON.stringify(url)})); import(${JSON.stringify(url)})`;
  const options = { encoding: "utf8", timeout: 60_000 };
  const { status, stdout, stderr } = spawnSync(process.execPath, ["-e", main], options);
  assert.deepEqual({ status, stdout, stderr }, { status: 0, stdout: "sent sent ", stderr: "" });
});

test("bad options of a series name their cause", async (t) => {
  const { lua } = await createGame(t);
  const good = { everySeconds: 1, onTrace() {} };
  for (const [options, message] of [
    [{ everySeconds: 1 }, /onTrace must be a function, not undefined/],
    [{ onTrace() {} }, /onTrace needs everySeconds/],
    [{ ...good, everySeconds: 0 }, /everySeconds must be from 0.01/],
    [{ ...good, everySeconds: "15" }, /everySeconds must be a number/],
    [{ ...good, bufferMB: 0 }, /bufferMB must be from 0.01/],
    [{ ...good, debugInfo: 1 }, /debugInfo must be a boolean/],
    [{ debugInfo: false }, /debugInfo goes with everySeconds/],
    [{ ...good, keepSeconds: 1 }, /either everySeconds or keepSeconds/],
    [{ ...good, sink() {} }, /either everySeconds or a sink/],
  ]) {
    assert.throws(() => lua.profiler.start(options), message);
  }
});
