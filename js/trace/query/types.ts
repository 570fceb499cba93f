import type {
  CollectionSummary,
  CounterSummary,
  LabelSummary,
  MarkSummary,
  SlowFrameSummary,
  SumSummary,
  TraceFilter,
} from "../model/profile.js";

export type TraceBytes = Uint8Array | ArrayBuffer;

export interface TraceOptions extends TraceFilter {
  /** Whether to keep `Trace.events`, which grows with the length of the trace. */
  readonly events?: boolean;
  /**
   * Source maps, each as its JSON, the bytes of that, or what it parses to; in Node also as a path.
   * In Node, those that the scripts link to are found anyway. `false` shows the code as it ran.
   */
  readonly sourceMaps?: readonly (string | object)[] | false;
}

/** Self is at the top of the stack. Total adds all that is called, and counts recursion once. */
export interface Cost {
  readonly selfMs: number;
  readonly totalMs: number;
  /** Of the trace's duration, from 0 to 1. */
  readonly selfShare: number;
  readonly totalShare: number;
}

export interface FunctionCost extends Cost {
  /** As reports show it: `update (game.lua:12)`, `string.gsub`, `[gc]`. */
  readonly name: string;
}

export interface LineCost extends Cost {
  readonly line: number;
}

/** The time during which one function was calling another directly. */
export interface Call {
  readonly name: string;
  readonly ms: number;
}

/** Each list has the most time first. */
export interface FunctionDetails extends FunctionCost {
  readonly callers: readonly Call[];
  readonly callees: readonly Call[];
  /** Empty unless this is a script function. */
  readonly lines: readonly LineCost[];
}

export interface FunctionAllocations {
  readonly name: string;
  readonly selfBytes: number;
  readonly totalBytes: number;
}

/** Estimates of all that was allocated, freed or not. Each list has the most bytes first. */
export interface TraceAllocations {
  readonly bytes: number;
  readonly functions: readonly FunctionAllocations[];
  readonly types: readonly { type: string; bytes: number; objects: number }[];
  readonly collections: readonly CollectionSummary[];
  /** Takes the names that `Trace.function` takes, and throws as it does. */
  function(name: string): FunctionAllocations;
}

/** Estimates of what the session allocated, and was still in use at its end. */
export interface TraceLiveAllocations extends TraceAllocations {
  /** False if the program was stopped in mid-step: these then outlived its last whole collection. */
  readonly isExact: boolean;
}

/** A mark, a counter's value, a collector cycle, or an event that the app defined. */
export interface TraceEvent {
  readonly provider: string;
  readonly name: string;
  readonly timeMs: number;
  /** 64-bit integers are bigints. */
  readonly fields: Readonly<Record<string, number | bigint | string>>;
}

/**
 * A trace or a sum of traces, or the part that a filter let through. Moments count from the first
 * sample of their trace.
 */
export interface Trace {
  /** Null unless several traces were given. */
  readonly sum: SumSummary | null;
  readonly durationMs: number;
  readonly samples: number;
  readonly lostEvents: number;
  /** The file was cut short. */
  readonly truncated: boolean;
  /** Reasons to doubt the figures, one sentence each. Empty for a sound trace. */
  readonly warnings: readonly string[];
  /** Most self time first. */
  readonly functions: readonly FunctionCost[];
  readonly labels: readonly LabelSummary[];
  readonly marks: readonly MarkSummary[];
  readonly counters: readonly CounterSummary[];
  /** The frame that `watchFrames` took this trace for, or null. In a sum, the slowest. */
  readonly slowFrame: SlowFrameSummary | null;

  /**
   * Takes `update`, `update (game.lua)`, `update (game.lua:12)` or `update (game.lua:12:7)`. Throws
   * a TraceQueryError if no sampled function has that name, or if several do.
   */
  function(name: string): FunctionDetails;
  /** Whether a function of that name has any time. */
  has(name: string): boolean;
  /** Throws a TraceQueryError if allocations were not sampled. */
  allocations(): TraceAllocations;
  /** Throws as `allocations` does, and if the runtime cannot tell or the trace is cut short. */
  live(): TraceLiveAllocations;
  /** In order, and all of them without a `name`. Throws unless read with `events: true`. */
  events(name?: string): TraceEvent[];
}
