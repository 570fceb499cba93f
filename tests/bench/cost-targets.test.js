import assert from "node:assert/strict";
import { test } from "node:test";
import { judgeComparison } from "../../bench/cost/targets.ts";
import { Timings } from "../../bench/cost/timings.ts";

const COMPARISON = { subject: "perf", reference: "plain", meanBound: 1.5, programBound: 1.08 };

/** The machine gets slower with every round, which pairing must cancel. */
function timingsWith(ratiosByProgram) {
  const timings = new Timings();
  for (const [program, ratios] of Object.entries(ratiosByProgram)) {
    ratios.forEach((ratio, round) => {
      const seconds = 2 ** round;
      timings.add(program, "plain", `checksum\n${seconds}\n`);
      timings.add(program, "perf", `checksum\n${seconds * ratio}\n`);
    });
  }
  return timings;
}

test("ratios pair the runs of one round", () => {
  const timings = timingsWith({ sorting: [1.5, 1.25, 1] });
  assert.deepEqual(timings.ratios("sorting", COMPARISON), [1.5, 1.25, 1]);
});

test("a surely slow program is named ahead of a noisy one that looks slower", () => {
  const timings = timingsWith({ quick: [1, 1, 1], noisy: [0.9, 1.3, 1.7], slow: [1.1, 1.1, 1.1] });
  const [mean, eachProgram] = judgeComparison(COMPARISON, ["quick", "noisy", "slow"], timings);
  assert.equal(mean.verdict, "met");
  assert.equal(eachProgram.verdict, "missed");
  assert.equal(eachProgram.measured, "1.100 [1.100, 1.100] slow");
});

test("a checksum that differs between configurations is an error", () => {
  const timings = timingsWith({ sorting: [1] });
  assert.throws(() => timings.add("sorting", "wasmoon", "other\n1\n"), /"other" under wasmoon/);
});

test("a run that ends before printing its time is an error", () => {
  assert.throws(() => new Timings().add("sorting", "plain", "sorting\t12\n"), /no checksum/);
});
