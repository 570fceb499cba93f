import { IDLE } from "../../trace/model/frames.js";
import { getOrInsert, sumOf } from "../../base/maps.js";
import type { Frame, Profile } from "../../trace/model/profile.js";
import { tallyFrames } from "../../trace/query/tally.js";

export type Measure = "self" | "total";

/** A sampled time, and what is needed to judge its error. */
export interface Estimate {
  readonly ms: number;
  readonly variance: number;
  /** What one sample usually weighs in its trace. */
  readonly grainMs: number;
}

export interface MeasuredFunction extends Readonly<Record<Measure, Estimate>> {
  readonly frame: Frame;
  /** What it called, what called it and where in it the time went. Moving it changes none. */
  readonly traits: ReadonlySet<string>;
}

/** One side of a comparison. */
export interface MeasuredRun {
  readonly functions: readonly MeasuredFunction[];
  /** The time of those that are the program's work. */
  readonly busyMs: number;
  /** Stands for a function that has no samples. */
  readonly nothing: Estimate;
}

/** Waiting is no cost, and the profiler's own work follows the interval. */
export function isProgramWork(frameName: string): boolean {
  return frameName !== IDLE && frameName !== "[profiler]";
}

export function measureBusyMs({ stacks }: Profile): number {
  return sumOf(stacks, ({ locations, ms }) =>
    isProgramWork(locations.at(-1)?.frame.name ?? "") ? ms : 0,
  );
}

export function measureRun(profile: Profile): MeasuredRun {
  const grainMs = Math.max(profile.intervalMs, profile.clockStepMs ?? 0);
  const times = tallyFrames(profile.stacks, ({ ms }) => ms);
  const variances = tallyFrames(profile.stacks, ({ variance }) => variance);
  const traits = traitsByFrame(profile);

  const functions = [...times].map(([frame, ms]) => ({
    frame,
    self: { ms: ms.self, variance: variances.get(frame)?.self ?? 0, grainMs },
    total: { ms: ms.total, variance: variances.get(frame)?.total ?? 0, grainMs },
    traits: traits.get(frame) ?? new Set<string>(),
  }));
  return { functions, busyMs: measureBusyMs(profile), nothing: { ms: 0, variance: 0, grainMs } };
}

function traitsByFrame({ stacks }: Profile): Map<Frame, Set<string>> {
  const traits = new Map<Frame, Set<string>>();
  for (const { locations } of stacks) {
    locations.forEach(({ frame, line }, depth) => {
      if (frame.kind === "script") {
        getOrInsert(traits, frame, () => new Set<string>())
          .add(`line ${line - frame.definedLine}`)
          .add(`caller ${locations[depth - 1]?.frame.functionName}`)
          .add(`callee ${locations[depth + 1]?.frame.functionName}`);
      }
    });
  }
  return traits;
}
