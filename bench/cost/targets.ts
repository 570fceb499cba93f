import { type Comparison, titleOf } from "./comparisons.js";
import { formatEstimate } from "./format.js";
import type { Program } from "./programs.js";
import { estimateOverall, estimateRatio, judge, judgeFloor, type Judgement } from "./statistics.js";
import type { Timings } from "./timings.js";

export interface Finding extends Judgement {
  readonly target: string;
  readonly measured: string;
}

/** Sizes have no noise to speak of, and so no interval. */
export function judgeSize(what: string, size: number, bound: number): Finding {
  return {
    target: `${what} <= ${bound}`,
    measured: size.toFixed(1),
    ...judge({ ratio: size, low: size, high: size }, bound),
  };
}

/** Real libraries and compute programs are judged apart, so that neither can hide the other. */
export function judgeComparison(
  comparison: Comparison,
  programs: readonly Program[],
  timings: Timings,
): Finding[] {
  const { judgedOn } = comparison;
  const groups =
    judgedOn === undefined ? [...new Set(programs.map(({ kind }) => kind))] : [judgedOn];
  return groups.flatMap((group) => {
    const names = programs
      .filter(({ kind, name }) =>
        typeof group === "object" ? group.includes(name) : kind === group,
      )
      .map(({ name }) => name);
    const title = `${titleOf(comparison)} on ${String(group)}`;
    return names.length > 0 ? judgeGroup(title, comparison, names, timings) : [];
  });
}

/** One finding for each bound that the comparison has. That for programs names the worst. */
function judgeGroup(
  title: string,
  comparison: Comparison,
  names: readonly string[],
  timings: Timings,
): Finding[] {
  const { meanBound, meanFloor, programBound } = comparison;
  const mean = estimateOverall(names.map((name) => timings.ratios(name, comparison)));
  const measured = formatEstimate(mean);
  const findings: Finding[] = [];

  if (meanBound !== undefined) {
    findings.push({
      target: `${title}, mean <= ${meanBound}`,
      measured,
      ...judge(mean, meanBound),
    });
  }
  if (meanFloor !== undefined) {
    const target = `${title}, mean >= ${meanFloor}`;
    findings.push({ target, measured, ...judgeFloor(mean, meanFloor) });
  }
  if (programBound !== undefined) {
    const { name, estimate } = names
      .map((name) => ({ name, estimate: estimateRatio(timings.ratios(name, comparison)) }))
      .reduce((worst, next) => (next.estimate.ratio > worst.estimate.ratio ? next : worst));
    findings.push({
      target: `${title}, each program <= ${programBound}`,
      measured: `${formatEstimate(estimate)} ${name}`,
      ...judge(estimate, programBound),
    });
  }
  return findings;
}
