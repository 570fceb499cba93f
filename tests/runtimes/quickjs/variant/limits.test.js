import assert from "node:assert/strict";
import { describe, test } from "node:test";
import { profilerOf } from "../../../../dist/runtimes/quickjs/variant/index.js";
import { contextFor, define, load, perfVariant, run, stock, variant } from "./support/contexts.js";

const MB = 1 << 20;
const DEPTH = "let depth = 0; try { (function down() { depth++; down() })() } catch {} depth";
const theirs = await load(stock);

function interruptAfter(vm, checks) {
  vm.runtime.setInterruptHandler(() => checks-- <= 0);
}

for (const [name, module] of Object.entries({
  variant: await load(variant),
  perfVariant: await load(perfVariant),
})) {
  describe(`${name}'s interrupt handler`, () => {
    for (const source of [
      "for (;;) try { for (;;); } catch {}",
      "/(a+)+$/.test('a'.repeat(60) + 'b')",
      "Array.prototype.indexOf.call({ length: 2 ** 50 }, 1)",
    ]) {
      test(`stops ${source}`, (t) => {
        const vm = contextFor(t, module);
        interruptAfter(vm, 3);
        assert.equal(run(vm, source).error.message, "interrupted");
        vm.runtime.removeInterruptHandler();
        assert.equal(run(vm, "let i = 0; while (i < 1e5) i++; i"), 1e5);
      });
    }

    test("is asked before the first script runs", (t) => {
      const vm = contextFor(t, module);
      interruptAfter(vm, 0);
      assert.equal(run(vm, "1").error.message, "interrupted");
    });

    test("lets the app read a result after its deadline", (t) => {
      const vm = contextFor(t, module);
      const list = vm.evalCode("Array.from({ length: 50000 }, (_, id) => ({ id }))").unwrap();
      interruptAfter(vm, 0);
      assert.deepEqual(vm.dump(list).at(-1), { id: 49999 });
      const keys = vm.getOwnPropertyNames(list, { numbers: true }).unwrap();
      assert.equal(keys.length, 50000);
      [keys, list].forEach((handle) => handle.dispose());
      assert.equal(run(vm, "1").error.message, "interrupted");
    });

    test("lets a host function read its arguments, and then stops its caller", (t) => {
      const vm = contextFor(t, module);
      const lengths = new Set();
      define(vm, "log", (list) => void lengths.add(vm.dump(list).length));
      run(vm, "var list = Array(50000).fill(1)");
      interruptAfter(vm, 3);
      assert.equal(run(vm, "for (;;) log(list)").error.message, "interrupted");
      assert.deepEqual([...lengths], [50000]);
    });

    for (const endless of ["() => { for (;;); }", "[].indexOf.bind({ length: 2 ** 50 }, 1)"]) {
      test(`stops ${endless} as a getter that the app reads`, (t) => {
        const vm = contextFor(t, module);
        run(vm, `void Object.defineProperty(globalThis, "trap", { get: ${endless} })`);
        let checks = 0;
        vm.runtime.setInterruptHandler(() => ++checks > 3);
        vm.getProp(vm.global, "trap").dispose();
        assert.equal(checks, 4);
      });
    }

    test("stops a getter whose time all goes to the app's reads", (t) => {
      const vm = contextFor(t, module);
      let reads = 0;
      define(vm, "log", (list) => void (reads += vm.dump(list).length / 50000));
      run(vm, "var list = Array(50000).fill(1)");
      run(vm, "void Object.defineProperty(globalThis, 'trap', { get() { for (;;) log(list) } })");
      interruptAfter(vm, 3);
      vm.getProp(vm.global, "trap").dispose();
      assert.ok(reads <= 4, `${reads} reads`);
    });

    test("stops a job", (t) => {
      const vm = contextFor(t, module);
      run(vm, "Promise.resolve().then(() => { for (;;); })");
      interruptAfter(vm, 3);
      assert.throws(() => vm.runtime.executePendingJobs().unwrap(), /interrupted/);
    });

    test("is asked though most of the work is another runtime's", (t) => {
      const [outer, inner] = [contextFor(t, module), contextFor(t, module)];
      // Setting a handler starts the count to the next check again.
      define(outer, "other", () => {
        inner.runtime.removeInterruptHandler();
        interruptAfter(inner, Infinity);
        run(inner, "1");
      });
      interruptAfter(outer, 1);
      assert.equal(
        run(outer, "for (let i = 0; i < 3e4; i++) other()").error.message,
        "interrupted",
      );
    });
  });

  describe(`${name}'s limit of memory`, () => {
    for (const [made, bytes] of [
      ["new Uint8Array(1e5)", 1e5],
      ["String(count).padEnd(1e4)", 1e4],
      ["{ count }", 48],
    ]) {
      test(`counts the bytes of ${made}, and its error can be read`, (t) => {
        const vm = contextFor(t, module);
        vm.runtime.setMemoryLimit(4 * MB);
        const fill = `var count = 0, kept; for (; count < 1e6; count++) kept = [kept, ${made}]`;
        assert.equal(run(vm, fill).error.message, "out of memory");

        vm.runtime.setMemoryLimit(-1);
        const count = run(vm, "count");
        assert.ok(count * bytes < 4 * MB && count * (bytes + 200) > 3 * MB, `${count} fitted`);
        assert.equal(run(vm, "new Uint8Array(5e6).length"), 5e6);
      });
    }

    test("is not used up by garbage in cycles", (t) => {
      const vm = contextFor(t, module);
      vm.runtime.setMemoryLimit(4 * MB);
      const churn = `const kept = new Uint8Array(3e6);
        for (let i = 0; i < 1e5; i++) { const cycle = {}; cycle.self = cycle } "done"`;
      assert.equal(run(vm, churn), "done");
    });

    test("gives the same error wherever in a program it is reached", () => {
      const source = `const kept = [];
        for (let i = 0; ; i++) kept.push(new Function("i", "return i++ + " + i), /a+/.exec("aa"))`;
      for (let kilobytes = 200; kilobytes < 400; kilobytes += 7) {
        const vm = module.newContext();
        vm.runtime.setMemoryLimit(kilobytes * 1024);
        assert.equal(run(vm, source).error.message, "out of memory", `${kilobytes} KB`);
        vm.dispose();
      }
    });

    test("has the same message where a script meets it, in a module that was stopped", (t) => {
      const vm = contextFor(t, module);
      vm.runtime.setMemoryLimit(MB);
      vm.runtime.setModuleLoader(() => "await 0; for (let kept; ; ) kept = [kept]");
      const importIt =
        "void import('greedy').catch((error) => { globalThis.seen = error.message })";
      for (const expected of ["out of memory", undefined]) {
        run(vm, importIt);
        const { error } = vm.runtime.executePendingJobs();
        assert.equal(error?.consume(vm.dump).message, expected);
      }
      assert.equal(run(vm, "seen"), "out of memory");
    });

    test("is each runtime's own", (t) => {
      const [limited, free] = [contextFor(t, module), contextFor(t, module)];
      limited.runtime.setMemoryLimit(MB);
      const source = "new Uint8Array(2e6).length";
      assert.deepEqual(
        [run(limited, source).error.message, run(free, source)],
        ["out of memory", 2e6],
      );
    });

    test("holds for the bytes that the host hands in", (t) => {
      const vm = contextFor(t, module);
      vm.runtime.setMemoryLimit(MB);
      define(vm, "fetchBytes", () => vm.newArrayBuffer(new ArrayBuffer(2 * MB)));
      assert.equal(run(vm, "fetchBytes()").error.message, "out of memory");
    });
  });

  describe(`${name}'s stack`, () => {
    for (const kilobytes of [16, 100]) {
      test(`of ${kilobytes} KB is about as deep as in the library's own variant`, (t) => {
        const [depth, expected] = [module, theirs].map((each) => {
          const vm = contextFor(t, each);
          vm.runtime.setMaxStackSize(kilobytes * 1024);
          return run(vm, DEPTH);
        });
        assert.ok(depth >= expected && depth < expected * 1.25, `${depth} against ${expected}`);
      });
    }

    for (const size of [0, 1024 * MB]) {
      test(`overflows inside the script under a limit of ${size}`, (t) => {
        const vm = contextFor(t, module);
        vm.runtime.setMaxStackSize(size);
        define(vm, "viaHost", (callback) => vm.callFunction(callback, vm.undefined));
        for (const source of [
          "(function down() { down() })()",
          "(function down() { viaHost(down) })()",
          "JSON.parse('['.repeat(1e6))",
        ]) {
          assert.match(run(vm, source).error.message, /stack/, source);
        }
        assert.ok(run(vm, DEPTH) > 1500);
      });
    }

    test("has each runtime's limit, where one calls into another", (t) => {
      const [shallow, deep] = [contextFor(t, module), contextFor(t, module)];
      shallow.runtime.setMaxStackSize(16 * 1024);
      define(shallow, "other", () => shallow.newNumber(run(deep, DEPTH)));
      const [inner, outer] = run(shallow, `const inner = other(); ${DEPTH}; [inner, depth]`);
      assert.ok(inner > 400 && outer < 130, `${inner} and ${outer}`);
    });
  });
}

test("the interrupt handler is asked as often in both builds, recording or not", async (t) => {
  const pointsIn = (module) => {
    const vm = contextFor(t, module);
    const points = [];
    let turn = 0;
    define(vm, "note", () => void turn++);
    run(vm, `function work() { for (let i = 0; i < 3e3; i++) note([i, i].map(String).join()) }`);
    vm.runtime.setInterruptHandler(() => void points.push(turn));
    run(vm, "work()");
    return points;
  };
  const [plain, perf] = [await load(variant), await load(perfVariant)];
  const [inPlain, unrecorded] = [pointsIn(plain), pointsIn(perf)];
  const session = profilerOf(perf).start({ intervalMs: 0.05, allocations: true });
  const recorded = pointsIn(perf);
  session.stop();

  // Not exactly, since hashes depend on addresses.
  for (const points of [unrecorded, recorded]) {
    assert.ok(Math.abs(points[10] / inPlain[10] - 1) < 0.01, `${points} against ${inPlain}`);
  }
});

test("while recording, 200 calls through the host fit, as in the library's own variant", async (t) => {
  const perf = await load(perfVariant);
  const session = profilerOf(perf).start({ intervalMs: 0.05 });
  for (const module of [theirs, perf]) {
    const vm = contextFor(t, module);
    define(vm, "viaHost", (callback, left) => vm.callFunction(callback, vm.undefined, left));
    assert.equal(run(vm, "(function down(n) { return n && 1 + viaHost(down, n - 1) })(200)"), 200);
  }
  session.stop();
});
