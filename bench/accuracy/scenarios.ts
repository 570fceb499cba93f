export interface Phase {
  /** A kind of work from work.lua. */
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
  /** Each round waits, inside Lua, for the next multiple of this. */
  readonly periodMs?: number;
  /** A timer runs each round, and the rest is idle. */
  readonly timerMs?: number;
  /** Frames whose true share is next to nothing. */
  readonly nearZero?: readonly string[];
}

const MOSTLY_IN: Readonly<Record<string, string>> = {
  long_c_call: "string.gsub",
  js_call: "slow_js",
  slow_next: "next",
  slow_insert: "table.insert",
};

function phases(ms: number, ...kinds: string[]): Phase[] {
  return kinds.map((kind) => ({ kind, ms, mostlyIn: MOSTLY_IN[kind] }));
}

/** Plain Lua comes second, so it is also "the Lua right after" the other. */
function againstPlain(kind: string, ms: number): Scenario {
  const own = kind === "collector" && ms >= 1 ? [{ kind, ms, mostlyIn: "[gc]" }] : phases(ms, kind);
  return { name: `${kind}, ${String(ms)} ms`, phases: [...own, ...phases(ms, "plain")] };
}

function onCoarseClock(clockStepMs: number, ms: number): Scenario {
  return {
    name: `${String(clockStepMs)} ms clock, ${String(ms)} ms`,
    clockStepMs,
    phases: phases(ms, "long_c_call", "plain", "js_call", "short_c_calls"),
  };
}

const ALTERNATING = ["long_c_call", "short_c_calls", "in_coroutine", "collector", "js_call"];
const RARELY_SLOW = ["slow_next", "slow_insert", "slow_upper", "many_arguments", "long_set"];
const SLOW_INSTRUCTIONS = ["concatenation", "equality", "ordering", "table_growth", "index_chain"];
const LOOPS = [
  "plain",
  "float_for",
  "generic_for",
  "while_loop",
  "repeat_loop",
  "loop_ending_in_if",
  "goto_loop",
  "tail_calls",
];

export const SCENARIOS: readonly Scenario[] = [
  ...ALTERNATING.flatMap((kind) => [1, 2, 5, 50].map((ms) => againstPlain(kind, ms))),
  ...["switches", "errors", ...RARELY_SLOW, ...SLOW_INSTRUCTIONS].map((kind) =>
    againstPlain(kind, 1),
  ),
  {
    name: "a find that is rarely slow",
    phases: [...phases(2, "quick_finds"), ...phases(1, "slow_find", "plain")],
  },
  { name: "every form of loop", phases: phases(1, ...LOOPS) },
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
  { name: "2 ms of work per 16 ms timer", timerMs: 16, phases: phases(1, "plain", "long_c_call") },
  // Far shorter than the usual distance between two looks at the clock.
  ...["js_call", "long_c_call", "concatenation"].map((kind) => againstPlain(kind, 0.02)),
  onCoarseClock(0.1, 0.2),
  onCoarseClock(0.1, 1),
  onCoarseClock(1, 2),
  onCoarseClock(1, 5),
];
