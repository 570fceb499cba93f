// npm run bench:fit. It measures the build in dist, so that must be of the present sources.
import { Command, Option } from "commander";
import { HELD_OUT } from "../cost/programs.js";
import { type Cost, RISING_COSTS } from "./cost-sources.js";
import { ENGINES } from "./engines.js";
import { fitFactors, overlapOf, type Run } from "./fitting.js";
import { buildLedger, paymentsOf } from "./ledger.js";
import { loadAddon } from "./native.js";
import { observe } from "./observe.js";

/** The session is there for its debug info, and should take few samples. */
const INTERVAL_MS = 100;

const { seconds, runtime, dryRun } = new Command("npm run bench:fit --")
  .description(
    "Fits the costs in fuel to a signal sampler's times, and writes them in the sources.",
  )
  .addOption(new Option("--runtime <name>", "one runtime alone").choices(["lua", "quickjs"]))
  .option("--seconds <n>", "how long each program runs, twice in each tier", Number, 2)
  .option("--dry-run", "only print the new costs")
  .parse()
  .opts<{ seconds: number; runtime?: string; dryRun?: boolean }>();

process.env.SCALE ??= "0.25";
const costs = new Map<string, Cost>();
const runs = new Map<string, Run>();

for (const engine of ENGINES.filter((each) => each.runtime === (runtime ?? each.runtime))) {
  const ledger = await buildLedger(engine);
  const addon = await loadAddon(engine.source);
  const heldOut = HELD_OUT[engine.runtime];
  for (const { name, path } of engine.programs().filter(({ name }) => !heldOut.includes(name))) {
    const seen = await observe(addon, engine, path, {
      seconds,
      intervalMs: INTERVAL_MS,
      clockStepMs: 0,
    });
    const payments = await paymentsOf(engine, path, seconds, ledger);
    payments.forEach(({ cost }) => cost && costs.set(cost.name, cost));
    runs.set(`${engine.name}, ${name}`, {
      signals: seen.metered,
      payments: payments.map(({ row, cost, fuel }) => ({ row, cost: cost?.name, fuel })),
    });
  }
}
if (runs.size === 0) {
  console.error("nothing to fit to: bench/programs/README.md lists the libraries");
  process.exit(2);
}

const factors = fitFactors([...runs.values()]);

function fittedValueOf({ name, value, most }: Cost): number {
  const cheaper = costs.get(RISING_COSTS[RISING_COSTS.indexOf(name) - 1] ?? "");
  const least = cheaper === undefined ? 1 : fittedValueOf(cheaper) + 1;
  return Math.min(Math.max(Math.round(value * (factors.get(name) ?? 1)), least), most);
}

const wholeFactors = new Map<string, number>();
for (const cost of costs.values()) {
  const { name, value, most, write } = cost;
  const fitted = fittedValueOf(cost);
  wholeFactors.set(name, fitted / value);
  if (fitted === most) {
    console.log(`${name.padEnd(32)}is held at its most, ${String(most)}`);
  }
  if (fitted !== value) {
    console.log(`${name.padEnd(32)}${String(value)} to ${String(fitted)}`);
    if (!dryRun) {
      write(fitted);
    }
  }
}

console.log("\nThe overlap of fuel with time, outside timed work:");
for (const [title, run] of runs) {
  const [before, after] = [overlapOf(run), overlapOf(run, wholeFactors)];
  console.log(`${title.padEnd(32)}${before.toFixed(1)}% to ${after.toFixed(1)}%`);
}
