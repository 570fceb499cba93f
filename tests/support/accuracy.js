import assert from "node:assert/strict";
import { test } from "node:test";
import { errorOf, measure, TOLERANCE, worstOf } from "../../bench/accuracy/measure.js";

/**
 * Any change to an engine draws the samples afresh, so a run may miss by chance. It is then made
 * again with more samples. At the last size chance is worth under a point, and a miss is a bias.
 */
const SAMPLE_COUNTS = [1500, 6000, 24_000];

/**
 * One test for each program of the accuracy benchmark, on a machine whose clock never varies.
 * A shorter interval gets as many samples sooner, but not if the program is about the interval.
 */
export function testAccuracy(machine, scenarios, quickIntervalMs = 1) {
  for (const scenario of scenarios) {
    test(`shares are within ${TOLERANCE} points: ${scenario.name}`, async () => {
      const intervalMs = scenario.periodMs ?? Math.max(quickIntervalMs, scenario.clockStepMs ?? 0);
      let shares;
      for (const samples of SAMPLE_COUNTS) {
        shares = await measure(machine, scenario, (samples * intervalMs) / 1000, intervalMs);
        if (errorOf(worstOf(shares)) <= TOLERANCE) {
          break;
        }
      }

      assert.ok(errorOf(worstOf(shares)) <= TOLERANCE, JSON.stringify(shares));
      const first = shares.find(({ frame }) => frame === scenario.phases[0].kind);
      assert.ok(first.truth > 2 * TOLERANCE || scenario.timerMs, "the phase is too short to tell");
    });
  }
}
