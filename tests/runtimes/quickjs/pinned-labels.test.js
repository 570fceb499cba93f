import assert from "node:assert/strict";
import { test } from "node:test";
import { profileOf } from "../../support/profile.js";
import { MARK_MS } from "../../support/recorded-lua.js";
import { createMarkingQuickJS } from "./support/recorded.js";

const pause = () => new Promise((resolve) => setImmediate(resolve));

/** Runs each plugin's source under its label, and returns how often each called `mark()`. */
async function marksByPlugin(plugins, afterwards = "") {
  const quickjs = await createMarkingQuickJS();
  quickjs.setGlobal("pause", pause);
  const session = quickjs.profiler.start({ intervalMs: 0.1 });
  const results = Object.entries(plugins).map(([plugin, source]) =>
    quickjs.profiler.withLabels({ plugin }, () => quickjs.run(source)),
  );
  quickjs.run(afterwards);
  await Promise.all(results);
  const { values } = profileOf(session.stop()).labels.find(({ key }) => key === "plugin");
  const counts = values.map(({ value, ms }) => [value, Math.round(ms / MARK_MS)]);
  return Object.fromEntries(counts.filter(([, count]) => count > 0));
}

test("of two async plugins that take turns, the slow one is blamed", async () => {
  const plugin = (marks) => `(async () => {
    for (let turn = 0; turn < 5; turn++) { await pause(); ${"mark();".repeat(marks)} }
  })()`;
  assert.deepEqual(await marksByPlugin({ slow: plugin(9), quick: plugin(1) }), {
    slow: 45,
    quick: 5,
  });
});

for (const [name, source] of Object.entries({
  then: "pause().then(() => 0).then(mark)",
  catch: "pause().then(() => { throw 1 }).catch(mark)",
  finally: "pause().finally(mark)",
  queueMicrotask: "pause().then(() => new Promise((done) => queueMicrotask(() => done(mark()))))",
  "a thenable": "pause().then(() => ({ then(done) { done(mark()) } }))",
  "Promise.all": "Promise.all([pause(), pause()]).then(mark)",
  "an async generator": "(async function* () { await pause(); yield mark() })().next()",
  "a module's await": "export {}; await pause(); mark()",
})) {
  test(`labels follow ${name}`, async () => {
    assert.deepEqual(await marksByPlugin({ first: source, second: source }), {
      first: 1,
      second: 1,
    });
  });
}

test("a job has the labels of the code that waits, not of the code that settles", async () => {
  const plugins = {
    waits: "var open, gate = new Promise((resolve) => open = resolve); gate.then(mark)",
    opens: "pause().then(open)",
  };
  assert.deepEqual(await marksByPlugin(plugins, "gate.then(mark); 0"), { waits: 1 });
});

test("a FinalizationRegistry's callback has the labels of the code that registered", async () => {
  const plugins = {
    registers:
      "var target = {}, registry = new FinalizationRegistry(mark); registry.register(target)",
    drops: "target = null",
  };
  assert.deepEqual(await marksByPlugin(plugins), { registers: 1 });
});

test("a script cannot pass its time to another plugin", async () => {
  const source = "pause().then(() => { samplepoint.label('plugin', 'other'); mark() })";
  assert.deepEqual(await marksByPlugin({ sly: source }), { sly: 1 });
});
