import assert from "node:assert/strict";
import { test } from "node:test";
import { attachPyodide } from "../../../dist/runtimes/python/index.js";
import { readTrace } from "../../../dist/trace/query/index.js";
import { describeEach, load } from "./support/instances.js";

const SIGINT = 2;
const BUFFER = "Py_EmscriptenSignalBuffer";

/** Prints what a program could see of a profiler, and of its own frames. */
const INTROSPECTION = `
import array, builtins, gc, hashlib, json, sys, traceback, zlib

def look(depth):
    mine = sum(range(1000))
    for _ in range(500): pass
    if depth: return look(depth - 1)
    import os
    return sorted(locals()), dict(sys._getframe(1).f_locals), [f.name for f in traceback.extract_stack()]

phases = []
def on_collection(phase, _): phases.append(phase)
gc.collect()
gc.callbacks.append(on_collection)
gc.collect()
gc.callbacks.pop()

repr([
    look(3), phases, gc.callbacks, sys.getprofile(), sys.gettrace(), sys.getrefcount(on_collection),
    [sys.monitoring.get_tool(tool) for tool in range(6)], sorted, list.append, sorted(vars(builtins)),
    hashlib.md5(zlib.compress(json.dumps([*range(50_000)]).encode())).hexdigest(), 7**5000 % 1001,
    array.array("b") * -1, array.array("b") * 2**30,
])`;

function hooksOf({ _module }) {
  const { wasmTable: table, HEAPU8, _Py_EMSCRIPTEN_SIGNAL_HANDLING: isChecking } = _module;
  return {
    table: Array.from({ length: table.length }, (_, slot) => table.get(slot)),
    isChecking: HEAPU8[isChecking],
    getter: Object.getOwnPropertyDescriptor(_module, BUFFER)?.get,
  };
}

function assertUnhooked(pyodide, before) {
  const { table, ...rest } = hooksOf(pyodide);
  assert.deepEqual(rest, { isChecking: before.isChecking, getter: undefined });
  assert.ok(before.table.every((entry, slot) => entry === table[slot] || entry === null));
}

test("anything but a loaded Pyodide is refused", async () => {
  for (const wrong of [undefined, {}, Promise.resolve()]) {
    await assert.rejects(
      attachPyodide(wrong),
      /^TypeError: attachPyodide takes what `await loadPyodide/,
    );
  }
});

await describeEach((pyodide) => {
  const stock = hooksOf(pyodide);
  const unprofiled = pyodide.runPython(INTROSPECTION);

  const ALTERATIONS = [
    ["_PyThreadState_GetUnchecked", undefined, /does not export _PyThreadState_GetUnchecked/],
    ["_PyThreadState_GetUnchecked", () => 1024, /the current frame cannot be found/],
    ["_PyInterpreterState_Get", () => 1024, /gc.callbacks cannot be found/],
    ["_hiwire_get", () => null, /calls JavaScript in an unknown way/],
    ["_Py_Version", 0, /older than 3.13/],
  ];
  for (const [name, replacement, complaint] of ALTERATIONS) {
    test(`a build is refused, and left as it was: ${complaint.source}`, async () => {
      const original = pyodide._module[name];
      pyodide._module[name] = replacement;
      await assert
        .rejects(attachPyodide(pyodide), complaint)
        .finally(() => (pyodide._module[name] = original));
      assertUnhooked(pyodide, stock);
      assert.throws(() => pyodide.runPython("import samplepoint"), /ModuleNotFoundError/);
    });
  }

  test("attaching twice gives one profiler", async () => {
    assert.equal(await attachPyodide(pyodide), await attachPyodide(pyodide));
  });

  test("with no session there are no hooks", async () => {
    const profiler = await attachPyodide(pyodide);
    assertUnhooked(pyodide, stock);
    const session = profiler.start();
    assert.throws(() => assertUnhooked(pyodide, stock));
    session.stop();
    assertUnhooked(pyodide, stock);
  });

  test("a program sees the same while it is recorded", async () => {
    const session = (await attachPyodide(pyodide)).start({ intervalMs: 0.01 });
    const profiled = pyodide.runPython(INTROSPECTION);
    session.stop();
    assert.equal(profiled, unprofiled);
  });

  test("an interrupt buffer works before, during and after a session, whenever it is set", async () => {
    const profiler = await attachPyodide(pyodide);
    const assertInterrupts = (buffer) => {
      pyodide.globals.set("interrupt", () => void (buffer[0] = SIGINT));
      const run = () => pyodide.runPython("interrupt()\nfor _ in range(100_000): pass");
      assert.throws(run, /KeyboardInterrupt/);
      assert.equal(buffer[0], 0);
    };
    const [first, second] = [new Int32Array(1), new Uint8Array(1)];
    pyodide.setInterruptBuffer(first);
    const session = profiler.start();
    assertInterrupts(first);
    pyodide.setInterruptBuffer(undefined);
    assert.equal(hooksOf(pyodide).isChecking, 1);
    pyodide.setInterruptBuffer(second);
    assertInterrupts(second);
    session.stop();
    assertInterrupts(second);
    assert.equal(pyodide._module[BUFFER], second);
    pyodide.setInterruptBuffer(undefined);
  });

  test("deep recursion through C takes no more of the engine's stack while recorded", async () => {
    const session = (await attachPyodide(pyodide)).start();
    const { stackTraceLimit } = Error;
    const countFrames = () => {
      Error.stackTraceLimit = Infinity;
      const { stack } = new Error();
      Error.stackTraceLimit = stackTraceLimit;
      return stack.split("\n").length;
    };
    const framesAt = pyodide.runPython(`
def descend(depth, count_frames):
    return max(map(descend, [depth - 1], [count_frames])) if depth else count_frames()
descend`);
    const framesAdded = () => framesAt(110, countFrames) - framesAt(80, countFrames);
    const recorded = framesAdded();
    session.stop();
    // One of the two calls of JavaScript may have been timed.
    assert.ok(recorded <= framesAdded() + 3, `${recorded} frames`);
  });

  test("the counters count collections, and give no rate of allocation", async () => {
    const profiler = await attachPyodide(pyodide);
    const countersAfter = (source) => {
      const session = profiler.start({ counters: true });
      pyodide.runPython(source);
      const events = readTrace(session.stop(), { events: true }).events("EventCounters");
      return Object.fromEntries(events.map(({ fields }) => [fields.Name, fields.Mean]));
    };
    const before = countersAfter("import gc; gc.disable()");
    const after = countersAfter("for _ in range(5): gc.collect()\ngc.enable()");
    assert.equal(after["gc-count"] - before["gc-count"], 5);
    assert.equal(after["alloc-rate"], undefined);
  });

  test("allocations and heap snapshots are refused", async () => {
    const profiler = await attachPyodide(pyodide);
    const refusal = /allocations cannot be sampled in Python/;
    assert.throws(() => profiler.start({ allocations: true }), refusal);
    await assert.rejects(profiler.collectCpuSamples({ allocationIntervalBytes: 64 }), refusal);
    assert.throws(() => profiler.heapSnapshot(), /Python.*tracemalloc/);
  });
}, load);
