// What Lua and QuickJS must both do at the border.
import assert from "node:assert/strict";
import { describe, test } from "node:test";
import { setImmediate } from "node:timers/promises";
import { createLua } from "../../../dist/lua/index.js";
import { createQuickJS } from "../../../dist/quickjs/index.js";
import { collect, collectGarbage, countAlive } from "../../support/collector.js";
import { profileOf } from "../../support/profile.js";

const MIB = 2 ** 20;

const LANGUAGES = {
  Lua: {
    create: createLua,
    source: `
      ballast = {}; for index = 1, 5000 do ballast[index] = {} end
      function update(callback) return callback() end
      function frame()
        local pixels = ("x"):rep(1024):rep(1024)
        withCanvas(function() return #pixels end)
      end
      function same(value) return value end
      function repeated(count)
        local text, list = ("x"):rep(1024):rep(1024), {}
        for index = 1, count do list[index] = text end
        return list
      end
      function count(list) return #list end
      function sendList() take({{}, {}}) end
      function nextTwice(counter) counter.next(); return counter.next() end
      function areSame(left, right) return left.run == right.run end`,
    printLines: String.raw`print("left\0right"); print("\u{FEFF}é\r"); print(("€"):rep(2000))`,
  },
  QuickJS: {
    create: createQuickJS,
    source: `
      const ballast = Array.from({ length: 5000 }, () => ({}));
      function update(callback) { const cycle = { callback }; cycle.self = cycle; return callback() }
      function frame() {
        const pixels = new Uint8Array(1 << 20);
        withCanvas(() => pixels.length);
      }
      const same = (value) => value, count = (list) => list.length, sendList = () => take([{}, {}]);
      const repeated = (count) => Array(count).fill("x".repeat(1 << 20));
      const nextTwice = (counter) => (counter.next(), counter.next());
      const areSame = (left, right) => left.run === right.run;`,
    printLines: String.raw`print("left\0right"); print("\uFEFFé\r"); print("€".repeat(2000))`,
  },
};

for (const [language, { create, source, printLines }] of Object.entries(LANGUAGES)) {
  async function open(options) {
    const guest = await create(options);
    guest.run(source, { name: "game" });
    return guest;
  }

  /** A perf build whose clock moves a millisecond at every look. */
  async function openTicking() {
    let now = 0;
    performance.now = () => now++;
    return open({ perf: true }).finally(() => delete performance.now);
  }

  function profile(guest, work, options) {
    const session = guest.profiler.start(options);
    work();
    return profileOf(session.stop());
  }

  describe(language, () => {
    test("a new host function in every frame does not pile up", async () => {
      const guest = await open();
      const callbacks = Array.from({ length: 30_000 }, (_, frame) => {
        const callback = () => frame;
        assert.equal(guest.call("update", callback), frame);
        return new WeakRef(callback);
      });
      assert.ok((await countAlive(callbacks)) < 1000);
    });

    test("nor does it when the script's heap is large", async () => {
      const guest = await open();
      guest.setGlobal("world", "x".repeat(100 * MIB));
      const callbacks = Array.from({ length: 30_000 }, (_, frame) => {
        const callback = () => frame;
        guest.call("update", callback);
        return new WeakRef(callback);
      });
      assert.ok((await countAlive(callbacks.slice(0, 20_000))) === 0);
    });

    test("a result that holds one string over and over cannot fill the host's memory", async () => {
      const guest = await open({ limits: { memoryBytes: 8 * MIB } });
      assert.equal(guest.call("repeated", 20).length, 20);
      assert.throws(() => guest.call("repeated", 1000), { name: "LimitError", limit: "memory" });
      assert.equal(guest.call("same", 1), 1);
    });

    test("a new script's function in every frame does not pile up between turns", async () => {
      const guest = await open();
      guest.setGlobal("withCanvas", (draw) => draw());
      let highest = 0;
      for (let frame = 0; frame < 1000; frame++) {
        guest.call("frame");
        highest = Math.max(highest, guest.memoryUsage());
        await setImmediate();
      }
      assert.ok(highest < 400 * MIB, `${highest / MIB} MiB`);
    });

    test("a guest that is dropped with its functions does not stop the host's finalizers", async () => {
      const guests = [await open()];
      const functions = [guests[0].getGlobal("same")];
      await collectGarbage();
      functions.pop();
      collect();
      guests.pop();
      collect();

      let hasReported = false;
      const registry = new FinalizationRegistry(() => (hasReported = true));
      registry.register({}, undefined, registry);
      await collectGarbage();
      assert.ok(hasReported);
      registry.unregister(registry);
    });

    test("a loop that never yields can release a function, which then cannot be used", async () => {
      const guest = await open();
      let released;
      guest.setGlobal("withCanvas", (draw) => guest.release((released = draw)));
      for (let frame = 0; frame < 100; frame++) {
        guest.call("frame");
      }
      assert.ok(guest.memoryUsage() < 10 * MIB);
      assert.throws(released, /function of the script's has been released/);
      assert.throws(() => guest.call("same", released), /has been released/);
    });

    test("a released function can cross again, and releasing anything else does nothing", async () => {
      const guest = await open();
      const first = guest.getGlobal("same");
      for (const value of [first, first, undefined, 1, {}, () => {}]) {
        guest.release(value);
      }
      assert.equal(guest.getGlobal("same")(7), 7);
      guest.close();
      guest.release(first);
    });

    test("a method of the host's has its object for `this`", async () => {
      const guest = await open();
      const counters = [0, 10].map((count) => ({ count, next: nextOfThis }));
      assert.equal(guest.call("nextTwice", counters[0]), 2);
      assert.equal(guest.call("nextTwice", counters[1]), 12);
      assert.equal(guest.call("same", counters[0]).next, nextOfThis);
    });

    test("a function that has no `this` is one function in every object", async () => {
      const guest = await open();
      assert.equal(guest.call("areSame", { run: Math.abs }, { run: Math.abs }), true);
    });

    test("printed lines arrive as they were written", async () => {
      const lines = [];
      (await create({ print: (line) => lines.push(line) })).run(printLines);
      assert.deepEqual(lines, ["left\0right", "\uFEFFé\r", "€".repeat(2000)]);
    });

    test("copying is [marshal], in both directions", async () => {
      const guest = await openTicking();
      guest.setGlobal("take", () => {});
      const list = [{}, {}];
      const text = "x".repeat(10_000);
      const stacksOf = (work) => [...profile(guest, work, { intervalMs: 0.1 }).stacks.keys()];

      assert.ok(stacksOf(() => guest.call("count", list)).includes("[marshal]"));
      assert.ok(stacksOf(() => guest.call("count", text)).includes("[marshal]"));
      assert.ok(stacksOf(() => guest.getGlobal("ballast")).includes("[marshal]"));
      assert.match(stacksOf(() => guest.call("sendList")).join(), /sendList .*;take;\[marshal\]/);
      assert.ok(stacksOf(() => guest.call("count", ..."many short strings")).includes("[marshal]"));
      assert.ok(!stacksOf(() => guest.call("same", "small")).includes("[marshal]"));
    });

    test("a conversion that throws leaves no [marshal] behind", async () => {
      const guest = await openTicking();
      const unreadable = Object.defineProperty({}, "field", { enumerable: true, get: assert.fail });
      assert.throws(() => guest.call("same", [unreadable]));
      const { stacks } = profile(guest, () => guest.call("same", 1), { intervalMs: 0.1 });
      assert.ok(stacks.has("[idle]"));
      assert.doesNotMatch([...stacks.keys()].join(), /marshal/);
    });

    test("what the host's values allocate is [marshal]'s, however small they are", async () => {
      const guest = await openTicking();
      const work = () => {
        for (let round = 0; round < 200; round++) {
          guest.call("same", `short text ${round}`);
          guest.call("count", [{ round }]);
        }
      };
      const options = { allocations: true, allocationIntervalBytes: 256 };
      const { stacks } = profile(guest, work, options).allocations;
      const roots = new Set(stacks.map(({ locations }) => locations[0].frame.name));
      assert.ok(roots.has("[marshal]"));
      assert.ok(!roots.has("[idle]"));
    });
  });
}

function nextOfThis() {
  return ++this.count;
}
