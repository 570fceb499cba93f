/*
 * Finds the costs at which each function's fuel is most nearly in proportion to its time.
 *
 * A function's fuel is a sum of costs, each times a known count, and its signals are taken for a
 * Poisson count whose mean is that fuel times a rate for the run. The likeliest costs are found by
 * expectation maximisation: share each function's signals among its payments, and scale each cost
 * by the signals that it got over those that it predicted. A cost is also credited with some
 * signals that agree with it, so one that the programs hardly pay stays as it is.
 */
import { getOrInsert, groupBy, sumOf } from "../../js/base/maps.js";

const ROUNDS = 500;
const AGREEING_SIGNALS = 40;
/** Where two costs always go together, either could otherwise take all. */
const MOST_CHANGE = 4;

export interface Run {
  /** `cost` is a name. Fuel that has none stays as it is, and so sets the unit. */
  readonly payments: readonly {
    readonly row: string;
    readonly cost?: string;
    readonly fuel: number;
  }[];
  readonly signals: ReadonlyMap<string, number>;
}

type Factors = ReadonlyMap<string, number>;

interface Prediction {
  readonly seen: number;
  readonly predicted: number;
  readonly parts: readonly { readonly cost?: string; readonly predicted: number }[];
}

/** Each row's payments, in the signals that they predict at the changed costs. */
function predict({ payments, signals }: Run, factors: Factors): Prediction[] {
  const scaled = payments.map(({ row, cost, fuel }) => ({
    row,
    cost,
    fuel: fuel * (factors.get(cost ?? "") ?? 1),
  }));
  const rate = sumOf(signals.values(), (count) => count) / sumOf(scaled, ({ fuel }) => fuel);
  return [...groupBy(scaled, ({ row }) => row)].map(([row, ofRow]) => ({
    seen: signals.get(row) ?? 0,
    predicted: rate * sumOf(ofRow, ({ fuel }) => fuel),
    parts: ofRow.map(({ cost, fuel }) => ({ cost, predicted: rate * fuel })),
  }));
}

function improve(runs: readonly Run[], factors: Factors): Factors {
  const sums = new Map<string, { got: number; predicted: number }>();
  for (const row of runs.flatMap((run) => predict(run, factors))) {
    for (const { cost, predicted } of row.parts) {
      if (cost !== undefined && predicted > 0) {
        const sum = getOrInsert(sums, cost, () => ({ got: 0, predicted: 0 }));
        sum.got += (row.seen * predicted) / row.predicted;
        sum.predicted += predicted / (factors.get(cost) ?? 1);
      }
    }
  }
  return new Map(
    [...sums].map(([cost, { got, predicted }]) => {
      const factor = (got + AGREEING_SIGNALS) / (predicted + AGREEING_SIGNALS);
      return [cost, Math.min(Math.max(factor, 1 / MOST_CHANGE), MOST_CHANGE)];
    }),
  );
}

/** What to multiply each cost by. */
export function fitFactors(runs: readonly Run[]): Factors {
  let factors: Factors = new Map();
  for (let round = 0; round < ROUNDS; round++) {
    factors = improve(runs, factors);
  }
  return factors;
}

/** Of the run's signals and its fuel, in percent. */
export function overlapOf(run: Run, factors: Factors = new Map()): number {
  const rows = predict(run, factors);
  const shared = sumOf(rows, ({ seen, predicted }) => Math.min(seen, predicted));
  return (100 * shared) / sumOf(rows, ({ predicted }) => predicted);
}
