// How alike two lists of counts are, whatever their scales.

import { sumOf } from "../../base/maps.js";

type Counts = readonly number[];

/** Each count as a part of their sum. */
export function shares(counts: Counts): number[] {
  const total = sumOf(counts, (count) => count);
  return counts.map((count) => (total === 0 ? 0 : count / total));
}

/** The part of the weight that both put in the same place. Two lists of zeros agree. */
export function overlap(a: Counts, b: Counts): number {
  if ([...a, ...b].every((count) => count === 0)) {
    return 1;
  }
  const sharesOfB = shares(b);
  const common = shares(a).map((share, index) => Math.min(share, sharesOfB[index] ?? 0));
  return sumOf(common, (share) => share);
}

/** Spearman's coefficient. A list with all counts equal has no order, and agrees only with another. */
export function rankCorrelation(a: Counts, b: Counts): number {
  const [ranksOfA, ranksOfB] = [centredRanks(a), centredRanks(b)];
  const [spreadOfA, spreadOfB] = [dot(ranksOfA, ranksOfA), dot(ranksOfB, ranksOfB)];
  if (spreadOfA === 0 || spreadOfB === 0) {
    return spreadOfA === spreadOfB ? 1 : 0;
  }
  return dot(ranksOfA, ranksOfB) / Math.sqrt(spreadOfA * spreadOfB);
}

/** Equal counts share the mean of their ranks, and the mean of all is 0. */
function centredRanks(counts: Counts): number[] {
  const places = counts.toSorted((a, b) => a - b).map((count, rank) => [count, rank] as const);
  const last = new Map(places);
  const first = new Map(places.toReversed());
  return counts.map(
    (count) => ((first.get(count) ?? 0) + (last.get(count) ?? 0) - (counts.length - 1)) / 2,
  );
}

function dot(a: Counts, b: Counts): number {
  return a.reduce((sum, each, index) => sum + each * (b[index] ?? 0), 0);
}
