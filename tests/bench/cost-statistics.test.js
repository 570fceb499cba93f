import assert from "node:assert/strict";
import { test } from "node:test";
import { estimateOverall, estimateRatio, judge, studentT } from "../../bench/cost/statistics.ts";

function assertNear(actual, expected) {
  assert.ok(Math.abs(actual - expected) < 0.001, `${actual} is not near ${expected}`);
}

test("Student's t agrees with the published table", () => {
  const table = { 1: 12.706, 2: 4.303, 3: 3.182, 4: 2.776, 9: 2.262, 30: 2.042, 1000: 1.962 };
  for (const [degreesOfFreedom, value] of Object.entries(table)) {
    assertNear(studentT(Number(degreesOfFreedom)), value);
  }
});

test("an interval is taken on the logarithms", () => {
  // Their mean is 0.2 and their standard deviation 0.1.
  const { ratio, low, high } = estimateRatio([0.1, 0.2, 0.3].map(Math.exp));
  const margin = (4.303 * 0.1) / Math.sqrt(3);
  assertNear(Math.log(ratio), 0.2);
  assertNear(Math.log(low), 0.2 - margin);
  assertNear(Math.log(high), 0.2 + margin);
});

test("programs that differ from each other, but not between rounds, add no width", () => {
  const { low, high } = estimateOverall([
    [2, 2, 2],
    [8, 8, 8],
  ]);
  assertNear(low, 4);
  assertNear(high, 4);
});

test("a bound is met only when the mean is within it, and is close inside the interval", () => {
  const estimate = { ratio: 1.05, low: 1.02, high: 1.08 };
  assert.deepEqual(judge(estimate, 1.01), { verdict: "missed", isClose: false });
  assert.deepEqual(judge(estimate, 1.04), { verdict: "missed", isClose: true });
  assert.deepEqual(judge(estimate, 1.05), { verdict: "met", isClose: true });
  assert.deepEqual(judge(estimate, 1.08), { verdict: "met", isClose: false });
});

test("a single round is always close", () => {
  assert.equal(judge(estimateRatio([5]), 1.02).isClose, true);
  assert.equal(judge(estimateRatio([0.2]), 1.02).isClose, true);
});
