import assert from "node:assert/strict";
import { test } from "node:test";
import { errorOf, measure, TOLERANCE, worstOf } from "../../bench/accuracy/measure.js";

/** Phases shorter than the interval are sampled by chance, and need more samples to settle. */
function secondsFor({ phases }) {
  return phases.some(({ ms }) => ms < 1) ? 4 : 1.5;
}

/**
 * One test for each program of the accuracy benchmark, on a machine whose clock never varies.
 * A shorter interval gets as many samples sooner, but not if the program is about the interval.
 */
export function testAccuracy(machine, scenarios, quickIntervalMs = 1, repeats = 1) {
  for (const scenario of scenarios) {
    test(`shares are within ${TOLERANCE} points: ${scenario.name}`, async () => {
      const intervalMs = scenario.periodMs ?? Math.max(quickIntervalMs, scenario.clockStepMs ?? 0);
      const seconds = secondsFor(scenario) * intervalMs * repeats;
      const shares = await measure(machine, scenario, seconds, intervalMs);

      assert.ok(errorOf(worstOf(shares)) <= TOLERANCE, JSON.stringify(shares));
      const first = shares.find(({ frame }) => frame === scenario.phases[0].kind);
      assert.ok(first.truth > 2 * TOLERANCE || scenario.timerMs, "the phase is too short to tell");
    });
  }
}
