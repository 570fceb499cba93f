import { type Comparison, titleOf } from "./comparisons.js";
import { formatEstimate } from "./format.js";
import type { Program } from "./programs.js";
import { estimateOverall, estimateRatio, judge, judgeFloor, type Verdict } from "./statistics.js";
import type { Timings } from "./timings.js";

export interface Finding {
  readonly target: string;
  readonly measured: string;
  readonly verdict: Verdict;
}

const WORST_FIRST: readonly Verdict[] = ["missed", "undecided", "met"];

/** Sizes have no noise to speak of, and so no interval. */
export function judgeSize(what: string, size: number, bound: number): Finding {
  return {
    target: `${what} <= ${bound}`,
    measured: size.toFixed(1),
    verdict: size <= bound ? "met" : "missed",
  };
}

/** One finding for each bound that the comparison has. That for programs names the worst. */
export function judgeComparison(
  comparison: Comparison,
  allPrograms: readonly Program[],
  timings: Timings,
): Finding[] {
  const { meanBound, meanFloor, programBound, judgedOn } = comparison;
  const programs = allPrograms.filter(({ kind, name }) =>
    typeof judgedOn === "object" ? judgedOn.includes(name) : kind === (judgedOn ?? kind),
  );
  if (programs.length === 0) {
    return [];
  }
  const title = titleOf(comparison) + (judgedOn === undefined ? "" : ` on ${String(judgedOn)}`);
  const mean = estimateOverall(programs.map(({ name }) => timings.ratios(name, comparison)));
  const findings: Finding[] = [];

  if (meanBound !== undefined) {
    findings.push({
      target: `${title}, mean <= ${meanBound}`,
      measured: formatEstimate(mean),
      verdict: judge(mean, meanBound),
    });
  }

  if (meanFloor !== undefined) {
    findings.push({
      target: `${title}, mean >= ${meanFloor}`,
      measured: formatEstimate(mean),
      verdict: judgeFloor(mean, meanFloor),
    });
  }

  if (programBound !== undefined) {
    const byProgram = programs
      .map(({ name }) => ({ name, estimate: estimateRatio(timings.ratios(name, comparison)) }))
      .sort((a, b) => b.estimate.ratio - a.estimate.ratio)
      .map(({ name, estimate }) => ({
        target: `${title}, each program <= ${programBound}`,
        measured: `${formatEstimate(estimate)} ${name}`,
        verdict: judge(estimate, programBound),
      }))
      .sort((a, b) => WORST_FIRST.indexOf(a.verdict) - WORST_FIRST.indexOf(b.verdict));
    findings.push(...byProgram.slice(0, 1));
  }
  return findings;
}
