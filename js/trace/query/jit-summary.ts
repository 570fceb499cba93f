import { type Definition, namerOf, nameWithColumn } from "../../base/frame-names.js";
import type { Profile } from "../model/profile.js";
import type { JitTally } from "./jit-tally.js";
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

/** All the calls of one function that were inlined into another, in any version of its code. */
export interface InlinedRow extends TierTimes {
  readonly name: string;
  /** The compiled function, which need not be the direct caller. */
  readonly into: string;
  /** The most that one version has. */
  readonly calls: number;
}

export interface FailedGuardRow {
  /** The function that the guard is in, which may be an inlinee. */
  readonly name: string;
  readonly line: number;
  readonly guard: string;
  /** The compiled function. */
  readonly into: string;
  /** Over all versions. For code that is still in use, there may have been up to twice as many. */
  readonly failures: number;
}

export interface JitSummary {
  /** The total time of the `[compile]` frame, which covers parsing too. */
  readonly compileMs: number;
  readonly compiled: readonly CompiledRow[];
  readonly inlined: readonly InlinedRow[];
  readonly failedGuards: readonly FailedGuardRow[];
  readonly givenUp: readonly GivenUpRow[];
}

/** What was compiled and what was not, most self time first. */
export function summarizeJit(profile: Profile, tally: JitTally): JitSummary {
  const timesByName = new Map(summarizeFunctions(profile).map((row) => [row.name, row]));
  const [compiled, givenUp, inlined] = [
    [...tally.compiled.values()],
    [...tally.givenUp.values()],
    [...tally.inlined.values()],
  ];
  const codes = [...compiled, ...givenUp, ...inlined].map(({ definition }) => definition);
  const nameOf = namerOf([...profile.frames, ...codes]);
  // A frame may lack the column that its code has, if its twin was compiled but never sampled.
  const frameNames = new Map(profile.frames.map((frame) => [nameWithColumn(frame), frame.name]));
  const timesOf = (definition: Definition): TierTimes => {
    const name = nameOf(definition);
    const { interpretedMs = 0, compiledMs = 0 } =
      timesByName.get(frameNames.get(name) ?? name) ?? {};
    return { interpretedMs, compiledMs };
  };
  const rowOf = <Code extends { definition: Definition; instructions: number }>({
    definition,
    instructions,
    ...rest
  }: Code): JitRow & Omit<Code, "definition" | "instructions"> => ({
    name: nameOf(definition),
    instructions,
    ...timesOf(definition),
    ...rest,
  });

  return {
    compileMs: timesByName.get("[compile]")?.totalMs ?? 0,
    compiled: compiled.map(rowOf).sort(hottestFirst),
    inlined: inlined
      .map(({ definition, into, calls }) => ({
        name: nameOf(definition),
        into: nameOf(into),
        calls,
        ...timesOf(definition),
      }))
      .sort(hottestFirst),
    failedGuards: [...tally.failedGuards()]
      .map(([{ definition, line, guard, into }, failures]) => ({
        name: nameOf(definition),
        line,
        guard,
        into: nameOf(into),
        failures,
      }))
      .sort((a, b) => b.failures - a.failures),
    givenUp: givenUp.map(rowOf).sort(hottestFirst),
  };
}

function hottestFirst(a: TierTimes, b: TierTimes): number {
  return b.interpretedMs + b.compiledMs - (a.interpretedMs + a.compiledMs);
}
