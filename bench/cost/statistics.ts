const CONFIDENCE = 0.95;
const BISECTIONS = 60;

/** A ratio with its 95% interval. One observation bounds nothing: 0 to Infinity. */
export interface Estimate {
  readonly ratio: number;
  readonly low: number;
  readonly high: number;
}

export interface Judgement {
  readonly verdict: "met" | "missed";
  /** The interval includes the bound, so more rounds could turn the verdict. */
  readonly isClose: boolean;
}

function mean(values: readonly number[]): number {
  return values.reduce((sum, value) => sum + value, 0) / values.length;
}

export function geometricMean(values: readonly number[]): number {
  return Math.exp(mean(values.map(Math.log)));
}

/** The integral of cos^power from 0 to `angle`, by the reduction formula. */
function cosinePowerIntegral(power: number, angle: number): number {
  const isOdd = power % 2 === 1;
  let integral = isOdd ? Math.sin(angle) : angle;
  for (let n = isOdd ? 3 : 2; n <= power; n += 2) {
    integral = (Math.cos(angle) ** (n - 1) * Math.sin(angle) + (n - 1) * integral) / n;
  }
  return integral;
}

/** Student's two-sided 95% value. With t = sqrt(n) tan(angle), the density is cos^(n-1). */
export function studentT(degreesOfFreedom: number): number {
  const power = degreesOfFreedom - 1;
  let low = 0;
  let high = Math.PI / 2;
  const wanted = CONFIDENCE * cosinePowerIntegral(power, high);
  for (let step = 0; step < BISECTIONS; step++) {
    const middle = (low + high) / 2;
    if (cosinePowerIntegral(power, middle) < wanted) {
      low = middle;
    } else {
      high = middle;
    }
  }
  return Math.sqrt(degreesOfFreedom) * Math.tan(low);
}

/** The geometric mean of independent ratios, with an interval taken on their logarithms. */
export function estimateRatio(ratios: readonly number[]): Estimate {
  const ratio = geometricMean(ratios);
  const degreesOfFreedom = ratios.length - 1;
  if (degreesOfFreedom < 1) {
    return { ratio, low: 0, high: Infinity };
  }
  const squares = ratios.map((value) => Math.log(value / ratio) ** 2);
  const standardError = Math.sqrt(mean(squares) / degreesOfFreedom);
  const margin = Math.exp(studentT(degreesOfFreedom) * standardError);
  return { ratio, low: ratio / margin, high: ratio * margin };
}

/**
 * The geometric mean over programs, given each program's ratios by round. The programs are fixed
 * and only the noise is random, so each round is one observation.
 */
export function estimateOverall(ratiosByProgram: readonly (readonly number[])[]): Estimate {
  const rounds: number[][] = [];
  for (const ratios of ratiosByProgram) {
    ratios.forEach((ratio, round) => (rounds[round] ??= []).push(ratio));
  }
  return estimateRatio(rounds.map(geometricMean));
}

export function judge({ ratio, low, high }: Estimate, bound: number): Judgement {
  return { verdict: ratio <= bound ? "met" : "missed", isClose: low <= bound && bound < high };
}

/** The same rule for a ratio that must be at least `floor`. */
export function judgeFloor({ ratio, low, high }: Estimate, floor: number): Judgement {
  return judge({ ratio: 1 / ratio, low: 1 / high, high: 1 / low }, 1 / floor);
}
