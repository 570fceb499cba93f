import { requireAllocations } from "../trace/allocation-summary.js";
import { findFrame } from "../trace/frame-lookup.js";
import type { Frame, Profile } from "../trace/profile.js";
import { tallyFrames } from "../trace/tally.js";
import type { Growth } from "./growth.js";
import type { Measure } from "./measured.js";
import { alarmThreshold } from "./statistics.js";

/** Sums of doubles may pass a limit that they only meet. */
const ROUNDING = 1e-9;

/** `share` and `growth` are fractions: 0.1 for 10%. */
export type Unit = "ms" | "share" | "bytes" | "growth";

export interface Budget {
  /** Any name that `findFrame` takes. */
  readonly name: string;
  readonly measure: Measure;
  readonly unit: Unit;
  readonly limit: number;
}

export interface BudgetResult extends Budget {
  /** In the budget's unit. Growth from no time at all is infinite. */
  readonly value: number;
  /** `noise` is growth that is over the limit, but by less than its sampling error. */
  readonly verdict: "kept" | "noise" | "broken";
}

/** Throws a TraceQueryError for a budget that names no function, or that needs allocations. */
export function checkBudgets(
  profile: Profile,
  budgets: readonly Budget[],
  sinceBaseline?: Growth,
): BudgetResult[] {
  const threshold = alarmThreshold(1 / budgets.filter(({ unit }) => unit === "growth").length);

  return budgets.map((budget) => {
    const frame = sinceBaseline?.findFrame(budget.name) ?? findFrame(profile, budget.name);
    const named = { ...budget, name: frame.name };
    if (budget.unit !== "growth") {
      return judged(named, amountOf(frame, budget, profile), true);
    }
    if (sinceBaseline === undefined) {
      throw new TypeError("a budget on growth needs a baseline");
    }
    const { growth, errorsOver } = sinceBaseline.of(frame, budget.measure, budget.limit);
    return judged(named, growth, errorsOver > threshold);
  });
}

function amountOf(frame: Frame, { measure, unit }: Budget, profile: Profile): number {
  const amounts =
    unit === "bytes"
      ? tallyFrames(requireAllocations(profile).stacks, ({ bytes }) => bytes)
      : tallyFrames(profile.stacks, ({ ms }) => ms);
  const amount = amounts.get(frame)?.[measure] ?? 0;
  return unit === "share" ? amount / profile.durationMs : amount;
}

function judged(budget: Budget, value: number, isSure: boolean): BudgetResult {
  if (value <= budget.limit + ROUNDING) {
    return { ...budget, value, verdict: "kept" };
  }
  return { ...budget, value, verdict: isSure ? "broken" : "noise" };
}
