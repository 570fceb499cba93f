// The programs of the accuracy benchmark, on a clock that counts work and so never varies.
import assert from "node:assert/strict";
import { test } from "node:test";
import { onWorkClock } from "../../bench/accuracy/machines.js";
import { errorOf, measure, TOLERANCE, worstOf } from "../../bench/accuracy/measure.js";
import { SCENARIOS } from "../../bench/accuracy/scenarios.js";

/** Phases shorter than the interval are sampled by chance, and need more samples to settle. */
function secondsFor({ phases }) {
  return phases.some(({ ms }) => ms < 1) ? 4 : 1.5;
}

for (const scenario of SCENARIOS) {
  test(`shares are within ${TOLERANCE} points: ${scenario.name}`, async () => {
    const shares = await measure(onWorkClock, scenario, secondsFor(scenario));

    assert.ok(errorOf(worstOf(shares)) <= TOLERANCE, JSON.stringify(shares));
    const first = shares.find(({ frame }) => frame === scenario.phases[0].kind);
    assert.ok(first.truth > 2 * TOLERANCE || scenario.timerMs, "the phase is too short to tell");
  });
}
