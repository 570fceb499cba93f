// How `diff` and `check` tell a change in a function's time from chance.
//
// Two traces of one program differ for three reasons: sampling, the machine's speed, and the plain
// variation between runs. A change is reported only if it stands out from all three.
//
// Sampling. Samples fall on a function by chance, so its time is a Poisson count, with a variance
// of the time multiplied by one sample's weight, the grain. The reader adds that up for each stack.
// A function that drew few samples by luck would also claim a small error, so a side never gets
// less variance than it would have if nothing had changed, with the time pooled from both sides.
//
// Speed. A slower machine or a longer run scales every function alike. Each function whose ratio
// is known well enough is a witness to that factor, and all the small ones together are one more.
// The common scale is their median, weighted by precision, which a few real changes cannot move.
// If a quarter of the witnesses, by number or by time, rule out so large a factor, then it is the
// majority that changed, and the scale falls back to what the doubters show.
//
// Variation. What remains is allowed for as a fixed part of each time, RUN_TO_RUN_VARIATION.
//
// comparison.ts then tests each function twice: against its old time, and against that time scaled.
// The two answers give its verdict. Hundreds of tests would raise false alarms, so they divide
// FALSE_ALARM_RATE among them in proportion to their time, which keeps large functions sensitive.
// growth.ts makes one such test for each budget, against the limit and for sampling error alone.

import { sumOf } from "../../base/maps.js";
import type { Estimate } from "./measured.js";

/** The chance that sampling alone raises any alarm in a whole comparison. */
const FALSE_ALARM_RATE = 0.05;
/** How much a function's time varies between runs for reasons other than sampling. */
export const RUN_TO_RUN_VARIATION = 0.07;
/** A ratio less certain than this says nothing of the machine's speed. */
const MOST_WITNESS_ERROR = 0.4;

export interface EstimatePair {
  readonly before: Estimate;
  readonly after: Estimate;
}

/**
 * How many standard errors make an alarm in one of many tests. By Bonferroni's rule the tests
 * divide the rate of false alarms among them, and `part` is this one's fraction of it.
 */
export function alarmThreshold(part: number): number {
  // The two-sided quantile of the normal distribution, from its tail's expansion. Within 2%.
  const leadingTerm = -2 * Math.log(FALSE_ALARM_RATE * part);
  return Math.sqrt(leadingTerm - Math.log((leadingTerm * Math.PI) / 2));
}

/** The variance of `after - scale * before`, if the function in truth changed by just `scale`. */
export function differenceVariance({ before, after }: EstimatePair, scale: number): number {
  // A side with few samples by chance would also claim a small error, so both estimate the time.
  const samples = before.ms / before.grainMs + after.ms / after.grainMs;
  const likelyMs = samples / (1 / before.grainMs + scale / after.grainMs);
  return (
    scale ** 2 * Math.max(before.variance, before.grainMs * likelyMs) +
    Math.max(after.variance, after.grainMs * scale * likelyMs)
  );
}

interface Witness {
  readonly ms: number;
  readonly logRatio: number;
  readonly error: number;
}

/**
 * The factor by which nearly all functions changed, as they do on a slower machine or in a longer
 * run. Undefined if fewer than two have the samples to tell.
 */
export function commonScale(pairs: readonly EstimatePair[]): number | undefined {
  const isSure = ({ error }: Witness): boolean => error <= MOST_WITNESS_ERROR;
  const smallOnes = pairs.filter((pair) => !isSure(witnessOf(pair)));
  const together = {
    before: sumEstimates(smallOnes.map(({ before }) => before)),
    after: sumEstimates(smallOnes.map(({ after }) => after)),
  };
  const witnesses = [...pairs, together].map(witnessOf).filter(isSure);
  if (witnesses.length < 2) {
    return undefined;
  }
  const byRatio = witnesses.toSorted((a, b) => a.logRatio - b.logRatio);
  const median = quantile(byRatio, 0.5, ({ error }) => 1 / error).logRatio;
  const direction = Math.sign(median);

  // If a quarter of them, by number or by time, rule out so large a change, then it is not common.
  const reachOf = ({ logRatio, error }: Witness): number => direction * logRatio + 2 * error;
  const byReach = witnesses.toSorted((a, b) => reachOf(a) - reachOf(b));
  const doubter = [() => 1, ({ ms }: Witness) => ms]
    .map((weightOf) => quantile(byReach, 0.25, weightOf))
    .find((witness) => reachOf(witness) < Math.abs(median));
  return Math.exp(doubter ? direction * Math.max(0, direction * doubter.logRatio) : median);
}

function witnessOf({ before, after }: EstimatePair): Witness {
  const relativeVariance = before.variance / before.ms ** 2 + after.variance / after.ms ** 2;
  return {
    ms: Math.min(before.ms, after.ms),
    logRatio: Math.log(after.ms / before.ms),
    error: Math.sqrt(relativeVariance + RUN_TO_RUN_VARIATION ** 2),
  };
}

function sumEstimates(estimates: readonly Estimate[]): Estimate {
  return {
    ms: sumOf(estimates, ({ ms }) => ms),
    variance: sumOf(estimates, ({ variance }) => variance),
    grainMs: estimates[0]?.grainMs ?? 0,
  };
}

/** `sorted` is not empty. */
function quantile(
  sorted: readonly Witness[],
  fraction: number,
  weightOf: (witness: Witness) => number,
): Witness {
  let rest = fraction * sumOf(sorted, weightOf);
  return sorted.find((witness) => (rest -= weightOf(witness)) <= 0) as Witness;
}
