import { sumOf } from "../../base/maps.js";
import { FunctionIndex, haveSameGraph, pairFunctions } from "../../runtimes/lua/pgo/matching.js";
import { foldRepeats } from "./merge.js";
import { overlap, rankCorrelation, shares } from "./overlap.js";
import { frameNamerOf, type PgoFunction, type PgoProfile } from "../../runtimes/lua/pgo/profile.js";

export interface Scores {
  readonly blockOverlap: number;
  readonly edgeOverlap: number;
  readonly spearman: number;
}

/** A `changed` function has other code in each PGO profile, and so has a row for each. */
export type Presence = "both" | "only A" | "only B" | "changed";

export interface FunctionComparison extends Scores {
  /** As its frame reads. */
  readonly name: string;
  readonly presence: Presence;
  /** Its part of each PGO profile's block counts. */
  readonly shareA: number;
  readonly shareB: number;
  /** The mean of those. */
  readonly weight: number;
  readonly a: PgoFunction | undefined;
  readonly b: PgoFunction | undefined;
}

export interface PgoComparison extends Scores {
  /** How far they agree on which functions are hot. */
  readonly functionOverlap: number;
  /** First those that take the most from the overall block overlap. */
  readonly functions: readonly FunctionComparison[];
}

type Pair = Pick<FunctionComparison, "a" | "b" | "presence">;

const NO_AGREEMENT: Scores = { blockOverlap: 0, edgeOverlap: 0, spearman: 0 };

export function countsOf(parts: readonly { readonly count: number }[] = []): number[] {
  return parts.map(({ count }) => count);
}

/** Those that ran, each once. */
export function countedFunctions({ functions }: PgoProfile): PgoFunction[] {
  return foldRepeats(functions).filter(({ blocks }) => blocks.some(({ count }) => count > 0));
}

/** Each profile must have a function that ran. One that only one of them has scores 0. */
export function comparePgoProfiles(a: PgoProfile, b: PgoProfile): PgoComparison {
  const pairs = pairUp(countedFunctions(a), countedFunctions(b));
  const sharesOf = (side: "a" | "b", part: "blocks" | "edges"): number[] =>
    shares(pairs.map((pair) => sumOf(countsOf(pair[side]?.[part]), (count) => count)));
  const [sharesA, sharesB] = [sharesOf("a", "blocks"), sharesOf("b", "blocks")];
  const nameOf = frameNamerOf(pairs.map(eitherOf));
  const functions = pairs.map((pair, index) => ({
    ...compareFunction(pair, sharesA[index] ?? 0, sharesB[index] ?? 0),
    name: nameOf(eitherOf(pair)),
  }));

  const meanOf = (score: keyof Scores, weights: readonly number[]): number =>
    rounded(functions.reduce((sum, each, at) => sum + each[score] * (weights[at] ?? 0), 0));
  const blockWeights = functions.map(({ weight }) => weight);
  // By blocks, a hot function that has no edges would count as agreement on edges.
  const edgeSharesB = sharesOf("b", "edges");
  const edgeWeights = shares(
    sharesOf("a", "edges").map((share, index) => share + (edgeSharesB[index] ?? 0)),
  );
  return {
    blockOverlap: meanOf("blockOverlap", blockWeights),
    edgeOverlap: meanOf("edgeOverlap", edgeWeights.some(Boolean) ? edgeWeights : blockWeights),
    spearman: meanOf("spearman", blockWeights),
    functionOverlap: rounded(overlap(sharesA, sharesB)),
    functions: functions.toSorted((x, y) => lostOverlap(y) - lostOverlap(x) || y.weight - x.weight),
  };
}

function lostOverlap({ weight, blockOverlap }: FunctionComparison): number {
  return weight * (1 - blockOverlap);
}

function pairUp(inA: readonly PgoFunction[], inB: readonly PgoFunction[]): Pair[] {
  const partners = [...pairFunctions(inA, inB)].filter(([a, b]) => haveSameGraph(a, b));
  const paired = new Set(partners.flat());
  const restOfA = inA.filter((each) => !paired.has(each));
  const restOfB = inB.filter((each) => !paired.has(each));
  const [indexOfA, indexOfB] = [new FunctionIndex(restOfA), new FunctionIndex(restOfB)];
  const hasChanged = (each: PgoFunction, others: FunctionIndex): boolean =>
    (others.find(each) ?? others.outdatedBy(each)) !== undefined;
  return [
    ...partners.map(([a, b]): Pair => ({ a, b, presence: "both" })),
    ...restOfA.map((a): Pair => ({
      a,
      b: undefined,
      presence: hasChanged(a, indexOfB) ? "changed" : "only A",
    })),
    ...restOfB.map((b): Pair => ({
      a: undefined,
      b,
      presence: hasChanged(b, indexOfA) ? "changed" : "only B",
    })),
  ];
}

function eitherOf({ a, b }: Pair): PgoFunction {
  return (a ?? b) as PgoFunction;
}

function compareFunction(
  pair: Pair,
  shareA: number,
  shareB: number,
): Omit<FunctionComparison, "name"> {
  const { a, b } = pair;
  return {
    ...pair,
    ...(a && b ? scoresOf(a, b) : NO_AGREEMENT),
    shareA,
    shareB,
    weight: (shareA + shareB) / 2,
  };
}

function scoresOf(a: PgoFunction, b: PgoFunction): Scores {
  return {
    blockOverlap: rounded(overlap(countsOf(a.blocks), countsOf(b.blocks))),
    edgeOverlap: rounded(overlap(countsOf(a.edges), countsOf(b.edges))),
    spearman: rounded(rankCorrelation(countsOf(a.blocks), countsOf(b.blocks))),
  };
}

/** Drops the noise that summing doubles leaves, so that full agreement is exactly 1. */
function rounded(fraction: number): number {
  return Number(fraction.toFixed(9));
}
