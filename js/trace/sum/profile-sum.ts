import { sumOf } from "../../base/maps.js";
import { printable, quoted } from "../../base/text.js";
import { TraceFormatError, TraceQueryError } from "../decode/errors.js";
import { AppLog } from "../model/app-log.js";
import { FOLDED_RECURSION } from "../model/call-tree.js";
import { isEmptyFilter, wantedLabels } from "../model/filter.js";
import { HeapLog } from "../model/heap-log.js";
import { LabelTally } from "../model/labels.js";
import type { ReadOptions } from "../model/profile-reader.js";
import type { LabelSummary, Profile, SlowFrameSummary, UnreadableTrace } from "../model/profile.js";
import { TimedStack } from "../model/sample-weigher.js";
import { StackWeights } from "../model/stack-weights.js";
import { LiveSum } from "./live-sum.js";
import { sideBySide } from "./side-by-side.js";
import { type NodeFinder, StackTable } from "./stack-table.js";

const THREAD_ID = 1;
const COUNTS = ["events", "samples", "lostEvents", "unreadBytes"] as const;
const MAXIMA = ["intervalMs", "longestGapMs"] as const;
const FLAGS = ["truncated", "interrupted"] as const;

type Totals = Record<(typeof COUNTS | typeof MAXIMA)[number], number> &
  Record<(typeof FLAGS)[number], boolean> &
  Record<"clockStepMs" | "startedAt", number | null>;

/**
 * Adds up profiles, each of which can be forgotten at once. Stacks weigh milliseconds and bytes, and
 * not samples, so intervals need not agree.
 */
export class ProfileSum {
  /** What to read each trace with. */
  readonly readOptions: ReadOptions;
  readonly #options: ReadOptions;
  readonly #stacks: StackTable;
  readonly #weights = new StackWeights();
  readonly #heap = new HeapLog();
  readonly #live = new LiveSum();
  readonly #labels = new LabelTally();
  readonly #app = new AppLog();
  readonly #callspecs = new Set<string>();
  readonly #unreadable: UnreadableTrace[] = [];
  readonly #totals: Totals = {
    events: 0,
    samples: 0,
    lostEvents: 0,
    unreadBytes: 0,
    intervalMs: 0,
    longestGapMs: 0,
    truncated: false,
    interrupted: false,
    clockStepMs: null,
    startedAt: null,
  };
  #traces = 0;
  #tracesWithAllocations = 0;
  #unmatched = 0;
  #firstMismatch: string | undefined;
  #shortestIntervalMs = Infinity;
  #intervalBytes = 0;
  #endedAt = -Infinity;
  #slowFrame: SlowFrameSummary | null = null;
  #previous: Pick<Profile, "recording" | "originMs" | "spanMs"> | undefined;

  constructor(options: ReadOptions = {}) {
    this.#options = options;
    this.#stacks = new StackTable(options.tags);
    this.readOptions = { ...options, timeline: false, history: false, isOneOfMany: true };
  }

  add(trace: string, profile: Profile): void {
    const nodeOf = this.#stacks.take(profile);
    // Even if nothing in it matches, it knows better than an earlier trace what is still live.
    this.#live.add(profile, nodeOf);
    if (profile.mismatch !== null) {
      this.#unmatched++;
      this.#firstMismatch ??= `in ${printable(trace)}, ${profile.mismatch}`;
      return;
    }
    for (const stack of profile.stacks) {
      this.#weights.add(nodeOf(stack), stack.ms, stack.variance);
    }
    this.#addAllocations(profile, nodeOf);
    this.#addTotals(profile);
    this.#labels.addSummaries(profile.labels);
    this.#app.addSummaries(profile);
    this.#noteOverlap(profile);
    if (profile.slowFrame !== null && profile.slowFrame.ms > (this.#slowFrame?.ms ?? 0)) {
      this.#slowFrame = { ...profile.slowFrame, trace };
    }
  }

  leaveOut(trace: UnreadableTrace): void {
    this.#unreadable.push(trace);
  }

  /** Throws a TraceFormatError if no trace could be read, and a TraceQueryError if none matched. */
  finish(): Profile {
    const labels = this.#labels.summaries();
    this.#requireMatch(labels);
    this.#warnOfDifferences();
    const { frames, originals, ...resolver } = this.#stacks.finish();
    const stacks = this.#weights
      .all()
      .map(({ node, ticks, variance }) => new TimedStack(resolver, node, ticks, variance));
    const { startedAt } = this.#totals;
    const { timeline, history, filter = {} } = this.#options;
    return {
      ...this.#totals,
      sum: {
        traces: this.#traces,
        unmatched: this.#unmatched,
        unreadable: this.#unreadable,
        shortestIntervalMs: this.#shortestIntervalMs,
      },
      durationMs: sumOf(stacks, ({ ms }) => ms),
      originMs: 0,
      spanMs: startedAt === null ? 0 : this.#endedAt - startedAt,
      recording: "",
      callspec: [...this.#callspecs].sort().join(" or ").replace(/^all$/, ""),
      filter: isEmptyFilter(filter) ? null : filter,
      mismatch: null,
      frames,
      originals,
      stacks,
      timeline: timeline || history ? new Map([[THREAD_ID, sideBySide(stacks)]]) : null,
      history: null,
      allocations: this.#heap.allocations(resolver, this.#intervalBytes),
      live: this.#live.finish(resolver),
      collections: this.#heap.collections(),
      labels,
      marks: this.#app.marks(0),
      counters: this.#app.counters(),
      slowFrame: this.#slowFrame,
      warnings: this.#app.warnings(),
    };
  }

  #addAllocations({ allocations, collections }: Profile, nodeOf: NodeFinder): void {
    if (allocations !== null) {
      allocations.stacks.forEach((stack) => this.#heap.addAmount(stack, nodeOf(stack)));
      this.#heap.samples += allocations.samples;
      this.#intervalBytes = Math.max(this.#intervalBytes, allocations.intervalBytes);
      this.#tracesWithAllocations++;
    }
    for (const { lastHeapBytes, ...cycles } of collections) {
      this.#heap.addCollection({ ...cycles, heapBytes: lastHeapBytes });
    }
  }

  #addTotals(profile: Profile): void {
    const totals = this.#totals;
    const { clockStepMs, startedAt } = profile;
    COUNTS.forEach((key) => (totals[key] += profile[key]));
    MAXIMA.forEach((key) => (totals[key] = Math.max(totals[key], profile[key])));
    FLAGS.forEach((key) => (totals[key] ||= profile[key]));
    if (clockStepMs !== null) {
      totals.clockStepMs = Math.max(totals.clockStepMs ?? 0, clockStepMs);
    }
    if (startedAt !== null) {
      totals.startedAt = Math.min(totals.startedAt ?? Infinity, startedAt);
      this.#endedAt = Math.max(this.#endedAt, startedAt + profile.spanMs);
    }
    this.#traces++;
    this.#shortestIntervalMs = Math.min(this.#shortestIntervalMs, profile.intervalMs);
    this.#callspecs.add(profile.callspec || "all");
  }

  /** As the snapshots of a ring do, when they are taken sooner than it turns over. */
  #noteOverlap({ recording, originMs, spanMs, intervalMs }: Profile): void {
    const previous = this.#previous;
    if (previous?.recording === recording && previous.originMs !== originMs) {
      const endMs = Math.min(previous.originMs + previous.spanMs, originMs + spanMs);
      if (endMs - Math.max(previous.originMs, originMs) > intervalMs) {
        this.#warn(
          "two traces of one recording overlap, and the time that they share counts twice",
        );
      }
    }
    this.#previous = { recording, originMs, spanMs };
  }

  #requireMatch(labels: readonly LabelSummary[]): void {
    const [unreadable] = this.#unreadable;
    if (this.#traces === 0 && this.#firstMismatch !== undefined) {
      throw new TraceQueryError(`no trace matches; ${this.#firstMismatch}`);
    }
    if (this.#traces === 0) {
      const cause = unreadable && `${printable(unreadable.trace)}: ${unreadable.reason}`;
      throw new TraceFormatError(cause ? `no trace can be read; ${cause}` : "there are no traces");
    }
    // Each trace needs only one of a key's values, so a misspelt one shows only now.
    for (const [key, wanted] of wantedLabels(this.#options.filter ?? {})) {
      const met = labels.find((label) => label.key === key)?.values.map(({ value }) => value) ?? [];
      const missing = wanted.find((value) => !met.includes(value));
      if (missing !== undefined && wanted.length > 1) {
        throw new TraceQueryError(`no sample has the label ${quoted(`${key}=${missing}`)}`);
      }
    }
  }

  #warnOfDifferences(): void {
    const [some, all] = [this.#tracesWithAllocations, this.#traces];
    if (some > 0 && some < all) {
      this.#warn(`allocations were sampled in only ${some} of the ${all} traces`);
    }
    if (this.#callspecs.size > 1) {
      this.#warn("the traces have different callspecs, which moves time between functions");
    }
    this.#app.addWarning({ message: FOLDED_RECURSION, count: this.#stacks.foldedStacks });
  }

  #warn(message: string): void {
    this.#app.addWarning({ message, count: 1 });
  }
}
