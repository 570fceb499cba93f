// Work between two ticks goes to the functions and lines that did it, and not to the second tick.
import assert from "node:assert/strict";
import { describe, test } from "node:test";
import { profileOf } from "../../support/profile.js";
import { assertMs, describeEach, loadOnOwnClock, msIn } from "./support/instances.js";

/** Statements that take 1 ms in a thousand runs, with no tick. */
const WORK = Array(20).fill("clock.ms += 0.00005").join("; ");
const NOTHING = "def nothing(): pass";

const loopOf = (body, definitions = "") => `${NOTHING}
${definitions}
def main():
    for _ in range(200_000):
        ${body}`;

function defineTests({ record, define, call, profiler }) {
  test("a function with no call or loop keeps its time from the next that is entered", async () => {
    const profile = await record(loopOf("heavy(); nothing()", `def heavy(): ${WORK}`));
    assertMs(profile, /^main;heavy$/, 180, 25);
    assertMs(profile, /^main;nothing$/, 0, 12);
  });

  test("a caller keeps the time between its calls", async () => {
    const profile = await record(loopOf(`nothing(); ${WORK}; nothing()`));
    assertMs(profile, /^main$/, 200, 20);
  });

  test("functions that return one after another each keep their own", async () => {
    const definitions = `def inner(): ${WORK}\ndef outer(): inner(); ${WORK}`;
    const profile = await record(loopOf("outer(); nothing()", definitions));
    assertMs(profile, /^main;outer;inner$/, 190, 35);
    assertMs(profile, /^main;outer$/, 200, 35);
  });

  test("a generator keeps its time from those that yield from it, and from its consumer", async () => {
    const profile = await record(`${NOTHING}
def source():
    for _ in range(200_000): ${WORK}; yield
def relay(): yield from source()
def main():
    for _ in relay(): nothing()`);
    assertMs(profile, /^main;relay;source$/, 170, 35);
  });

  test("code that is freed as it returns keeps its name", async () => {
    const profile = await record(`
template = compile("${WORK}; ${WORK}", "main.py", "exec")
def main():
    for _ in range(50_000): exec(template.replace(co_qualname="brief"))`);
    assert.ok(msIn(profile, /;brief$/) > 70, JSON.stringify([...profile.stacks]));
  });

  test("lines share the time by their bytecode, and a branch that is not taken gets none", async () => {
    define(`def main(never=False):
    for _ in range(200_000):
        ${WORK}
        if never:
            ${WORK}
        ${WORK}
        nothing()
${NOTHING}`);
    const session = profiler.start({ intervalMs: 0.1 });
    call("main");
    const profile = profileOf(session.stop());
    const shareOf = (line) =>
      (profile.lines.find((row) => row.line === line)?.selfMs ?? 0) / profile.durationMs;
    assert.equal(shareOf(5), 0);
    for (const line of [3, 6]) {
      assert.ok(Math.abs(shareOf(line) - 0.47) < 0.07, `line ${line} has ${shareOf(line)}`);
    }
  });
}

await describeEach((instance) => {
  defineTests(instance);

  test("a fine clock finds work that takes far longer than its bytecode says", async () => {
    const definitions = `
def slow(): clock.ms += 0.001 + 0 * (_a := 1) * (_b := 1) * (_c := 1) * (_d := 1)
def quick():
    for _ in range(10): clock.ms += 0.0001`;
    const profile = await instance.record(loopOf("slow(); quick()", definitions));
    const share = msIn(profile, /^main;quick$/) / msIn(profile, /^main/);
    assert.ok(Math.abs(share - 0.48) < 0.1, `it has ${share}`);
  });

  test("the hooks of timed calls take their time from no function", async () => {
    const { host, record } = instance;
    const { msPerReading } = host;
    host.msPerReading = 0.002;
    const profile = await record("def main():\n    for _ in range(2000): spend(0.1)");
    host.msPerReading = msPerReading;
    assertMs(profile, /^\[profiler\]$/, 8, 4);
  });

  test("a C call that checks for signals is not looked at in each check while a sample is owed", async () => {
    const { host, record } = instance;
    const startMs = host.ms;
    const source = `
large, small = 1 << 3_000_000, 7 ** 100
def main():
    for _ in range(3): clock.ms += 0.02; divmod(large, small)`;
    await record(source, { intervalMs: 0.01 });
    const readings = (host.ms - startMs) / host.msPerReading;
    assert.ok(readings < 20_000, `the clock was read ${readings} times`);
  });

  for (const [longUs, quickUs] of [
    [4, 8],
    [12, 4],
    [30, 120],
  ]) {
    test(`one bytecode of ${longUs} µs keeps its time beside ${quickUs} µs of quick ticks`, async () => {
      const source = `${NOTHING}
def long(us=${longUs}): clock.ms += us / 1000
def main():
    for _ in range(${(1_000_000 / (longUs + quickUs)) | 0}):
        long(); nothing()
        for _ in range(${10 * quickUs}): clock.ms += 0.0001`;
      const share = msIn(await instance.record(source, { intervalMs: 1 }), /^main;long$/) / 1000;
      assert.ok(Math.abs(share - longUs / (longUs + quickUs)) < 0.1, `it has ${share}`);
    });
  }
});

const onCoarseClock = await loadOnOwnClock("pyodide", 0.1);
describe("on a browser's clock", () => defineTests(onCoarseClock));
