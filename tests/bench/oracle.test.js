import assert from "node:assert/strict";
import { test } from "node:test";
import { agreementOf } from "../../bench/oracle/agreement.js";
import { fitFactors, overlapOf } from "../../bench/oracle/fitting.js";

const amounts = (object) => new Map(Object.entries(object));

test("only as much of an error as was spent in calls is put down to their sides", () => {
  const { worst, worstBesidesCalls, overlap, calling } = agreementOf({
    truth: amounts({ caller: 600, callee: 400 }),
    calling: amounts({ caller: 30 }),
    callingAcross: amounts({ callee: 30 }),
    reportedMs: amounts({ caller: 5, callee: 5 }),
  });

  assert.deepEqual([worst, worstBesidesCalls, overlap, calling], [10, 7, 90, 3]);
});

test("the fitting finds costs that were off, and leaves one that is hardly paid", () => {
  const run = {
    payments: [
      { row: "plain", fuel: 100 },
      { row: "mixed", fuel: 50 },
      { row: "mixed", cost: "too low", fuel: 50 },
      { row: "builtin", cost: "too high", fuel: 100 },
      { row: "rare", cost: "rare", fuel: 0.001 },
    ],
    signals: amounts({ plain: 100_000, mixed: 200_000, builtin: 50_000 }),
  };
  const factors = fitFactors([run]);

  const rounded = [...factors].map(([cost, factor]) => [cost, factor.toFixed(1)]);
  assert.deepEqual(Object.fromEntries(rounded), {
    "too low": "3.0",
    "too high": "0.5",
    rare: "1.0",
  });
  assert.ok(overlapOf(run) < 80 && overlapOf(run, factors) > 99);
});
