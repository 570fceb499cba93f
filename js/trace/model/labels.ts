import type { Label } from "../decode/known-events.js";
import { getOrInsert } from "../../base/maps.js";
import type { LabelSummary } from "./profile.js";

const MAX_KEYS = 256;
const MAX_VALUES = 1000;

/** The labels in force after `change`. The old list stays as it is, as an open sample holds it. */
export function withLabel(labels: readonly Label[], change: Label): Label[] {
  const others = labels.filter(({ slot }) => slot !== change.slot);
  return change.key === "" ? others : [...others, change];
}

/** Time by label. A key may have a value for every frame of a game, so only the longest are kept. */
export class LabelTally {
  readonly #keys = new Map<string, ValueTally>();
  /** Labels change far less often than samples come, so a run of samples is added at once. */
  #run = { labels: [] as readonly Label[], ms: 0 };

  add(labels: readonly Label[], ms: number): void {
    if (labels !== this.#run.labels) {
      this.#beginRun(labels);
    }
    this.#run.ms += ms;
  }

  addSummaries(summaries: readonly LabelSummary[]): void {
    for (const { key, values, otherMs } of summaries) {
      const tally = this.#tallyOf(key);
      values.forEach(({ value, ms }) => tally?.add(value, ms));
      tally?.addOther(otherMs);
    }
  }

  summaries(): LabelSummary[] {
    this.#beginRun([]);
    return [...this.#keys].map(([key, tally]) => ({ key, ...tally.summary() }));
  }

  #beginRun(labels: readonly Label[]): void {
    for (const { key, value } of this.#run.labels) {
      this.#tallyOf(key)?.add(value, this.#run.ms);
    }
    this.#run = { labels, ms: 0 };
  }

  #tallyOf(key: string): ValueTally | undefined {
    const hasRoom = this.#keys.size < MAX_KEYS || this.#keys.has(key);
    return hasRoom ? getOrInsert(this.#keys, key, () => new ValueTally()) : undefined;
  }
}

class ValueTally {
  readonly #msByValue = new Map<string, number>();
  #otherMs = 0;

  add(value: string, ms: number): void {
    if (this.#msByValue.size >= 2 * MAX_VALUES && !this.#msByValue.has(value)) {
      this.#keepLongest();
    }
    this.#msByValue.set(value, (this.#msByValue.get(value) ?? 0) + ms);
  }

  addOther(ms: number): void {
    this.#otherMs += ms;
  }

  summary(): Omit<LabelSummary, "key"> {
    this.#keepLongest();
    const values = [...this.#msByValue].map(([value, ms]) => ({ value, ms }));
    return { values: values.sort((a, b) => b.ms - a.ms), otherMs: this.#otherMs };
  }

  /** Of those that tie for the last place, the earliest stay. */
  #keepLongest(): void {
    if (this.#msByValue.size <= MAX_VALUES) {
      return;
    }
    const longest = new Float64Array(this.#msByValue.values()).sort().subarray(-MAX_VALUES);
    const [leastMs = 0] = longest;
    let roomForTies = longest.lastIndexOf(leastMs) + 1;
    this.#msByValue.forEach((ms, value) => {
      if (ms < leastMs || (ms === leastMs && roomForTies-- <= 0)) {
        this.#msByValue.delete(value);
        this.#otherMs += ms;
      }
    });
  }
}
