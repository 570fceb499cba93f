import { TraceQueryError } from "../decode/errors.js";
import type { Label } from "../decode/known-events.js";
import { LabelTally, withLabel } from "./labels.js";
import type { TraceFilter } from "./profile.js";
import { listSome, printable, quoted } from "../../base/text.js";

/** The writer's deadlines are at most this many intervals apart. */
const LONGEST_STEP = 1.5;
const MAX_MARK_NAMES = 100;

function wantedLabels(filter: TraceFilter): [key: string, values: string[]][] {
  // A frame's number is a natural value to give, and labels hold text.
  return Object.entries(filter.labels ?? {}).map(([key, values]) => [
    key,
    [values].flat().map(String),
  ]);
}

export function isEmptyFilter(filter: TraceFilter): boolean {
  return wantedLabels(filter).length === 0 && filter.from === undefined && filter.to === undefined;
}

/** As in `level=cave, from "boss" to "victory"`. It is printable. */
export function describeFilter(filter: TraceFilter): string {
  const labels = wantedLabels(filter).map(([key, values]) => `${key}=${values.join(" or ")}`);
  const range = (["from", "to"] as const).flatMap((end) =>
    filter[end] === undefined ? [] : [`${end} ${quoted(filter[end])}`],
  );
  return printable([...labels, range.join(" ")].filter(Boolean).join(", "));
}

/** Follows a trace's labels and marks in file order, and says what a filter lets through. */
export class FilterState {
  readonly #filter: TraceFilter;
  readonly #wanted: [key: string, values: string[]][];
  #labels: readonly Label[] = [];
  #labelsMatch: boolean;
  #fromTicks: number;
  #toTicks = Infinity;

  // What the trace has, for the error when nothing matches.
  readonly #wantedLabelsSeen = new Set<string>();
  readonly #labelsSeen = new LabelTally();
  readonly #marksSeen = new Set<string>();

  constructor(filter: TraceFilter) {
    this.#filter = filter;
    this.#wanted = wantedLabels(filter);
    this.#labelsMatch = this.#wanted.length === 0;
    this.#fromTicks = filter.from === undefined ? -Infinity : Infinity;
  }

  /** The labels in force, or undefined if the filter rejects them. */
  get matchingLabels(): readonly Label[] | undefined {
    return this.#labelsMatch ? this.#labels : undefined;
  }

  get isInRange(): boolean {
    return this.#fromTicks < Infinity && this.#toTicks === Infinity;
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
    const wasInRange = this.isInRange;
    if (wasInRange && name === this.#filter.to) {
      this.#toTicks = ticks;
    } else if (this.#fromTicks === Infinity && name === this.#filter.from) {
      this.#fromTicks = ticks;
    }
    return wasInRange || this.isInRange;
  }

  /** The part of a sample that is in the range, in ticks. Its end may lie before its start. */
  clip(start: number, end: number, interval: number): { start: number; end: number } {
    // A sample's stack was seen at its end. So a mark cuts a long sample, but a short one goes
    // whole to the later side, and no function shows in a range in which it never ran.
    const earliestCut = Math.min(end, start + LONGEST_STEP * interval);
    return {
      start: this.#fromTicks < earliestCut ? start : this.#fromTicks,
      end: this.#toTicks < earliestCut ? start : Math.min(end, this.#toTicks),
    };
  }

  /** Throws if the trace lacked a label or mark that the filter names, or if nothing passed. */
  requireMatch(hasPassedAny: boolean): void {
    const problem = this.#missingLabel() ?? this.#missingMark();
    if (problem !== undefined) {
      throw new TraceQueryError(problem);
    }
    if (!hasPassedAny && !isEmptyFilter(this.#filter)) {
      throw new TraceQueryError(
        `no sample matches ${describeFilter(this.#filter)}, though the trace has each of those`,
      );
    }
  }

  #missingLabel(): string | undefined {
    const seen = this.#labelsSeen.summaries();
    for (const [key, values] of this.#wanted) {
      const missing = values.find((value) => !this.#wantedLabelsSeen.has(`${key}=${value}`));
      if (missing !== undefined) {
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
