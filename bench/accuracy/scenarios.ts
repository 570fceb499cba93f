export interface Phase {
  /** A kind of work from work.lua or work.js. */
  readonly kind: string;
  readonly ms: number;
  /** A frame inside the phase that takes nearly all of it, and is checked as well. */
  readonly mostlyIn?: string;
}

export interface Scenario {
  readonly name: string;
  readonly phases: readonly Phase[];
  /** The profiler's clock moves in steps of this. The truth always uses the fine one. */
  readonly clockStepMs?: number;
  /** Each round waits, inside the guest, for the next multiple of this. */
  readonly periodMs?: number;
  /** A timer runs each round, and the rest is idle. */
  readonly timerMs?: number;
  /** Frames whose true share is next to nothing. */
  readonly nearZero?: readonly string[];
}

/** The kinds of work that differ between languages. */
export interface Repertoire {
  /** The frames of the kinds that have any besides their own. */
  readonly frames: Readonly<Record<string, Pick<Phase, "mostlyIn">>>;
  /** Each takes turns with plain code, in phases of 1 ms. */
  readonly specialties: readonly string[];
  /** The same on a 0.1 ms clock, where work that pays no fuel goes to what follows it. */
  readonly coarseSpecialties?: readonly string[];
  readonly loops: readonly string[];
}

const ALTERNATING = ["long_c_call", "short_c_calls", "in_coroutine", "collector", "js_call"];

export function scenariosFor(repertoire: Repertoire): Scenario[] {
  const { frames, specialties, coarseSpecialties = [], loops } = repertoire;
  const phases = (ms: number, ...kinds: string[]): Phase[] =>
    kinds.map((kind) => ({ kind, ms, ...frames[kind] }));

  /** Plain code comes second, so it is also "the code right after" the other. */
  const againstPlain = (kind: string, ms: number): Scenario => ({
    name: `${kind}, ${String(ms)} ms`,
    phases: phases(ms, kind, "plain"),
  });

  const onCoarseClock = (clockStepMs: number, ms: number): Scenario => ({
    name: `${String(clockStepMs)} ms clock, ${String(ms)} ms`,
    clockStepMs,
    phases: phases(ms, "long_c_call", "plain", "js_call", "short_c_calls"),
  });

  return [
    ...ALTERNATING.flatMap((kind) => [1, 2, 5, 50].map((ms) => againstPlain(kind, ms))),
    ...specialties.map((kind) => againstPlain(kind, 1)),
    {
      name: "a find that is rarely slow",
      phases: [...phases(2, "quick_finds"), ...phases(1, "slow_find", "plain")],
    },
    { name: "every form of loop", phases: phases(1, ...loops) },
    {
      name: "a long loop with an empty callee",
      phases: phases(5, "calls_empty"),
      nearZero: ["empty"],
    },
    {
      name: "a period of one interval",
      periodMs: 1,
      phases: [...phases(0.2, "plain"), ...phases(0.5, "other_plain")],
    },
    {
      name: "a thousandfold change in hook rate",
      phases: phases(50, "frequent_hooks", "rare_hooks"),
    },
    {
      name: "2 ms of work per 16 ms timer",
      timerMs: 16,
      phases: phases(1, "plain", "long_c_call"),
    },
    // Far shorter than the usual distance between two looks at the clock.
    ...["js_call", "long_c_call", "concatenation"].map((kind) => againstPlain(kind, 0.02)),
    ...coarseSpecialties.map((kind) => ({
      name: `0.1 ms clock, ${kind}, 1 ms`,
      clockStepMs: 0.1,
      phases: phases(1, kind, "plain"),
    })),
    onCoarseClock(0.1, 0.2),
    onCoarseClock(0.1, 1),
    onCoarseClock(1, 2),
    onCoarseClock(1, 5),
  ];
}
