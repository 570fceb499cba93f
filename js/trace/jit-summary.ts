import type { CompilationLog } from "./compilation-log.js";
import { scriptFrameName } from "./frames.js";
import type { CompiledFunction, GivenUpFunction } from "./jiterpreter-events.js";
import type { Profile } from "./profile.js";
import { summarizeFunctions, type TierTimes } from "./summaries.js";

/** The times are those of the frame, which functions of the same name and place share. */
export interface JitRow extends TierTimes {
  readonly name: string;
  readonly instructions: number;
}

export interface CompiledRow extends JitRow {
  readonly trigger: string;
  readonly module: string;
  readonly wasmBytes: number;
}

export interface GivenUpRow extends JitRow {
  readonly reason: string;
}

export interface JitSummary {
  /** The total time of the `[compile]` frame, which covers parsing too. */
  readonly compileMs: number;
  readonly compiled: readonly CompiledRow[];
  readonly givenUp: readonly GivenUpRow[];
}

/** What was compiled and what was not, most self time first. */
export function summarizeJit(profile: Profile, log: CompilationLog): JitSummary {
  const timesByName = new Map(summarizeFunctions(profile).map((row) => [row.name, row]));
  const rowOf = (code: CompiledFunction | GivenUpFunction): JitRow => {
    const name = scriptFrameName(code.name, code.chunk, code.definedLine);
    const { interpretedMs = 0, compiledMs = 0 } = timesByName.get(name) ?? {};
    return { name, instructions: code.instructions, interpretedMs, compiledMs };
  };

  const compiled = [...log.compiled.values()].map((code) => ({
    ...rowOf(code),
    trigger: code.trigger,
    module: code.moduleName,
    wasmBytes: code.bodySize,
  }));
  const givenUp = [...log.givenUp.values()].map((code) => ({
    ...rowOf(code),
    reason: code.reason,
  }));
  return {
    compileMs: timesByName.get("[compile]")?.totalMs ?? 0,
    compiled: compiled.sort(hottestFirst),
    givenUp: givenUp.sort(hottestFirst),
  };
}

function hottestFirst(a: TierTimes, b: TierTimes): number {
  return b.interpretedMs + b.compiledMs - (a.interpretedMs + a.compiledMs);
}
