import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { createQuickJS } from "../../../dist/quickjs/index.js";
import { profileOf } from "../../support/profile.js";
import { bareStacks, MARK_MS, record } from "../../support/recorded-lua.js";

/** Its clock stands still, except in `work`. */
async function createWithClock() {
  let now = 0;
  performance.now = () => now;
  const quickjs = await createQuickJS({ perf: true }).finally(() => delete performance.now);
  return { quickjs, work: () => void (now += MARK_MS) };
}

test("a host's function shows under its registered name, between its callers", async () => {
  const { quickjs, work } = await createWithClock();
  quickjs.setGlobal("draw", work);
  quickjs.setGlobal("audio", { play: work, relay: (callback) => callback() });
  quickjs.addModule("disk", { save: work });
  const { update } = quickjs.run(`
    import { save } from "disk";
    function inner() { draw() }
    export function update() { const alias = audio.play; alias(); audio.relay(inner); save() }`);

  assert.deepEqual(bareStacks(record(quickjs, update)), [
    "update;audio.play",
    "update;audio.relay;inner;draw",
    "update;disk.save",
  ]);
  assert.deepEqual(bareStacks(record(quickjs, update, { callspec: "-F:audio.*,-F:disk.*" })), [
    "update",
    "update;inner;draw",
  ]);
});

const ANNOTATING = `
  samplepoint.label("level", 3); work(); samplepoint.label("level", null); work();
  samplepoint.mark("boss"); samplepoint.counter("enemies", 2.5); "done"`;

test("a script's labels, marks and counters reach the trace", async () => {
  const { quickjs, work } = await createWithClock();
  quickjs.setGlobal("work", work);
  const { labels, marks, counters } = record(quickjs, () => quickjs.run(ANNOTATING));

  const [{ key, values }] = labels;
  assert.deepEqual([key, values.length, values[0].value], ["level", 1, "3"]);
  assert.ok(values[0].ms < 1.5 * MARK_MS);
  assert.equal(marks[0].name, "boss");
  assert.deepEqual([counters[0].name, counters[0].max], ["enemies", 2.5]);
});

test("the plain build accepts them, checks them alike, and names the flag", async () => {
  const quickjs = await createQuickJS();
  quickjs.setGlobal("work", () => {});
  assert.equal(quickjs.run(ANNOTATING), "done");
  assert.throws(() => quickjs.run("samplepoint.mark()"), /must be a string/);
  assert.throws(() => quickjs.run("samplepoint.label('a', {})"), /string, number or boolean/);
  assert.throws(() => quickjs.run("samplepoint.counter('a', '1')"), /must be a number/);
  assert.throws(
    () => quickjs.profiler.start(),
    /createQuickJS\({ perf: true }\).*SAMPLEPOINT_PERF/,
  );
});

test("close ends a session with a whole trace", async () => {
  const { quickjs, work } = await createWithClock();
  quickjs.setGlobal("work", work);
  const session = quickjs.profiler.start();
  quickjs.call("work");
  quickjs.close();

  const { truncated, functions } = profileOf(session.stop());
  assert.equal(truncated, false);
  assert.ok(functions.has("work"));
  assert.throws(() => quickjs.profiler.start(), /closed/);
});

for (const name of ["quickjs", "quickjs-command"]) {
  test(`${name}.wasm holds no profiler, and its perf twin does`, () => {
    const signsIn = (file) => {
      const code = readFileSync(new URL(`../../../dist/wasm/${file}.wasm`, import.meta.url));
      return ["FastSerialization", "[idle]", "<C function>"].filter((sign) => code.includes(sign));
    };
    assert.deepEqual(signsIn(name), []);
    assert.equal(signsIn(`${name}-perf`).length, 3);
  });
}
