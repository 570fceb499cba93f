// `npm run bench`: what the profiler costs in time, in wasm and in trace.
import { mkdtempSync, rmSync } from "node:fs";
import { cpus, tmpdir } from "node:os";
import { join } from "node:path";
import { COMPARISONS } from "./comparisons.js";
import { planFromCommandLine } from "./options.js";
import { workloadPrograms } from "./programs.js";
import { ratioTable, verdictTable } from "./report.js";
import { type Plan, runRounds } from "./rounds.js";
import { addedWasmBytes, marginalBytesPerSample, realBytesPerSample } from "./sizes.js";
import { type Finding, judgeComparison, judgeSize } from "./targets.js";

const MAX_ADDED_WASM_KB = 25;
const MAX_BYTES_PER_SAMPLE = 16;

function measureTimes(plan: Plan, traceFile: string): Finding[] {
  const timings = runRounds(plan, traceFile);
  const programs = plan.programs.map(({ name }) => name);
  const measured = new Set(plan.configurations.map(({ name }) => name));
  const comparisons = COMPARISONS.filter(
    ({ subject, reference }) => measured.has(subject) && measured.has(reference),
  );

  console.log(`Node ${process.version} on ${cpus()[0]?.model ?? process.arch}`);
  console.log(`Ratios of time, with 95% intervals. Paired rounds: ${plan.rounds}\n`);
  console.log(`${ratioTable(comparisons, programs, timings)}\n`);
  return comparisons.flatMap((comparison) => judgeComparison(comparison, programs, timings));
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
