import type { Label } from "../decode/known-events.js";
import { LabelTally, withLabel } from "./labels.js";
import type { TraceFilter } from "./profile.js";
import { listSome, printable, quoted } from "../../base/text.js";

/** The writer's deadlines are at most this many intervals apart. */
const LONGEST_STEP = 1.5;
const MAX_MARK_NAMES = 100;

export function wantedLabels(filter: TraceFilter): [key: string, values: string[]][] {
  // A frame's number is a natural value to give, and labels hold text.
  return Object.entries(filter.labels ?? {}).map(([key, values]) => [
    key,
    [values].flat().map(String),
  ]);
}

export function isEmptyFilter(filter: TraceFilter): boolean {
  return describeFilter(filter) === "";
}

/** As in `level=cave, from "boss" to 1500 ms`. It is printable. */
export function describeFilter(filter: TraceFilter): string {
  const labels = wantedLabels(filter).map(([key, values]) => `${key}=${values.join(" or ")}`);
  const range = (["from", "to"] as const).flatMap((end) => {
    const [mark, ms] = [filter[end], filter[`${end}Ms`]];
    return [
      ...(mark === undefined ? [] : [`${end} ${quoted(mark)}`]),
      ...(ms === undefined ? [] : [`${end} ${ms} ms`]),
    ];
  });
  return printable([...labels, range.join(" ")].filter(Boolean).join(", "));
}

/** Follows a trace's labels and marks in file order, and says what a filter lets through. */
export class FilterState {
  readonly #filter: TraceFilter;
  readonly #wanted: [key: string, values: string[]][];
  readonly #needsOneValue: boolean;
  #labels: readonly Label[] = [];
  #labelsMatch: boolean;
  #fromTicks: number;
  #toTicks = Infinity;
  /** What `fromMs` and `toMs` let through. */
  #window = { fromTicks: -Infinity, toTicks: Infinity };

  // What the trace has, for the error when nothing matches.
  readonly #wantedLabelsSeen = new Set<string>();
  readonly #labelsSeen = new LabelTally();
  readonly #marksSeen = new Set<string>();

  /** With `needsOneValue`, the trace need not have each of the values that a key may have. */
  constructor(filter: TraceFilter, needsOneValue = false) {
    this.#needsOneValue = needsOneValue;
    this.#filter = filter;
    this.#wanted = wantedLabels(filter);
    this.#labelsMatch = this.#wanted.length === 0;
    this.#fromTicks = filter.from === undefined ? -Infinity : Infinity;
  }

  /** The labels in force, or undefined if the filter rejects them. */
  get matchingLabels(): readonly Label[] | undefined {
    return this.#labelsMatch ? this.#labels : undefined;
  }

  get #isBetweenMarks(): boolean {
    return this.#fromTicks < Infinity && this.#toTicks === Infinity;
  }

  /** Says what `fromMs` and `toMs` count from. */
  setOrigin(ticks: number, ticksPerMs: number): void {
    const { fromMs = 0, toMs = Infinity } = this.#filter;
    this.#window = {
      fromTicks: fromMs === 0 ? -Infinity : ticks + fromMs * ticksPerMs,
      toTicks: ticks + toMs * ticksPerMs,
    };
  }

  isInRange(ticks: number): boolean {
    return this.#isBetweenMarks && this.#isInWindow(ticks);
  }

  /** As `isInRange`, for a moment that the trace has left behind. */
  wasInRange(ticks: number): boolean {
    return ticks >= this.#fromTicks && ticks <= this.#toTicks && this.#isInWindow(ticks);
  }

  addLabel(label: Label): void {
    this.#labels = withLabel(this.#labels, label);
    if (this.#wanted.length === 0) {
      return;
    }
    this.#labelsMatch = this.#wanted.every(([key, values]) =>
      this.#labels.some((set) => set.key === key && values.includes(set.value)),
    );
    this.#labelsSeen.add(withLabel([], label), 0);
    if (this.#wanted.some(([key, values]) => key === label.key && values.includes(label.value))) {
      this.#wantedLabelsSeen.add(`${label.key}=${label.value}`);
    }
  }

  /** Returns whether the mark is in the range, as the two that bound it are. */
  addMark(name: string, ticks: number): boolean {
    if (this.#marksSeen.size < MAX_MARK_NAMES) {
      this.#marksSeen.add(name);
    }
    const wasBetween = this.#isBetweenMarks;
    if (wasBetween && name === this.#filter.to) {
      this.#toTicks = ticks;
    } else if (this.#fromTicks === Infinity && name === this.#filter.from) {
      this.#fromTicks = ticks;
    }
    return (wasBetween || this.#isBetweenMarks) && this.#isInWindow(ticks);
  }

  /** The part of a sample that is in the range, in ticks. Its end may lie before its start. */
  clip(start: number, end: number, interval: number): { start: number; end: number } {
    // A sample's stack was seen at its end. So a mark cuts a long sample, but a short one goes
    // whole to the later side, and no function shows in a range in which it never ran.
    const earliestCut = Math.min(end, start + LONGEST_STEP * interval);
    const { fromTicks, toTicks } = this.#window;
    return {
      start: Math.max(fromTicks, this.#fromTicks < earliestCut ? start : this.#fromTicks),
      end: Math.min(toTicks, this.#toTicks < earliestCut ? start : Math.min(end, this.#toTicks)),
    };
  }

  /** What is wrong, if the trace lacked a label or mark that the filter names, or nothing passed. */
  mismatch(hasPassedAny: boolean, lastMs: number, hidesIdle = false): string | undefined {
    const problem = this.#missingLabel() ?? this.#missingMark() ?? this.#missingTime(lastMs);
    if (problem !== undefined || hasPassedAny || isEmptyFilter(this.#filter)) {
      return problem;
    }
    const filter = describeFilter(this.#filter);
    return hidesIdle
      ? `no sample outside [idle] matches ${filter}`
      : `no sample matches ${filter}, though the trace has each of those`;
  }

  #isInWindow(ticks: number): boolean {
    return ticks >= this.#window.fromTicks && ticks <= this.#window.toTicks;
  }

  #missingTime(lastMs: number): string | undefined {
    const { fromMs = 0, toMs = Infinity } = this.#filter;
    if (toMs <= fromMs) {
      return `the range from ${fromMs} ms to ${toMs} ms is empty`;
    }
    return fromMs > 0 && fromMs >= lastMs
      ? `there is nothing from ${fromMs} ms on; the samples end at ${Number(lastMs.toFixed(3))} ms`
      : undefined;
  }

  #missingLabel(): string | undefined {
    const seen = this.#labelsSeen.summaries();
    for (const [key, values] of this.#wanted) {
      const unseen = values.filter((value) => !this.#wantedLabelsSeen.has(`${key}=${value}`));
      const [missing] = unseen;
      if (missing !== undefined && (!this.#needsOneValue || unseen.length === values.length)) {
        const ofThisKey = seen.filter((label) => label.key === key);
        const present = (ofThisKey.length > 0 ? ofThisKey : seen).map(
          (label) => `${printable(label.key)}=${listSome(label.values.map(({ value }) => value))}`,
        );
        const has = present.join("; ") || "no labels";
        return `no sample has the label ${quoted(`${key}=${missing}`)}; the trace has ${has}`;
      }
    }
    return undefined;
  }

  #missingMark(): string | undefined {
    const { from, to } = this.#filter;
    const names = listSome([...this.#marksSeen].map(quoted));
    const has = `the trace has ${names === "" ? "no marks" : `the marks ${names}`}`;
    if (from !== undefined && this.#fromTicks === Infinity) {
      return `there is no mark ${quoted(from)}; ${has}`;
    }
    if (to !== undefined && this.#toTicks === Infinity) {
      const after = from === undefined ? "" : ` after ${quoted(from)}`;
      return `there is no mark ${quoted(to)}${after}; ${has}`;
    }
    return undefined;
  }
}
