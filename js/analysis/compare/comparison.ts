import { sumOf } from "../../base/maps.js";
import type { Profile } from "../../trace/model/profile.js";
import { atCommonDetail } from "./columns.js";
import { matchFunctions } from "./matching.js";
import { isProgramWork, measureRun, type Measure, type MeasuredRun } from "./measured.js";
import {
  alarmThreshold,
  commonScale,
  differenceVariance,
  RUN_TO_RUN_VARIATION,
  type EstimatePair,
} from "./statistics.js";

/** The allowance for the machine's speed when the traces cannot show it. */
const UNKNOWN_SPEED_VARIATION = 0.1;

/**
 * `slower` and `faster`: it changed, and not as the other functions did.
 * `larger share` and `smaller share`: it did not follow a change in the others.
 * `in step`: it changed as the others did.
 */
export type Verdict = "slower" | "faster" | "larger share" | "smaller share" | "in step" | "noise";

export interface FunctionChange {
  /** In the later trace, if it is there. */
  readonly name: string;
  /** Null for a function that only the later trace has. */
  readonly beforeName: string | null;
  readonly beforeMs: number;
  readonly afterMs: number;
  readonly changeMs: number;
  /** The largest change, up or down, that would be taken for noise. */
  readonly errorMs: number;
  readonly verdict: Verdict;
}

export interface Comparison {
  readonly measure: Measure;
  /** Without `[idle]` and `[profiler]`. */
  readonly beforeMs: number;
  readonly afterMs: number;
  /** The factor by which nearly all functions changed. Null if too few have enough samples. */
  readonly commonScale: number | null;
  /** By verdict, and then the largest change first. */
  readonly functions: readonly FunctionChange[];
}

interface Row extends Readonly<Record<Measure, EstimatePair>> {
  readonly name: string;
  readonly beforeName: string | null;
}

const RANKS: Readonly<Record<Verdict, number>> = {
  slower: 0,
  faster: 0,
  "larger share": 1,
  "smaller share": 1,
  "in step": 2,
  noise: 2,
};

export function compareProfiles(earlier: Profile, later: Profile, measure: Measure): Comparison {
  const [comparedEarlier, comparedLater] = atCommonDetail(earlier, later);
  const [before, after] = [measureRun(comparedEarlier), measureRun(comparedLater)];
  const allRows = pairedRows(before, after).filter(({ name }) => isProgramWork(name));
  const scale = commonScale(allRows.map(({ self }) => self));
  const variation = scale === undefined ? UNKNOWN_SPEED_VARIATION : RUN_TO_RUN_VARIATION;
  const rows = allRows.filter((row) => sizeOf(row[measure]) > 0);
  const sizeOfAll = sumOf(rows, (row) => sizeOf(row[measure]));

  // Large functions get the more sensitive tests, so a crowd of tiny ones cannot hide them.
  const errorOf = (pair: EstimatePair, factor: number): number =>
    alarmThreshold(sizeOf(pair) / sizeOfAll) *
    Math.sqrt(differenceVariance(pair, factor) + (variation * factor * pair.before.ms) ** 2);
  const directionOf = (pair: EstimatePair, factor: number): number => {
    const excessMs = pair.after.ms - factor * pair.before.ms;
    return Math.abs(excessMs) > errorOf(pair, factor) ? Math.sign(excessMs) : 0;
  };

  const functions = rows.map(({ name, beforeName, [measure]: pair }) => ({
    name,
    beforeName,
    beforeMs: pair.before.ms,
    afterMs: pair.after.ms,
    changeMs: pair.after.ms - pair.before.ms,
    errorMs: errorOf(pair, 1),
    verdict: verdictOf(directionOf(pair, 1), directionOf(pair, scale ?? 1)),
  }));
  return {
    measure,
    beforeMs: before.busyMs,
    afterMs: after.busyMs,
    commonScale: scale ?? null,
    functions: functions.sort(
      (a, b) => RANKS[a.verdict] - RANKS[b.verdict] || Math.abs(b.changeMs) - Math.abs(a.changeMs),
    ),
  };
}

function sizeOf({ before, after }: EstimatePair): number {
  return before.ms + after.ms;
}

/** Each direction is 1, -1, or 0 for no more than noise. */
function verdictOf(inTime: number, besideOthers: number): Verdict {
  if (besideOthers === 0) {
    return inTime === 0 ? "noise" : "in step";
  }
  if (inTime === besideOthers) {
    return inTime > 0 ? "slower" : "faster";
  }
  return besideOthers > 0 ? "larger share" : "smaller share";
}

function pairedRows(before: MeasuredRun, after: MeasuredRun): Row[] {
  const matches = matchFunctions(before, after);
  const matched = new Set(matches.values());
  const pairs = [
    ...after.functions.map((later) => ({ earlier: matches.get(later), later, named: later })),
    ...before.functions
      .filter((earlier) => !matched.has(earlier))
      .map((earlier) => ({ earlier, later: undefined, named: earlier })),
  ];
  return pairs.map(({ earlier, later, named }) => ({
    name: named.frame.name,
    beforeName: earlier?.frame.name ?? null,
    self: { before: earlier?.self ?? before.nothing, after: later?.self ?? after.nothing },
    total: { before: earlier?.total ?? before.nothing, after: later?.total ?? after.nothing },
  }));
}
