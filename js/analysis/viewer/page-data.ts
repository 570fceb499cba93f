// What the page is told, as JSON. Its texts are never HTML. Those of labels, marks, counters,
// collections and types are as the trace has them; the rest have no control characters.
//
// The page gets every sample, and adds up those that are selected. Long lists are columns of
// numbers, and moments count from the trace's first sample.

import type { Comparison, FunctionChange } from "../compare/comparison.js";
import type { Column } from "../../base/number-columns.js";
import type { Profile } from "../../trace/model/profile.js";

/** What gives a box its colour. */
export type Category =
  | "interpreter"
  | "jiterpreter"
  | "native"
  | "collector"
  | "compile"
  | "scope"
  | "foreign"
  | "idle"
  | "other"
  | "type";

/** A function, or a type of object. Others refer to it by its index in `PageData.frames`. */
export interface PageFrame {
  readonly name: string;
  /** The name without its place. */
  readonly functionName: string;
  /** `interpreter` for any script function: the tier belongs to its calls. */
  readonly category: Category;
  readonly chunk: string | null;
  readonly definedLine: number;
  /** A script function's index in `PageData.sources`. If it was reloaded, its lines have others. */
  readonly source?: number;
  /** Its line from where it begins, if the line is too long to be shown whole. */
  readonly excerpt?: string;
}

/** One text of a chunk. A chunk that was reloaded may have several. */
export interface PageSource {
  /** `changed`: no file of its name is the text that ran. */
  readonly status: "checked" | "unchecked" | "changed" | "absent";
  readonly lines?: readonly string[];
}

/** A script function at one of its lines, or any other frame at the script line that led to it. */
export interface Place {
  readonly frame: number;
  readonly category: Category;
  /** Absent when no script line is involved, as for `[idle]`. */
  readonly site?: { readonly frame: number; readonly source: number; readonly line: number };
}

/** Its nodes in depth-first order. The first is the root, whose item means nothing. */
export interface PackedTree {
  readonly depths: Column;
  readonly items: Column;
}

/** Thread by thread, in order. Times are in microseconds. */
export interface PackedSamples {
  readonly stacks: Column;
  /** Microseconds or bytes. */
  readonly amounts: Column;
  /** From the end of the sample before. An allocation takes no time. */
  readonly gaps: Column;
  /** The index in `PageData.labelSets`, less that of the sample before. */
  readonly labelSteps: Column;
  /** Empty for time. */
  readonly objects: readonly number[];
}

export type Unit = "ms" | "bytes";

export type MeasureName = "time" | "allocations" | "live" | "baseline";

/** Where the time went, or where the bytes came from. */
export interface PackedMeasure {
  readonly unit: Unit;
  /** For the graph. An item is twice a frame's index, plus 1 if it ran as generated code. */
  readonly calls: PackedTree;
  /** For the tables: never cut, but a place repeats only as a leaf. An item is in `PageData.places`. */
  readonly places: PackedTree;
  /** The leaf of each stack in both trees, and for allocations its index in `types`. */
  readonly stacks: Readonly<Record<"calls" | "places" | "types", Column>>;
  readonly types: readonly string[];
  readonly samples: PackedSamples;
}

/** The marks of one name, the collections of one kind with the heap after each, or a counter. */
export interface Series {
  readonly name: string;
  readonly unit?: string;
  readonly atMs: readonly number[];
  /** Empty for marks. */
  readonly values: readonly number[];
}

/** Cycles that came fast share an entry. */
export interface CollectionSeries extends Series {
  readonly counts: readonly number[];
  /** The largest heap after any of an entry's cycles. */
  readonly peaks: readonly number[];
}

export interface PageHistory {
  readonly marks: readonly Series[];
  readonly collections: readonly CollectionSeries[];
  readonly counters: readonly Series[];
  /** The value of the label `frame` in the frame that the trace was taken for. */
  readonly slowFrame: string | null;
}

export type PageLabel = readonly [key: string, value: string];

/** Stands as a label's key for the thread, in a trace that has several. No real key is empty. */
export const THREAD_KEY = "";

export interface PageChange extends Omit<FunctionChange, "name" | "beforeName"> {
  /** The function's frames in both traces, the later first. */
  readonly frames: readonly number[];
}

export interface PageComparison {
  readonly baselineTitle: string;
  readonly by: Record<Comparison["measure"], { summary: string; changes: PageChange[] }>;
}

export interface Fact {
  readonly name: string;
  readonly value: string;
  readonly isBad?: boolean;
}

export type Summaries = Pick<Profile, "labels" | "marks" | "counters" | "collections">;

export interface PageData {
  readonly title: string;
  readonly health: readonly Fact[];
  readonly warnings: readonly string[];
  readonly frames: readonly PageFrame[];
  readonly places: readonly Place[];
  readonly labels: readonly PageLabel[];
  /** Indexes in `labels`. The first set is empty. */
  readonly labelSets: readonly (readonly number[])[];
  readonly measures: { time: PackedMeasure } & Partial<Record<MeasureName, PackedMeasure>>;
  readonly opensOn: MeasureName;
  /** As `LiveAllocations.isExact`. */
  readonly isLiveExact: boolean;
  /** Null if there is no timeline. Each sample is then the sum of a stack. */
  readonly history: PageHistory | null;
  readonly comparison: PageComparison | null;
  /** Of the whole trace. */
  readonly summaries: Summaries;
  readonly sources: readonly PageSource[];
}
