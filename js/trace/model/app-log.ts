import { getOrInsert } from "../../base/maps.js";
import { FRAME_LABEL, slowFrameNumberIn } from "../../base/slow-frames.js";
import type { Counter, CounterTally, Warning } from "../decode/known-events.js";
import type {
  CounterSummary,
  LabelSummary,
  MarkSummary,
  Profile,
  SlowFrameSummary,
} from "./profile.js";

const MAX_NAMES = 1000;
const NOT_FINITE = "a counter's value was not finite, and is left out";

type OpenSummary = { -readonly [Key in keyof CounterSummary]: CounterSummary[Key] };

function emptySummary({ value, ...identity }: Counter): OpenSummary {
  return { ...identity, count: 0, min: value, mean: value, max: value, last: value };
}

function joinMarks(a: MarkSummary, b: MarkSummary): MarkSummary {
  return {
    name: a.name,
    count: a.count + b.count,
    firstMs: Math.min(a.firstMs, b.firstMs),
    lastMs: Math.max(a.lastMs, b.lastMs),
  };
}

function joinCounters(earlier: CounterSummary, later: CounterSummary): CounterSummary {
  const count = earlier.count + later.count;
  return {
    ...later,
    count,
    min: Math.min(earlier.min, later.min),
    mean: earlier.mean + ((later.mean - earlier.mean) * later.count) / count,
    max: Math.max(earlier.max, later.max),
  };
}

/** Sums up marks, counters and warnings by name, since a program may write some every frame. */
export class AppLog {
  readonly #marks = new Map<string, MarkSummary>();
  readonly #counters = new Map<string, OpenSummary>();
  readonly #published = new Map<string, OpenSummary>();
  readonly #warnings = new Map<string, number>();
  #slowFrameNumbers: number[] = [];

  addMark(name: string, ms: number): void {
    if (this.#hasRoom(this.#marks, name, "mark")) {
      const { count = 0, firstMs = ms } = this.#marks.get(name) ?? {};
      this.#marks.set(name, { name, count: count + 1, firstMs, lastMs: ms });
    }
  }

  /** Takes marks outside a filter's range too, as this one follows the frame that it names. */
  noteSlowFrame(markName: string): void {
    const frameNumber = slowFrameNumberIn(markName);
    if (frameNumber !== undefined) {
      this.#slowFrameNumbers = [...this.#slowFrameNumbers.slice(-MAX_NAMES), frameNumber];
    }
  }

  addCounter(counter: Counter): void {
    this.#addValue(this.#counters, counter.name, counter);
  }

  addCounterTally(tally: CounterTally): void {
    const { name, count, min, mean, max, last } = tally;
    if (count === 0 || ![min, mean, max, last].every(Number.isFinite)) {
      this.addWarning({ message: NOT_FINITE, count });
    } else if (this.#hasRoom(this.#counters, name, "counter")) {
      const earlier = this.#counters.get(name);
      this.#counters.set(name, earlier ? joinCounters(earlier, tally) : tally);
    }
  }

  /** The app may give a counter the name of one of the runtime's, but never its unit. */
  addPublishedCounter(counter: Counter): void {
    this.#addValue(this.#published, `${counter.unit ?? ""} ${counter.name}`, counter);
  }

  /** Takes what another log has summed up. */
  addSummaries({ marks, counters, warnings }: Profile): void {
    for (const mark of marks) {
      if (this.#hasRoom(this.#marks, mark.name, "mark")) {
        const earlier = this.#marks.get(mark.name);
        this.#marks.set(mark.name, earlier ? joinMarks(earlier, mark) : mark);
      }
    }
    for (const counter of counters) {
      const key = `${counter.unit ?? ""} ${counter.name}`;
      if (this.#hasRoom(this.#published, key, "counter")) {
        const earlier = this.#published.get(key);
        this.#published.set(key, earlier ? joinCounters(earlier, counter) : counter);
      }
    }
    warnings
      .filter(({ message }) => this.#hasRoom(this.#warnings, message, "warning"))
      .forEach((warning) => this.addWarning(warning));
  }

  addWarning({ message, count }: Warning): void {
    if (count > 0) {
      this.#warnings.set(message, (this.#warnings.get(message) ?? 0) + count);
    }
  }

  marks(originMs: number): MarkSummary[] {
    return [...this.#marks.values()].map((mark) => ({
      ...mark,
      firstMs: mark.firstMs - originMs,
      lastMs: mark.lastMs - originMs,
    }));
  }

  /** Every value of one of the app's counters says more than those that were published. */
  counters(): CounterSummary[] {
    const published = [...this.#published.values()].filter(
      ({ name, unit }) => unit !== undefined || !this.#counters.has(name),
    );
    return [...published, ...this.#counters.values()];
  }

  slowFrame(labels: readonly LabelSummary[]): SlowFrameSummary | null {
    const frames = labels.find(({ key }) => key === FRAME_LABEL)?.values ?? [];
    const msByValue = new Map(frames.map(({ value, ms }) => [value, ms]));
    const slowFrames = this.#slowFrameNumbers.map((frameNumber) => ({
      frameNumber,
      ms: msByValue.get(String(frameNumber)) ?? 0,
    }));
    return slowFrames.findLast(({ ms }) => ms > 0) ?? null;
  }

  warnings(): Warning[] {
    return [...this.#warnings].map(([message, count]) => ({ message, count }));
  }

  #addValue(summaries: Map<string, OpenSummary>, key: string, counter: Counter): void {
    const { value } = counter;
    // One NaN would spoil the whole summary, and JSON has no word for it or for infinity.
    if (!Number.isFinite(value)) {
      this.addWarning({ message: NOT_FINITE, count: 1 });
    } else if (this.#hasRoom(summaries, key, "counter")) {
      const summary = getOrInsert(summaries, key, () => emptySummary(counter));
      summary.count++;
      summary.min = Math.min(summary.min, value);
      summary.mean += (value - summary.mean) / summary.count;
      summary.max = Math.max(summary.max, value);
      summary.last = value;
    }
  }

  #hasRoom(summaries: ReadonlyMap<string, unknown>, name: string, noun: string): boolean {
    const hasRoom = summaries.size < MAX_NAMES || summaries.has(name);
    if (!hasRoom) {
      const message = `a ${noun} is not listed, as there are over ${MAX_NAMES} names`;
      this.addWarning({ message, count: 1 });
    }
    return hasRoom;
  }
}
