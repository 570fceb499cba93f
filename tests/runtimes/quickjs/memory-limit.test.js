import assert from "node:assert/strict";
import { describe, test } from "node:test";
import { createQuickJS } from "../../../dist/quickjs/index.js";
import { BUILDS } from "./support/limited.js";

const MEMORY_BYTES = 4 << 20;
const STOPPED = { name: "LimitError", limit: "memory" };

const HOGS = {
  objects: "for (;;) kept = { kept }",
  "an array": "for (kept = []; ; ) kept.push(1)",
  "a Map": "kept = new Map(); for (let key = 0; ; key++) kept.set(key, key)",
  "property names": "kept = {}; for (let key = 0; ; key++) kept['k' + key] = 1",
  "a string that doubles": "for (kept = 'ab'; ; ) kept += kept",
  "a string that grows": "for (kept = ''; ; ) kept += 'abcdefgh'",
  "one large string": "kept = 'x'.repeat(1e8)",
  "one large buffer": "kept = new ArrayBuffer(1e9)",
  "a buffer that is resized": "(kept = new ArrayBuffer(1, { maxByteLength: 1e9 })).resize(1e9)",
  "one builtin": "kept = JSON.parse('[' + '{},'.repeat(2e5) + '{}]')",
  jobs: "(function f() { queueMicrotask(f); queueMicrotask(f) })()",
  "unhandled rejections": "for (;;) Promise.reject(1)",
  "the matcher's stack": "/^(a|b)*c/.test('a'.repeat(1e6))",
  code: "for (kept = []; ; ) kept.push(new Function('return ' + kept.length))",
  "a line that is printed": "print(...Array(99).fill('x'.repeat(1e6)))",
  "a host function's result": "kept = hostText(1e7)",
};

async function limited(perf) {
  const lines = [];
  const print = (line) => lines.push(line);
  const limits = { memoryBytes: MEMORY_BYTES };
  const quickjs = await createQuickJS({ perf, limits, print, printError: print });
  quickjs.setGlobal("hostText", (length) => "x".repeat(length));
  quickjs.run("var kept, escaped = false");
  return { quickjs, lines };
}

for (const [build, perf] of BUILDS) {
  describe(`in the ${build} build`, () => {
    for (const [name, source] of Object.entries(HOGS)) {
      test(`the memory limit stops ${name}`, async () => {
        const { quickjs, lines } = await limited(perf);
        assert.throws(() => quickjs.run(`try { ${source} } catch { escaped = true }`), STOPPED);
        assert.ok(quickjs.memoryUsage() <= MEMORY_BYTES);
        assert.equal(quickjs.run("escaped"), false);
        assert.deepEqual(lines, []);

        assert.equal(quickjs.run("kept = null; new Uint8Array(2e6).length"), 2e6);
      });
    }

    test("the error has the script's stack", async () => {
      const { quickjs } = await limited(perf);
      quickjs.run("function hog() {\n  for (;;) kept = [kept];\n}", { name: "p.js" });
      assert.throws(() => quickjs.call("hog"), { traceback: /at hog \(p.js:2:/ });
    });

    test("a script gets most of its limit, however often it is stopped", async () => {
      const { quickjs } = await limited(perf);
      for (let round = 0; round < 30; round++) {
        assert.throws(() => quickjs.run(HOGS.objects), STOPPED);
        assert.ok(quickjs.memoryUsage() > 0.85 * MEMORY_BYTES);
        quickjs.run("kept = null");
        assert.ok(quickjs.memoryUsage() < 0.1 * MEMORY_BYTES);
      }
    });

    test("a heap that stays full can still be emptied", async () => {
      const { quickjs } = await limited(perf);
      for (let round = 0; round < 8; round++) {
        assert.throws(() => quickjs.run(HOGS.objects), STOPPED);
        assert.ok(quickjs.memoryUsage() <= MEMORY_BYTES);
      }
      assert.equal(quickjs.run("kept = null; 1 + 1"), 2);
    });

    test("a leak of a little in each call is stopped", async () => {
      const { quickjs } = await limited(perf);
      quickjs.run("function leak() { kept = [kept, 1, 2, 3, 4, 5, 6, 7, 8, 9] }");
      assert.throws(() => {
        for (;;) quickjs.call("leak");
      }, STOPPED);
      assert.equal(quickjs.run("kept = null; 1 + 1"), 2);
    });

    test("garbage does not count against a script", async () => {
      const { quickjs } = await limited(perf);
      quickjs.run(`
        kept = new Uint8Array(3e6);
        for (let round = 0; round < 1e5; round++) { const cycle = {}; cycle.cycle = cycle }
        kept = { bytes: kept }; kept.cycle = kept; kept = null;
        kept = new Uint8Array(3e6); 0`);
      assert.ok(quickjs.memoryUsage() > 3e6);
    });

    test("memoryUsage follows large and small blocks, with no limit set", async () => {
      const quickjs = await createQuickJS({ perf });
      const growth = (source) => {
        const before = quickjs.memoryUsage();
        quickjs.run(`${source}; 0`);
        return quickjs.memoryUsage() - before;
      };
      assert.ok(Math.abs(growth("var bytes = new Uint8Array(1e7)") - 1e7) < 5e4);
      assert.ok(Math.abs(growth("bytes = null") + 1e7) < 5e4);
      const perObject = growth("var list; for (let n = 0; n < 1e5; n++) list = { list }") / 1e5;
      assert.ok(perObject > 50 && perObject < 120, `${perObject} bytes`);
    });
  });
}

test("functions that the host has dropped do not fill the heap of a program that yields", async () => {
  const quickjs = await createQuickJS({ limits: { memoryBytes: 16 << 20 } });
  quickjs.setGlobal("withCanvas", (draw) => draw());
  quickjs.run(
    "function frame() { const pixels = new Uint8Array(1e6); return withCanvas(() => pixels.length) }",
  );
  for (let frame = 0; frame < 50; frame++) {
    assert.equal(quickjs.call("frame"), 1e6);
    await new Promise((resolve) => setTimeout(resolve, 16));
  }
});

test("a limit that QuickJS cannot start in is refused", async () => {
  await assert.rejects(createQuickJS({ limits: { memoryBytes: 1000 } }), {
    name: "RangeError",
    message: /limits.memoryBytes is 1000, but QuickJS needs \d+ to start/,
  });
});

test("cycles of garbage make way for one large value", async () => {
  const quickjs = await createQuickJS({ limits: { memoryBytes: 16 << 20 } });
  const source = `let o = { large: "x".repeat(9e6) }; o.o = o; o = null; "y".repeat(9e6).length`;
  assert.equal(quickjs.run(source), 9e6);
});
