// How often a comparison raises an alarm, over seeded simulations of a program of 200 functions.

import assert from "node:assert/strict";
import { test } from "node:test";
import { compareProfiles } from "../../../dist/analysis/compare/comparison.js";

const PAIRS = 100;
const FRAMES = Array.from({ length: 200 }, (_, rank) => ({
  name: `f${rank}`,
  functionName: `f${rank}`,
  kind: "native",
  chunk: null,
  definedLine: 0,
  definedColumn: 0,
}));

/** The function of rank r takes 400 / (r + 1) ms, give or take 5%. */
function simulate(random, { intervalMs = 1, speed = 1, stallRate = 0, growth = {} }) {
  const stacks = FRAMES.map((frame, rank) => {
    const trueMs = (400 / (rank + 1) / speed) * (growth[rank] ?? 1) * (0.95 + 0.1 * random());
    const nextGap = () => -Math.log(1 - random()) * intervalMs;
    const stack = { locations: [{ frame, line: 0, tier: 0 }], ms: 0, variance: 0 };
    for (let at = nextGap(); at < trueMs; at += nextGap()) {
      const ms = intervalMs * (0.5 + random()) + (random() < stallRate ? 8 : 0);
      stack.ms += ms;
      stack.variance += ms * ms;
    }
    return stack;
  });
  return { intervalMs, clockStepMs: 0, frames: FRAMES, stacks: stacks.filter(({ ms }) => ms > 0) };
}

/** In how many of the pairs of runs `isAlarm` holds for some function. */
function countAlarms(before, after, isAlarm) {
  let state = 20240229;
  const random = () => (state = (state * 48271) % 2147483647) / 2147483647;
  const comparisons = Array.from({ length: PAIRS }, () =>
    compareProfiles(simulate(random, before), simulate(random, after), "self"),
  );
  return comparisons.filter(({ functions }) => functions.some(isAlarm)).length;
}

const CONDITIONS = {
  "the same machine": [{}, {}],
  "a slower machine or a longer run": [{}, { speed: 0.5 }],
  "a faster machine": [{}, { speed: 1.4 }],
  "a finer interval": [{ intervalMs: 5 }, { intervalMs: 0.25 }],
  "a coarser interval": [{ intervalMs: 0.25 }, { intervalMs: 5 }],
  "a machine that stalls": [{ stallRate: 0.03 }, { stallRate: 0.06 }],
};

for (const [description, [before, after]] of Object.entries(CONDITIONS)) {
  test(`with ${description}, at most 5% of unchanged programs raise an alarm`, () => {
    const alarms = countAlarms(before, after, ({ verdict }) => !/noise|in step/.test(verdict));

    assert.ok(alarms <= 0.05 * PAIRS, `${alarms} false alarms`);
  });

  test(`with ${description}, a large function that triples is found`, () => {
    const isFound = ({ name, verdict }) => name === "f1" && verdict === "slower";
    const found = countAlarms(before, { ...after, growth: { 1: 3 } }, isFound);

    assert.ok(found >= 0.9 * PAIRS, `found ${found} times`);
  });
}
