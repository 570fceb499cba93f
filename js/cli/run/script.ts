import type { ProfilerModule } from "../../record/module/exports.js";
import { Lifeline } from "../../record/module/lifeline.js";
import { CoreSessions } from "../../record/sessions/core-sessions.js";
import type { JitModule, JitOptions } from "../../runtimes/lua/jit.js";
import { doWhileWaiting } from "../../runtimes/shared/blocking-files.js";
import type { HostedProgram } from "../../runtimes/shared/command.js";
import { type Runtime, runtimeOf } from "../../runtimes/table.js";
import { ExitCode } from "../shared/output.js";
import { type DiagnosticsFlags, openPorts } from "./diagnostics.js";
import { runToEnd } from "./endings.js";
import { HeapSnapshotOutput } from "./heap-snapshot.js";
import { type ListenerOptions, startListeners } from "./listeners.js";
import { type OutputOptions, startOutputs, tracePathOf } from "./outputs.js";
import { startPgo } from "./pgo.js";
import { runStandalone } from "./standalone.js";

export interface RunOptions extends OutputOptions, JitOptions, ListenerOptions, DiagnosticsFlags {
  readonly perf: boolean;
}

async function runHosted(
  script: string,
  options: RunOptions,
  program: HostedProgram,
): Promise<number> {
  const pgoOutputs = startPgo(program.module as JitModule, options);
  const lifeline = new Lifeline();
  const module = program.module as ProfilerModule;
  const sessions = options.perf ? new CoreSessions(module, lifeline) : undefined;
  // First, so that the trace does not hold the wait for a tool.
  const server = options.perf
    ? await openPorts(module, lifeline, `${program.name} ${script}`, options)
    : undefined;
  const outputs = await startListeners(program.module, sessions, options);
  if (sessions !== undefined) {
    outputs.unshift(...startOutputs(sessions, program.name, script, options));
  }
  outputs.push(...pgoOutputs);
  if (options.heapSnapshot !== undefined) {
    outputs.push(new HeapSnapshotOutput(module, lifeline, options.heapSnapshot));
  }
  if (server !== undefined || program.hasTimers) {
    doWhileWaiting(() => {
      server?.poll();
      outputs.forEach((output) => output.whileWaiting?.());
    });
  }
  const exitCode = await runToEnd(program.main, program.flush, lifeline);
  const unwritten = outputs.filter((output) => !output.finish(exitCode !== 0));
  server?.close();
  return exitCode === 0 && unwritten.length > 0 ? ExitCode.ourError : exitCode;
}

function buildFor({ builds }: Runtime, options: RunOptions): string | undefined {
  const trains = options.instrument !== undefined || options.branchRecords === true;
  return builds?.[options.perf ? (trains ? "training" : "perf") : "plain"];
}

/** Runs the script on this thread, with the sessions that `options` ask for. Returns its exit code. */
export async function runScript(
  script: string,
  args: string[],
  options: RunOptions,
): Promise<number> {
  const runtime = runtimeOf(script);
  const { loadProgram } = await runtime.importCommand();
  const build = buildFor(runtime, options) ?? "";
  const program = await loadProgram(script, args, { ...options, build });
  return "module" in program
    ? runHosted(script, options, program)
    : runStandalone(script, program, options.perf ? tracePathOf(script, options) : undefined);
}
