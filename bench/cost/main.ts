// `npm run bench`: what the profiler costs in time, in wasm and in trace, and what the
// jiterpreter gains.
import { mkdtempSync, rmSync } from "node:fs";
import { cpus, tmpdir } from "node:os";
import { join } from "node:path";
import { plansFromCommandLine, type RuntimePlan } from "./options.js";
import { ratioTable, verdictTable } from "./report.js";
import { MAX_REFERENCE_ROUNDS, runRounds } from "./rounds.js";
import { type Finding, judgeComparison } from "./targets.js";

function measureTimes(plan: RuntimePlan, traceFile: string): Finding[] {
  const timings = runRounds(plan, traceFile);
  const measured = new Set(plan.configurations.map(({ name }) => name));

  console.log(`Node ${process.version} on ${cpus()[0]?.model ?? process.arch}`);
  console.log("Ratios of time, with 95% intervals. Means are geometric.");
  console.log(
    `Paired rounds: ${plan.rounds}, ` +
      `but at most ${MAX_REFERENCE_ROUNDS} for no-liftoff and other runtimes\n`,
  );
  return plan.runtime.comparisonGroups.flatMap((group) => {
    const comparisons = group.comparisons.filter(
      ({ subject, reference }) => measured.has(subject) && measured.has(reference),
    );
    if (comparisons.length > 0) {
      const table = ratioTable(group.timed, comparisons, plan.programs, timings);
      console.log(`${group.title}\n\n${table}\n`);
    }
    return comparisons.flatMap((comparison) => judgeComparison(comparison, plan.programs, timings));
  });
}

/** Returns whether a target was missed. */
function measure(plan: RuntimePlan, traceFile: string): boolean {
  const findings = [...measureTimes(plan, traceFile), ...plan.runtime.measureSizes(traceFile)];
  console.log(`\n${verdictTable(findings)}\n`);
  return findings.some(({ verdict }) => verdict === "missed");
}

function main(): number {
  const plans = plansFromCommandLine();
  const folder = mkdtempSync(join(tmpdir(), "samplepoint-cost-"));
  try {
    const misses = plans.map((plan) => measure(plan, join(folder, "run.nettrace")));
    return misses.includes(true) ? 1 : 0;
  } finally {
    rmSync(folder, { recursive: true });
  }
}

try {
  process.exitCode = main();
} catch (error) {
  console.error(`bench: ${error instanceof Error ? error.message : String(error)}`);
  process.exitCode = 2;
}
