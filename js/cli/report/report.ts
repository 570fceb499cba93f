import type { Command } from "commander";
import {
  type Allocations,
  type JitSummary,
  JitTally,
  type Profile,
  requireAllocations,
  requireLive,
  summarizeAllocations,
  summarizeFunctions,
  summarizeJit,
  summarizeLines,
  summarizeOverTime,
  traceWarnings,
} from "../../trace/index.js";
import { addFilterOptions, type FilterOptions } from "../shared/filter-options.js";
import { formatJson } from "../shared/json.js";
import { ask } from "../shared/load-profile.js";
import { warn, writeOutput } from "../shared/output.js";
import { mostUnsureBytes, mostUnsureMs, topOption } from "../shared/report-parts.js";
import { Traces, TRACES_HELP } from "../shared/traces.js";
import { formatTextReport } from "./text.js";

const HELP_FOOTER = `
Self time is spent in the function or line itself. Total time adds what it
calls, and counts recursion once. Interpreted and compiled time split a Lua
function's self time by the tier that ran it. A ~ marks a time whose sampling
error is as large as itself.

Examples:
  samplepoint report game.nettrace
  samplepoint report game.nettrace --lines --top 40
  samplepoint report game.nettrace --allocations --lines
  samplepoint report game.nettrace --live
  samplepoint report game.nettrace --label level=cave --from boss
  samplepoint report uploads/ --label version=1.4 --hide-idle
  samplepoint report game.nettrace --json > profile.json`;

interface ReportOptions extends FilterOptions {
  readonly allocations?: boolean;
  readonly live?: boolean;
  readonly lines?: boolean;
  readonly jit?: boolean;
  readonly hideIdle?: boolean;
  readonly json?: boolean;
  readonly top: number;
}

export function addReportCommand(program: Command): void {
  const command = program
    .command("report")
    .description("show where a trace's time went, by function or by line")
    .argument("<trace...>", TRACES_HELP)
    .option("--lines", "add time by source line, with each builtin at the line that called it")
    .option("--allocations", "show allocated bytes by function and type, and collector cycles")
    .option("--live", "show the allocations that were still in use at the end, to find leaks")
    .option("--jit", "add what was compiled or given up on, and why")
    .option("--hide-idle", "leave [idle] out of the duration and the shares")
    .option("--json", "print JSON, which always has every row")
    .addOption(topOption());
  addFilterOptions(command).addHelpText("after", HELP_FOOTER).action(report);
}

async function report(paths: string[], options: ReportOptions): Promise<void> {
  const traces = new Traces(paths);
  const tally = options.jit ? new JitTally() : undefined;
  const profile = await traces.load(options, {
    jit: tally,
    hidesIdle: options.hideIdle,
    live: options.live ?? false,
  });
  const jit = tally && summarizeJit(profile, tally);
  const tracePath = profile.slowFrame?.trace ?? traces.files[0];
  const format = options.json ? formatJsonReport : formatTextReport;
  const output = ask(traces.name, () => format(profile, { ...options, tracePath }, jit));
  if (options.json) {
    traceWarnings(profile).forEach(warn);
  }
  await writeOutput([output]);
}

function formatJsonReport(
  profile: Profile,
  options: Pick<ReportOptions, "lines" | "allocations" | "live">,
  jit?: JitSummary,
): string {
  const report = {
    sum: profile.sum ?? undefined,
    events: profile.events,
    samples: profile.samples,
    lostEvents: profile.lostEvents,
    durationMs: profile.durationMs,
    intervalMs: profile.intervalMs,
    clockStepMs: profile.clockStepMs,
    mostUnsureMs: mostUnsureMs(profile),
    longestGapMs: profile.longestGapMs,
    callspec: profile.callspec,
    truncated: profile.truncated,
    interrupted: profile.interrupted,
    warnings: profile.warnings,
    labels: profile.labels,
    marks: profile.marks,
    counters: profile.counters,
    slowFrame: profile.slowFrame ?? undefined,
    functions: summarizeFunctions(profile),
    lines: options.lines ? summarizeLines(profile) : undefined,
    allocations: options.allocations ? allocatedReport(profile, options.lines) : undefined,
    live: options.live ? liveReport(profile) : undefined,
    jit,
  };
  return formatJson(report);
}

function allocatedReport(profile: Profile, withLines?: boolean): object {
  const allocations = requireAllocations(profile);
  return {
    ...bytesReport(profile, allocations, withLines),
    mostUnsureBytes: mostUnsureBytes(allocations),
  };
}

function liveReport(profile: Profile): object {
  const live = requireLive(profile);
  const { isExact } = live;
  return { ...bytesReport(profile, live, true), isExact, overTime: summarizeOverTime(live) };
}

function bytesReport(profile: Profile, allocations: Allocations, withLines = false): object {
  const { functions, lines, types } = summarizeAllocations(allocations);
  return {
    bytes: allocations.bytes,
    samples: allocations.samples,
    intervalBytes: allocations.intervalBytes,
    functions,
    lines: withLines ? lines : undefined,
    types,
    collections: profile.collections,
  };
}
