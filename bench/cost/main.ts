// `npm run bench`: what the profiler costs in time, in wasm and in trace, and what the
// jiterpreter gains.
import { mkdtempSync, rmSync } from "node:fs";
import { cpus, tmpdir } from "node:os";
import { join } from "node:path";
import { COMPARISON_GROUPS } from "./comparisons.js";
import { planFromCommandLine } from "./options.js";
import { workloadPrograms } from "./programs.js";
import { ratioTable, verdictTable } from "./report.js";
import { MAX_REFERENCE_ROUNDS, type Plan, runRounds } from "./rounds.js";
import { addedWasmBytes, marginalBytesPerSample, realBytesPerSample } from "./sizes.js";
import { type Finding, judgeComparison, judgeSize } from "./targets.js";

const MAX_ADDED_WASM_KB = 25;
const MAX_BYTES_PER_SAMPLE = 16;

function measureTimes(plan: Plan, traceFile: string): Finding[] {
  const timings = runRounds(plan, traceFile);
  const measured = new Set(plan.configurations.map(({ name }) => name));

  console.log(`Node ${process.version} on ${cpus()[0]?.model ?? process.arch}`);
  console.log("Ratios of time, with 95% intervals. Means are geometric.");
  console.log(
    `Paired rounds: ${plan.rounds}, ` +
      `but at most ${MAX_REFERENCE_ROUNDS} for no-liftoff and other runtimes\n`,
  );
  return COMPARISON_GROUPS.flatMap((group) => {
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

function measureSizes(traceFile: string): Finding[] {
  const luacheck = workloadPrograms().find(({ name }) => name === "luacheck");
  if (luacheck !== undefined) {
    const bytes = realBytesPerSample(luacheck, traceFile).toFixed(1);
    console.log(`A whole trace of luacheck takes ${bytes} bytes per sample.\n`);
  }
  const marginalBytes = marginalBytesPerSample(traceFile);
  return [
    judgeSize("added wasm, gzipped KB", addedWasmBytes() / 1000, MAX_ADDED_WASM_KB),
    judgeSize("bytes per sample of a known stack", marginalBytes, MAX_BYTES_PER_SAMPLE),
  ];
}

function main(): number {
  const plan = planFromCommandLine();
  const folder = mkdtempSync(join(tmpdir(), "samplepoint-cost-"));
  try {
    const traceFile = join(folder, "run.nettrace");
    const findings = [...measureTimes(plan, traceFile), ...measureSizes(traceFile)];
    console.log(verdictTable(findings));
    return findings.some(({ verdict }) => verdict === "missed") ? 1 : 0;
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
