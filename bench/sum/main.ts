// Adds up folders of small traces with `samplepoint report`.
import { spawnSync } from "node:child_process";
import { mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { gzipSync } from "node:zlib";
import { Command } from "commander";
import { parseCount } from "../../js/cli/shared/report-parts.js";
import { cliPath } from "../../tools/locations.js";
import { formatColumns } from "../cost/format.js";
import { estimateRatio, judge } from "../cost/statistics.js";
import { TRACE_KINDS, type TraceKind, writeTrace } from "../reader/traces.js";

const BOUND_MS_PER_TRACE = 3;
const PRINT_PEAK = `data:text/javascript,process.on("exit", () => console.error(process.resourceUsage().maxRSS))`;
const GAME: TraceKind = { ...(TRACE_KINDS[0] as TraceKind), session: { intervalMs: 10 } };

function measure(folder: string, traces: number): { ms: number; peakMB: number } {
  const args = ["--import", PRINT_PEAK, cliPath, "report", folder];
  const startMs = performance.now();
  const { stdout, stderr } = spawnSync(process.execPath, args, { encoding: "utf8" });
  if (!stdout.startsWith(`Sum of ${traces} traces`)) {
    throw new Error(`report failed: ${stderr}`);
  }
  const peakKiB = Number(stderr.trim().split("\n").at(-1));
  return { ms: performance.now() - startMs, peakMB: (peakKiB * 1024) / 1e6 };
}

const options = new Command("npm run bench:sum --")
  .description("Measure the time and peak memory of adding up many gzipped traces.")
  .option("--rounds <n>", "runs for each size", parseCount, 3)
  .option(
    "--traces <n>",
    "in the larger folder, which has ten times the other's",
    parseCount,
    10_000,
  )
  .option("--seconds <n>", "the length of each trace", parseCount, 2)
  .parse()
  .opts<{ rounds: number; traces: number; seconds: number }>();

const scratch = mkdtempSync(join(tmpdir(), "samplepoint-bench-"));
try {
  const model = join(scratch, "model.nettrace");
  await writeTrace(GAME, model, { ms: options.seconds * 1000 });
  const packed = gzipSync(readFileSync(model));
  console.log(`Each trace has ${options.seconds} s of a game, in ${packed.length} bytes:`);

  const rows = [Math.ceil(options.traces / 10), options.traces].map((traces) => {
    const folder = join(scratch, String(traces));
    mkdirSync(folder);
    for (let index = 0; index < traces; index++) {
      writeFileSync(join(folder, `${index}.nettrace.gz`), packed);
    }
    const rounds = Array.from({ length: options.rounds }, () => measure(folder, traces));
    const estimate = estimateRatio(rounds.map(({ ms }) => ms));
    const [mean, low, high] = [estimate.ratio, estimate.low, estimate.high].map(Math.round);
    const boundMs = BOUND_MS_PER_TRACE * traces;
    const verdict = traces === options.traces ? judge(estimate, boundMs).verdict : undefined;
    if (verdict === "missed") {
      process.exitCode = 1;
    }
    const peakMB = Math.max(...rounds.map((round) => round.peakMB)).toFixed(0);
    return [
      `${traces}`,
      `${mean} [${low}, ${high}]`,
      peakMB,
      verdict ? `${boundMs}: ${verdict}` : "",
    ];
  });
  console.log(formatColumns(["Traces", "ms", "Peak MB", "Bound"], rows));
} finally {
  rmSync(scratch, { recursive: true, force: true });
}
