// Budgets as they are written on the command line: `update=12ms`, `update=30%`, `update=2MB`.

import { InvalidArgumentError } from "commander";
import type { Budget, Unit } from "../../analysis/compare/budgets.js";
import type { Measure } from "../../analysis/compare/measured.js";
import { BYTE_UNITS } from "../shared/report-parts.js";

/** The name may hold `=`, so it runs to the last one. */
const BUDGET = /^(?<name>.+)=\s*\+?(?<amount>\d+(?:\.\d+)?|\.\d+)\s*(?<suffix>[a-z%]*)\s*$/is;

/** By suffix, in lower case. */
type Suffixes = ReadonlyMap<string, readonly [unit: Unit, size: number]>;

const AMOUNTS: Suffixes = new Map<string, [Unit, number]>([
  ["ms", ["ms", 1]],
  ["s", ["ms", 1000]],
  ["%", ["share", 0.01]],
  ...Object.entries(BYTE_UNITS).map(([suffix, size]): [string, [Unit, number]] => [
    suffix.toLowerCase(),
    ["bytes", size],
  ]),
]);
const GROWTHS: Suffixes = new Map([["%", ["growth", 0.01]]]);

export function parseAmountBudget(text: string, measure: Measure): Budget {
  const budget = parse(text, measure, AMOUNTS);
  // "+10%" is surely meant as growth, and would pass or fail for the wrong reason.
  if (budget === undefined || /=\s*\+[^=]*$/.test(text)) {
    throw new InvalidArgumentError(
      "It must be NAME=LIMIT, with the limit in ms, s, %, B, kB, MB or GB, as in update=30%.",
    );
  }
  if (budget.unit === "share" && budget.limit > 1) {
    throw new InvalidArgumentError("A share cannot be over 100%.");
  }
  return budget;
}

export function parseGrowthBudget(text: string, measure: Measure): Budget {
  const budget = parse(text, measure, GROWTHS);
  if (budget === undefined) {
    throw new InvalidArgumentError("It must be NAME=PERCENT, as in update=10%.");
  }
  return budget;
}

function parse(text: string, measure: Measure, suffixes: Suffixes): Budget | undefined {
  const { name = "", amount, suffix = "" } = BUDGET.exec(text)?.groups ?? {};
  const [unit, size = 0] = suffixes.get(suffix.toLowerCase()) ?? [];
  return unit && { name: name.trim(), measure, unit, limit: Number(amount) * size };
}
