import assert from "node:assert/strict";
import { describe, test } from "node:test";
import { readProfile, summarizeAllocations } from "../../dist/trace/index.js";
import { readTrace } from "../../dist/trace/query/index.js";
import { createMarkingQuickJS } from "../runtimes/quickjs/support/recorded.js";
import { createMarkingLua, MARK_MS } from "../support/recorded-lua.js";

// In both, `leak` is on line 2 and makes about 0.2% of the bytes of `play`.
const LUA = `kept, recent = {}, {}
function leak() kept = { kept } end
function churn(i) local a = { i, i, i, i }; a[1] = a; return ("x"):rep(50) .. i end
function play(rounds) for i = 1, rounds do recent[i % 4 + 1] = churn(i); if i % 125 == 0 then leak() end end end
function hoard(count) hoarded = {}; for i = 1, count do hoarded[i] = { i } end end
function drop() hoarded = nil end
function breathe() lung = {}; for _ = 1, 20 do
  for i = 1, 1e4 do lung[i] = i end
  for i = 1, 1e4 do lung[i] = nil end
  for i = 1, 8 do lung[-i] = i; lung[-i] = nil; lung[i + 0.5] = i; lung[i + 0.5] = nil end
end end
function load_many(count) for i = 1, count do load("local t = {} for j = 1, 9 do t[j] = {} end return t", "=c" .. i)() end end`;

const JAVASCRIPT = `var kept, hoarded, lung, recent = [];
function leak() { kept = { kept }; }
function churn(i) { const a = { list: [i, i], text: "x".repeat(50) + i }; a.self = a; return a.text; }
function play(rounds) { for (let i = 1; i <= rounds; i++) { recent[i % 4] = churn(i); if (i % 125 === 0) leak(); } }
function hoard(count) { hoarded = []; for (let i = 0; i < count; i++) hoarded.push([hoarded, "n".repeat(200), i, i, i, i]); }
function drop() { hoarded = undefined; }
function breathe() { for (let round = 0; round < 20; round++) { lung = []; for (let i = 0; i < 1e4; i++) lung.push(i); } lung = 0; }`;

async function lua(mode, options) {
  const guest = await createMarkingLua(options);
  guest.run(`collectgarbage("${mode}")`);
  guest.run(LUA, { name: "t" });
  return guest;
}

async function quickjs() {
  const guest = await createMarkingQuickJS();
  guest.run(JAVASCRIPT, { name: "t" });
  return guest;
}

function traceOf(guest, work, options) {
  const session = guest.profiler.start({ allocations: true, ...options });
  work();
  return session.stop();
}

function bytesOf({ stacks }, name) {
  return stacks
    .filter(({ locations }) => locations.some(({ frame }) => frame.functionName === name))
    .reduce((sum, { bytes }) => sum + bytes, 0);
}

function assertNear(estimate, truth, tolerance) {
  assert.ok(Math.abs(estimate / truth - 1) < tolerance, `${estimate} for ${truth}`);
}

const RUNTIMES = {
  "Lua's incremental collector": () => lua("incremental", { jit: false }),
  "Lua's generational collector": () => lua("generational", { jit: false }),
  "compiled Lua": () => lua("generational", { jitThreshold: 0 }),
  QuickJS: quickjs,
};

for (const [name, create] of Object.entries(RUNTIMES)) {
  const guest = await create();
  describe(`live allocations with ${name}`, () => {
    for (const rounds of [5e3, 1e5]) {
      test(`a leak of 0.2% leads the list after ${rounds} rounds`, () => {
        const { live, allocations } = readProfile(traceOf(guest, () => guest.call("play", rounds)));
        const { functions, lines } = summarizeAllocations(live);
        assert.equal(functions[0].name, "leak (t:2)");
        assert.equal(lines[0].line, 2);
        assert.ok(live.samples >= 8, `${live.samples} samples`);
        assert.ok(live.isExact);
        assert.ok(live.bytes < allocations.bytes * 0.006, `${live.bytes} of ${allocations.bytes}`);
      });
    }

    test("what is kept counts in full, and not at all once it only awaits the collector", () => {
      const session = guest.profiler.start({ allocations: true, keepSeconds: 10 });
      const usageBefore = guest.memoryUsage();
      guest.call("hoard", 5e4);
      const usage = guest.memoryUsage();
      // QuickJS also counts its allocator's few bytes a block.
      assertNear(bytesOf(readProfile(session.snapshot()).live, "hoard"), usage - usageBefore, 0.2);

      guest.call("drop");
      const trace = session.stop();
      assert.ok(guest.memoryUsage() > usage * 0.9, "the collector has not run");
      assert.ok(bytesOf(readProfile(trace).live, "hoard") < 2000);
    });

    test("what has grown and shrunk again counts by its size at the end", () => {
      const { live, allocations } = readProfile(traceOf(guest, () => guest.call("breathe")));
      assert.ok(allocations.bytes > 1e6);
      assert.ok(live.bytes < 1e4, `${live.bytes}`);
    });
  });
}

for (const [name, create] of [
  ["Lua", () => lua("incremental")],
  ["QuickJS", quickjs],
]) {
  const guest = await create();
  describe(`live allocations of ${name}`, () => {
    const wait = (ms) => Array.from({ length: ms / MARK_MS }, () => guest.call("mark"));

    test("a ring's snapshots know survivors that are older than the ring", () => {
      const ring = guest.profiler.start({ allocations: true, keepSeconds: 0.1, bufferMB: 0.25 });
      guest.profiler.setLabel("phase", "early");
      guest.call("hoard", 2e4);
      guest.profiler.setLabel("phase", undefined);
      wait(500);

      const traces = [ring.snapshot(), ring.snapshot(), ring.stop()];
      assertNear(traces[1].length, traces[0].length, 0.1);
      for (const trace of traces) {
        const { live, allocations, lostEvents, truncated } = readProfile(trace);
        assert.deepEqual([bytesOf(allocations, "hoard"), lostEvents, truncated], [0, 0, false]);
        assert.ok(bytesOf(live, "hoard") > 1e6);
        assert.ok(live.survivors[0].atMs < -300);
        const early = readProfile(trace, { filter: { labels: { phase: "early" } } }).live;
        assert.equal(bytesOf(early, "hoard"), bytesOf(live, "hoard"));
      }
    });

    test("a range selects the survivors that were allocated in it", () => {
      const trace = traceOf(guest, () => {
        guest.call("hoard", 1e4);
        wait(20);
        guest.profiler.mark("playing");
        wait(20);
        guest.call("play", 5e4);
      });
      const { live } = readProfile(trace, { filter: { from: "playing" } });
      assert.equal(bytesOf(live, "hoard"), 0);
      assert.equal(readTrace(trace, { from: "playing" }).live().functions[0].name, "leak (t:2)");
      const early = readTrace(trace, { toMs: 10 }).live();
      assert.ok(
        early.function("hoard").totalBytes > 4e5 && early.function("leak").totalBytes === 0,
      );
    });

    test("a steady leak shows in every part of a long run", () => {
      const parts = Array.from({ length: 8 }, (_, part) => String(part));
      const trace = traceOf(guest, () => {
        for (const part of parts) {
          guest.profiler.withLabels({ part }, () => guest.call("play", 1e5));
        }
      });
      for (const part of parts) {
        const { live } = readProfile(trace, { filter: { labels: { part } } });
        assert.ok(bytesOf(live, "leak") > 0, `part ${part}`);
      }
    });

    test("a large heap is thinned to a bounded number of samples, without bias", () => {
      const coarse = guest.profiler.start({ allocations: true });
      const work = () => guest.call("hoard", 5e4);
      const { live, allocations } = readProfile(
        traceOf(guest, work, { allocationIntervalBytes: 64 }),
      );
      assert.ok(allocations.samples > 3e4 && live.samples <= 16384, `${live.samples}`);
      assertNear(live.bytes, readProfile(coarse.stop()).live.bytes, 0.05);
    });

    test("a stop from inside the sink keeps what has outlived a whole collection", () => {
      const pieces = [];
      let isDone = false;
      const sink = (bytes) => {
        pieces.push(bytes);
        if (isDone) {
          session.stop();
        }
      };
      const session = guest.profiler.start({ allocations: true, sink });
      guest.call("drop");
      guest.call("hoard", 1e4);
      guest.call("play", 1e5);
      isDone = true;
      wait(1000);
      const { live } = readProfile(Buffer.concat(pieces));
      assert.equal(live.isExact, false);
      assert.ok(bytesOf(live, "hoard") > live.bytes * 0.7, `${live.bytes}`);
    });

    test("a session without allocations says how to get them", () => {
      const trace = readTrace(traceOf(guest, () => wait(10), { allocations: false }));
      assert.throws(() => trace.live(), /--allocations/);
    });
  });
}

describe("what a JavaScript value owns is live only while the value can be reached", () => {
  const makers = {
    "a string literal of evaluated code": "new Function(`return '${text()}'`)",
    "the name of a variable": "new Function(`var ${text()} = 1`)",
    "a SharedArrayBuffer": "new SharedArrayBuffer(1000)",
    "an async generator's requests": "((waiting) => (waiting.next(text()), waiting))(stall())",
    "a DisposableStack": "((stack) => (stack.adopt(text(), Object), stack))(new DisposableStack())",
    "a WeakMap's value whose key lives on": "new WeakMap([[globalThis, [text()]]])",
    "a WeakMap's value under a symbol": "new WeakMap([[Symbol.iterator, [text()]]])",
  };
  for (const [name, maker] of Object.entries(makers)) {
    test(name, async () => {
      const guest = await quickjs();
      guest.run(`var serial = 0;
        function text() { return "x".repeat(1000) + serial++; }
        async function* stall() { await new Promise(() => {}); }
        function make() { hoarded = []; hoarded.push(hoarded); for (let i = 0; i < 300; i++) hoarded.push(${maker}); }
        make();`);
      const ring = guest.profiler.start({ allocations: true, keepSeconds: 10 });
      guest.call("make");
      assert.ok(readProfile(ring.snapshot()).live.bytes > 2.5e5);
      guest.call("drop");
      assert.equal(bytesOf(readProfile(ring.stop()).live, "make"), 0);
    });
  }
});

test("functions that Lua loads from binary chunks count with their code", async () => {
  const guest = await lua("incremental");
  guest.run("chunk = string.dump(breathe); collectgarbage(); collectgarbage('stop')");
  const usageBefore = guest.memoryUsage();
  const trace = traceOf(guest, () => guest.run("for i = 1, 2000 do kept[i] = load(chunk) end"));
  assertNear(readProfile(trace).live.bytes, guest.memoryUsage() - usageBefore, 0.1);
});

test("a survivor keeps its stack when the table of functions starts afresh", async () => {
  const guest = await lua("incremental");
  const ring = guest.profiler.start({ allocationIntervalBytes: 64, keepSeconds: 0.1 });
  guest.call("hoard", 1000);
  guest.call("load_many", 1e4);
  Array.from({ length: 30 }, () => guest.call("mark"));
  assert.ok(bytesOf(readProfile(ring.stop()).live, "hoard") > 4e4);
});

test("collections are counted exactly, in at most a hundred events a second", async () => {
  const guest = await lua("generational");
  const source = `
    for _ = 1, 200 do for _ = 1, 100 do collectgarbage("step") end mark() end
    hoard(1e4); collectgarbage(); drop(); collectgarbage()`;
  guest.run("collectgarbage('stop')");
  const trace = readTrace(
    traceOf(guest, () => guest.run(source)),
    { events: true },
  );
  const { minor, major } = Object.fromEntries(
    trace.allocations().collections.map((summary) => [summary.kind, summary]),
  );
  assert.equal(minor.count + major.count, 20002);
  assert.ok(major.maxHeapBytes > major.lastHeapBytes + 4e5);
  const events = trace.events("Collection").length;
  assert.ok(events > 200 && events < 310, `${events} in 2 s`);
});

test("nothing that a dead cycle of QuickJS's holds is live, whatever its class", async () => {
  const guest = await quickjs();
  const parts = {
    keys: `({ ["key" + i]: 1, ["other" + i]: 2 })`,
    maps: `[new Map([[{}, "v" + i]]), new Set([{}, i]), new WeakMap([[cycle, {}]]), new Map().keys()]`,
    buffers: "[new Uint8Array(500), new DataView(new ArrayBuffer(300))]",
    promises: "new Promise((resolve) => (cycle.resolve = resolve)).then(() => cycle)",
    calls: `[(function* (a) { yield a; })("a" + i), (async (a) => { await new Promise((r) => (cycle.r = r)); })()]`,
    functions: "[() => cycle, make.bind(cycle, i), (function (a) { return arguments; })(i)]",
    strings: `["x".repeat(2000).slice(5), "y".repeat(600) + "z".repeat(600), Symbol("s" + i), 10n ** 40n]`,
    others: `[new Error("e" + i), new RegExp("a" + i), new Proxy({}, {}), new Date(), new WeakRef(cycle)]`,
  };
  // A large heap puts the next collection far off.
  guest.run("var ballast = new ArrayBuffer(2e8); ({})");
  for (const [name, part] of Object.entries(parts)) {
    guest.run(`function make() {
      for (let i = 0; i < 2000; i++) { const cycle = {}; cycle.all = [cycle, ${part}]; }
    }`);
    const { live, allocations, collections } = readProfile(
      traceOf(guest, () => guest.call("make")),
    );
    assert.deepEqual(collections, []);
    assert.ok(live.bytes < allocations.bytes * 0.002, `${name}: ${live.bytes}`);
  }
});
