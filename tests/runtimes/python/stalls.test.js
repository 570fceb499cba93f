// Work that no tick interrupts. It goes to the function that did it, or is [unplaced].
import assert from "node:assert/strict";
import { test } from "node:test";
import { assertMs, describeEach } from "./support/instances.js";

const INNOCENT = `
def innocent():
    for _ in range(20): pass
`;

const SIGINT = 2;

await describeEach(({ pyodide, record, define, call, during }) => {
  test("an interrupt does not wait for many long calls that follow quick code", async (t) => {
    const buffer = new Int32Array(1);
    pyodide.setInterruptBuffer(buffer);
    t.after(() => pyodide.setInterruptBuffer(undefined));
    pyodide.globals.set("interrupt", () => void (buffer[0] = SIGINT));
    define(`
def count_calls(quick_rounds):
    for _ in range(quick_rounds): pass
    calls = 0
    try:
        interrupt()
        while calls < 1000:
            calls += 1
            spend(100)
    except KeyboardInterrupt:
        pass
    return calls`);
    const counts = [];
    await during(
      () => [5000, 5300, 5600].forEach((rounds) => counts.push(call("count_calls", rounds))),
      { intervalMs: 1 },
    );
    assert.ok(Math.max(...counts) <= 1, String(counts));
  });

  test("a call with a large argument is placed, after any number with small ones", async () => {
    const profile = await record(`${INNOCENT}
large = [0] * 500_000
def small(): log.extend(())
def guilty(): log.extend(large)
def main():
    for _ in range(20_000): small()
    guilty()
    innocent()`);
    assertMs(profile, /^main;guilty;list\.extend$/, 50);
  });

  test("a rare long call among many that look alike is soon placed", async () => {
    // A float's low bits pass for its size, so they must stay as they are for the calls to look alike.
    const profile = await record(`${INNOCENT}
def step(ms): setattr(clock, "ms", clock.ms + ms)
def guilty(): step(1)
def main():
    for _ in range(100):
        for _ in range(1000): step(2 ** -11)
        guilty()
        innocent()`);
    assertMs(profile, /^main;guilty;step;builtins\.setattr$/, 100, 12);
  });

  test("a long call whose arguments look small is placed by where it is made", async () => {
    const profile = await record(`${INNOCENT}
def small(): log.extend(range(0))
def guilty(): log.extend(range(500_000))
def main():
    for _ in range(20_000): small()
    guilty()
    innocent()`);
    assertMs(profile, /^main;guilty;list\.extend$/, 50);
  });

  test("a rare long call of JavaScript is placed by where it is made", async () => {
    const profile = await record(`${INNOCENT}
def guilty(): spend(50)
def main():
    for _ in range(5000): spend(0)
    guilty()
    innocent()`);
    assertMs(profile, /^main;guilty;spend$/, 50);
  });

  test("work on a large new block goes to the function that made it", async () => {
    const profile = await record(`${INNOCENT}
large = [0] * 100_000
def guilty():
    copy = [*large]
    clock.ms += 1
def main():
    for _ in range(50):
        guilty()
        innocent()`);
    assertMs(profile, /^main;guilty$/, 50);
  });

  test("large blocks are still placed after a long time with none", async () => {
    const profile = await record(`${INNOCENT}
large = [0] * 100_000
def guilty():
    copy = [*large]
    clock.ms += 1
def main():
    for _ in range(30): spend(100)
    for _ in range(5000): innocent()
    for _ in range(50):
        guilty()
        work(0.1)`);
    assertMs(profile, /^main;guilty$/, 50);
  });

  test("a lone stall is [unplaced], although one function ran before it and after", async () => {
    const profile = await record(`${INNOCENT}
def guilty(): clock.ms += 50
def rounds():
    for _ in range(200): innocent()
    guilty()
    for _ in range(200): innocent()
def main(): rounds()`);
    assertMs(profile, /^main;rounds;\[unplaced\]$/, 50);
    assertMs(profile, /innocent/, 0);
  });

  for (const count of [3, 3000]) {
    test(`a C function is not blamed for a stall in one of its ${count} calls of Python`, async () => {
      const profile = await record(`
def key(index):
    if index == 1: clock.ms += 1
    return index
def main():
    for _ in range(50): max(range(${count}), key=key)`);
      assertMs(profile, /^main;(builtins\.max;)?(key|\[unplaced\])$/, 50, 8);
      assertMs(profile, /builtins\.max$/, 0, 5); // the hooks between its calls take some of that
    });
  }

  test("a C function has the time from before it calls Python", async () => {
    const profile = await record(`import itertools
def last(): yield
def main(): log.extend(itertools.chain(range(300_000), last()))`);
    assertMs(profile, /^main;list\.extend$/, 30);
  });

  test("a generator is not blamed for its consumer's stalls", async () => {
    const profile = await record(`
def innocent():
    for _ in range(50):
        for _ in range(500): pass
        yield
def main():
    for _ in innocent(): clock.ms += 1`);
    assertMs(profile, /^main(;\[unplaced\])?$/, 50);
  });

  for (const ticks of [60, 10]) {
    test(`short phases of ${ticks} slow ticks get their share beside quick ones`, async () => {
      const profile = await record(`
def slow():
    for _ in range(${ticks}): clock.ms += ${0.3 / ticks}
def quick():
    for _ in range(1500): clock.ms += 0.0002
def main():
    for _ in range(900): slow(); quick()`);
      assertMs(profile, /^main;slow/, 270, 16);
      assertMs(profile, /^main;quick/, 270, 16);
    });
  }

  test("quick code gets its share between long calls, which use up none of its ticks", async () => {
    const source = `
def quick():
    for _ in range(2000): clock.ms += 0.00004
large = [0] * 3000
def copy():
    copied = [*large]
    clock.ms += 0.2
def innocent(): pass
def main():
    for _ in range(4000): copy(); innocent(); spend(0.3); quick(); spend(0.03)`;
    const profile = await record(source, { intervalMs: 1 });
    assertMs(profile, /^main;quick$/, 320, 60);
  });

  test("slow ticks are still placed when deadlines are far apart", async () => {
    const source = `
def slow():
    for _ in range(40): clock.ms += 0.005
def quick():
    for _ in range(1000): clock.ms += 0.0002
def main():
    for _ in range(2500): slow(); quick()`;
    const profile = await record(source, { intervalMs: 1 });
    assertMs(profile, /^main;slow$/, 500, 80);
    assertMs(profile, /unplaced/, 0, 30);
  });
});
