import { sumOf } from "../../base/maps.js";
import type { DefinedStack } from "../decode/event-reader.js";
import type { Label } from "../decode/known-events.js";
import type { CallTree } from "./call-tree.js";
import type { FilterState } from "./filter.js";
import { IDLE } from "./frames.js";
import { LabelTally } from "./labels.js";
import type { Profile } from "./profile.js";
import { StackWeights, type Weight } from "./stack-weights.js";
import { LazyStack, type NodeResolver, type StackResolver } from "./symbols.js";
import type { TimelineLog } from "./timeline-log.js";

/**
 * A sample up to this long may be the work of chance, since the system takes the processor away for
 * about as long. A longer one is timed work, and is known more exactly than its length suggests.
 */
const LONGEST_CHANCE_MS = 10;

export interface SampleRules {
  readonly ticksPerMs: number;
  readonly intervalMs: number;
  readonly clockStepMs: number;
  /** In our traces a sample without a stack ends the session or a segment, and has no weight. */
  readonly weighsStackless: boolean;
  /** Says which samples to leave out, besides those that the filter does. */
  readonly isHidden?: (stack: DefinedStack) => boolean;
}

interface OpenSample {
  ticks: number;
  stack: DefinedStack;
  /** Undefined if the filter rejects them. */
  labels: readonly Label[] | undefined;
}

type TimeProfile = Pick<Profile, "durationMs" | "longestGapMs" | "stacks" | "timeline" | "labels">;

/** Totals time by stack. A sample weighs the gap to the next one on its thread. */
export class SampleWeigher {
  readonly #tree: CallTree;
  readonly #filter: FilterState;
  readonly #weights = new StackWeights();
  readonly #openSamplesByThread = new Map<number, OpenSample>();
  readonly #labels = new LabelTally();
  #timeline: TimelineLog | undefined;

  samples = 0;
  /** Those that passed the filter and took any time. */
  weighedSamples = 0;
  /** Infinity until there is a sample. */
  firstTicks = Infinity;
  lastTicks = -Infinity;

  constructor(tree: CallTree, filter: FilterState, timeline: TimelineLog | undefined) {
    this.#tree = tree;
    this.#filter = filter;
    this.#timeline = timeline;
  }

  add(
    { threadId, ticks }: { threadId: number; ticks: number },
    stack: DefinedStack,
    rules: SampleRules,
  ): void {
    this.samples++;
    this.lastTicks = Math.max(this.lastTicks, ticks);
    const labels = rules.isHidden?.(stack) ? undefined : this.#filter.matchingLabels;
    const open = this.#openSamplesByThread.get(threadId);
    if (open === undefined) {
      this.firstTicks = Math.min(this.firstTicks, ticks);
      this.#filter.setOrigin(this.firstTicks, rules.ticksPerMs);
      this.#openSamplesByThread.set(threadId, { ticks, stack, labels });
      return;
    }
    // A stamp that steps back counts as no time, so that no total can be negative.
    if (ticks > open.ticks) {
      this.#close(open, ticks, threadId, rules);
      open.ticks = ticks;
    }
    open.stack = stack;
    open.labels = labels;
  }

  dropTimeline(): void {
    this.#timeline = undefined;
  }

  finish(resolver: StackResolver, ticksPerMs: number): TimeProfile {
    const weights = this.#weights.all();
    const stacks = weights.map(
      ({ node, ticks, variance }) => new TimedStack(resolver, node, ticks / ticksPerMs, variance),
    );
    return {
      durationMs: sumOf(weights, ({ ticks }) => ticks) / ticksPerMs,
      longestGapMs: longestBusyGap(weights, resolver) / ticksPerMs,
      stacks,
      timeline: this.#timeline?.finish(stacks, this.firstTicks, ticksPerMs) ?? null,
      labels: this.#labels.summaries(),
    };
  }

  #close(sample: OpenSample, nextTicks: number, threadId: number, rules: SampleRules): void {
    const { ticksPerMs, intervalMs, clockStepMs, weighsStackless } = rules;
    const { start, end } = this.#filter.clip(sample.ticks, nextTicks, intervalMs * ticksPerMs);
    const isEnding = sample.stack.depth === 0 && !weighsStackless;
    if (isEnding || sample.labels === undefined || end <= start) {
      return;
    }
    const ticks = end - start;
    const ms = ticks / ticksPerMs;
    const variance = ms * Math.min(ms, Math.max(LONGEST_CHANCE_MS, 2 * intervalMs, clockStepMs));
    const node = this.#tree.nodeOf(sample.stack, sample.labels);
    const index = this.#weights.add(node, ticks, variance);
    this.weighedSamples++;
    this.#labels.add(sample.labels, ms);
    this.#timeline?.add(threadId, index, start, end, sample.labels);
  }
}

export class TimedStack extends LazyStack {
  constructor(
    resolver: NodeResolver,
    node: number,
    readonly ms: number,
    readonly variance: number,
  ) {
    super(resolver, node);
  }
}

function longestBusyGap(weights: readonly Weight[], resolver: StackResolver): number {
  let longest = 0;
  for (const { node, longestTicks } of weights) {
    if (longestTicks > longest && resolver.resolve(node).at(-1)?.frame.name !== IDLE) {
      longest = longestTicks;
    }
  }
  return longest;
}
