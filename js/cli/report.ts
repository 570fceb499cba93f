import { InvalidArgumentError, type Command } from "commander";
import { CompilationLog, recordingWarnings, summarizeJit } from "../trace/index.js";
import { loadProfile } from "./load-profile.js";
import { warn, writeOutput } from "./output.js";
import { formatJsonReport } from "./report-json.js";
import { formatTextReport } from "./report-text.js";

const DEFAULT_TOP = 20;

const HELP_FOOTER = `
Self time is spent in the function or line itself. Total time adds what it
calls, and counts recursion once. Interpreted and compiled time split a Lua
function's self time by the tier that ran it.

Examples:
  samplepoint report game.nettrace
  samplepoint report game.nettrace --lines --top 40
  samplepoint report game.nettrace --jit
  samplepoint report game.nettrace --json > profile.json`;

interface ReportOptions {
  readonly lines?: boolean;
  readonly jit?: boolean;
  readonly json?: boolean;
  readonly top: number;
}

export function addReportCommand(program: Command): void {
  program
    .command("report")
    .description("show where a trace's time went, by function or by line")
    .argument("<trace>", "a .nettrace file")
    .option("--lines", "add time by source line, with each builtin at the line that called it")
    .option("--jit", "add what was compiled or given up on, and why")
    .option("--json", "print JSON, which always has every row")
    .option("--top <n>", "how many rows each table shows", parseRowCount, DEFAULT_TOP)
    .addHelpText("after", HELP_FOOTER)
    .action(report);
}

async function report(tracePath: string, options: ReportOptions): Promise<void> {
  const compilations = options.jit ? new CompilationLog() : undefined;
  const profile = await loadProfile(tracePath, { compilations });
  const jit = compilations && summarizeJit(profile, compilations);
  if (options.json) {
    recordingWarnings(profile).forEach(warn);
    await writeOutput([formatJsonReport(profile, options, jit)]);
  } else {
    await writeOutput([formatTextReport(profile, options, jit)]);
  }
}

function parseRowCount(text: string): number {
  if (!/^[1-9]\d*$/.test(text)) {
    throw new InvalidArgumentError("It must be a whole number above 0.");
  }
  return Number(text);
}
