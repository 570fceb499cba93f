import type { Definition } from "../../base/frame-names.js";
import type { Collection, Label, Warning } from "../decode/known-events.js";

/**
 * `scope` is a stretch of the app's C code that it named itself. `foreign` is a frame that no
 * MethodSource event describes, as in a trace of .NET itself.
 */
export type FrameKind = "script" | "native" | "bracketed" | "scope" | "foreign";

/** A function. Within a profile, equal names are one object, so frames can key a Map. */
export interface Frame {
  /**
   * As reports show it: `update (game.lua:12)`, `string.gsub`, `[gc]`. Where two functions would
   * read alike, each has its column: `run (p.min.js:1:17)`. Not escaped.
   */
  readonly name: string;
  readonly kind: FrameKind;
  /** The name without its place, which stays the same when lines move: `update`. */
  readonly functionName: string;
  /** Null unless this is a script function. */
  readonly chunk: string | null;
  readonly definedLine: number;
  /** From 1, in bytes of UTF-8. 0 when unknown. */
  readonly definedColumn: number;
  /**
   * What `hashSource` gives for the chunk's text, or null if the trace does not say. It is `mixed`,
   * which no file matches, if the function ran from several versions of that text.
   */
  readonly sourceHash: string | null;
}

/** Where a frame was when it was sampled. */
export interface Location {
  readonly frame: Frame;
  /** 0 when unknown. */
  readonly line: number;
  /** As `definedColumn`. It is 0 unless the profile was read with `columns`, or by a source map. */
  readonly column: number;
  /** 0 for the interpreter, 1 for generated code. */
  readonly tier: number;
  /** Of the text that `line` is in. Unlike the frame's, it is never `mixed`. */
  readonly sourceHash: string | null;
}

export type Tag = Pick<Label, "key" | "value">;

/** The stacks of a profile, joined by their beginnings. Node 0 is the root, which has no location. */
export interface LocationTree {
  readonly size: number;
  parentOf(node: number): number;
  locationOf(node: number): Location;
}

export interface Stack {
  /** Root first, and never empty. Built anew at each use, so that a profile stays small. */
  readonly locations: readonly Location[];
  /** The same locations, for work that should not repeat what stacks share. Not every stack has it. */
  readonly leaf?: { readonly tree: LocationTree; readonly node: number };
  /** If read with `tags`: its labels by key, but for `frame` and any other with over 100 values. */
  readonly tags?: readonly Tag[];
}

export interface ProfileStack extends Stack {
  readonly ms: number;
  /** How far `ms` would scatter over repeated runs: its variance, in ms². */
  readonly variance: number;
}

export interface TimelineSample {
  readonly stack: ProfileStack;
  /** Its index in `Profile.stacks`. */
  readonly stackIndex: number;
  /** Above 0. */
  readonly ms: number;
  readonly startMs: number;
  /** Empty unless the profile was read with `history`. It is one array until a label changes. */
  readonly labels: readonly Label[];
}

export interface AllocationStack extends Stack {
  /** As the runtime names it: `table`, `string`. */
  readonly type: string;
  readonly bytes: number;
  readonly objects: number;
}

/** Bytes and objects are estimates, and count all that was allocated, freed or not. */
export interface Allocations {
  /** The mean number of bytes between samples. */
  readonly intervalBytes: number;
  readonly samples: number;
  /** The sum of all stacks. */
  readonly bytes: number;
  /** One for each stack and type. */
  readonly stacks: readonly AllocationStack[];
}

/** The collector's cycles of one kind, and the size of the heap after them. */
export interface CollectionSummary {
  readonly kind: string;
  readonly count: number;
  readonly maxHeapBytes: number;
  readonly lastHeapBytes: number;
}

export interface AllocationSample {
  readonly stack: AllocationStack;
  readonly atMs: number;
  readonly bytes: number;
  readonly objects: number;
  readonly labels: readonly Label[];
}

/** What the session allocated, and was still in use at its end. */
export interface LiveAllocations extends Allocations {
  /**
   * Oldest first. In a ring's snapshot, those from before its first sample have times below 0. In a
   * sum, times count from the start of the recording, and there are none unless it is just one.
   */
  readonly survivors: readonly AllocationSample[];
  /** False if the program was stopped in mid-step: these then outlived its last whole collection. */
  readonly isExact: boolean;
}

export interface CounterSeries extends Pick<CounterSummary, "name" | "unit"> {
  readonly atMs: readonly number[];
  /** All are finite. */
  readonly values: readonly number[];
}

/** What happened beside the samples of time, each in order. */
export interface History {
  readonly marks: readonly { readonly name: string; readonly atMs: number }[];
  readonly collections: readonly (Collection & { readonly atMs: number })[];
  readonly counters: readonly CounterSeries[];
  readonly allocations: readonly AllocationSample[];
}

export interface LabelSummary {
  readonly key: string;
  /** Most time first, and at most 1,000. */
  readonly values: readonly { readonly value: string; readonly ms: number }[];
  /** The time of the values that are not listed. */
  readonly otherMs: number;
}

export interface MarkSummary {
  readonly name: string;
  readonly count: number;
  readonly firstMs: number;
  readonly lastMs: number;
}

export interface CounterSummary {
  readonly name: string;
  /** `B`, `B/s`, `%` or `count` for the runtime's counters. The app's own have none. */
  readonly unit?: string;
  readonly count: number;
  readonly min: number;
  readonly mean: number;
  readonly max: number;
  readonly last: number;
}

/** What source maps say beyond the frames and locations, to which they have been applied. */
export interface Originals {
  /** The names under which the code ran that maps were applied to. */
  readonly mappedChunks: readonly string[];
  /** For a function that the trace speaks of elsewhere. Without a map it is `generated` itself. */
  definitionOf(generated: Definition): Definition;
  lineOf(generated: Definition, line: number): number;
  /** The text of a frame's source, if its map holds it. */
  textOf(sourceHash: string): string | undefined;
}

/** Which part of a trace to read. */
export interface TraceFilter {
  /** A sample must have every key, with its value or one of its values, compared as text. */
  readonly labels?: Readonly<
    Record<string, string | number | boolean | readonly (string | number | boolean)[]>
  >;
  /** Begin at the first mark of this name. */
  readonly from?: string;
  /** End at the first mark of this name that follows the beginning. */
  readonly to?: string;
  /** Begin this long after the trace's first sample. With a mark too, the later one counts. */
  readonly fromMs?: number;
  /** End this long after the trace's first sample. With a mark too, the earlier one counts. */
  readonly toMs?: number;
}

/** A frame that `watchFrames` found to be over its budget. */
export interface SlowFrameSummary {
  /** The value of its samples' label `frame`. */
  readonly frameNumber: number;
  /** The time of those samples. */
  readonly ms: number;
  /** In a sum, the trace that has it. */
  readonly trace?: string;
}

export interface UnreadableTrace {
  /** Its path, or its place in the list. */
  readonly trace: string;
  readonly reason: string;
}

/** What went into a sum of traces. */
export interface SumSummary {
  /** How many were added up. */
  readonly traces: number;
  /** How many more were read, in which the filter matched nothing. */
  readonly unmatched: number;
  readonly unreadable: readonly UnreadableTrace[];
  /** The profile's own interval is the longest. */
  readonly shortestIntervalMs: number;
}

/**
 * What a trace says, or a sum of traces. Every report and export starts from this. Moments count from
 * the trace's first sample. Texts are not escaped.
 */
export interface Profile {
  /** Null for one trace. A sum has no history, and its timeline has one sample for each stack. */
  readonly sum: SumSummary | null;
  readonly events: number;
  /** ThreadSample events, weightless ones included. With a filter, those that it let through. */
  readonly samples: number;
  readonly lostEvents: number;
  /** The sum of all stacks. */
  readonly durationMs: number;
  /** The first sample, from the start of the session. It is far from 0 in a snapshot. */
  readonly originMs: number;
  /** From the first sample to the last, whatever the filter. */
  readonly spanMs: number;
  /** The first sample, in ms since 1970. Null if the trace does not say. */
  readonly startedAt: number | null;
  /** The same text for all the traces that one session handed over. */
  readonly recording: string;
  readonly intervalMs: number;
  /** The clock's smallest step: 0 if it never moved, null if the trace does not say. */
  readonly clockStepMs: number | null;
  /** The longest time from one sample to the next, outside `[idle]`. */
  readonly longestGapMs: number;
  readonly callspec: string;
  /** The file was cut short, and was read up to its last whole block. */
  readonly truncated: boolean;
  /** What follows the trace's end: a second trace, or the rest of a damaged one. */
  readonly unreadBytes: number;
  /** The program was ended by a trap, `os.exit` or Ctrl-C. */
  readonly interrupted: boolean;
  /** Null if the whole trace was read. */
  readonly filter: TraceFilter | null;
  /** Why the filter matched nothing. Only a trace that is read as one of many can have this. */
  readonly mismatch: string | null;
  /** Every frame that the trace names, even if the filter left it no time. */
  readonly frames: readonly Frame[];
  readonly originals: Originals;
  /** Those that took any time. Two may read the same, if a function was announced twice. */
  readonly stacks: readonly ProfileStack[];
  /**
   * Each thread's samples in order, which can be gone through any number of times. Null unless
   * asked for, as it takes 16 bytes a sample. Only a trace of .NET has more than one thread.
   */
  readonly timeline: ReadonlyMap<number, Iterable<TimelineSample>> | null;
  /** Null unless asked for. */
  readonly history: History | null;
  /** Null unless the session sampled allocations. */
  readonly allocations: Allocations | null;
  /** Null then too, and if the runtime cannot tell or the trace is cut short. */
  readonly live: LiveAllocations | null;
  readonly collections: readonly CollectionSummary[];
  readonly labels: readonly LabelSummary[];
  /** By first appearance, like the counters. */
  readonly marks: readonly MarkSummary[];
  readonly counters: readonly CounterSummary[];
  /** The last that has any time here, which a capture was taken for. In a sum, the slowest. */
  readonly slowFrame: SlowFrameSummary | null;
  /** The program's misuse of the profiler, and limits that the reader met. */
  readonly warnings: readonly Warning[];
}
