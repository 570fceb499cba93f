import { getOrInsert } from "../../base/maps.js";
import type { Label } from "../decode/known-events.js";
import type { ProfileStack, TimelineSample } from "./profile.js";

/** Small, since each thread takes a page however few its samples. */
const NUMBERS_PER_PAGE = 256;
const NO_LABELS: readonly Label[] = [];

/** Samples that follow each other without a gap, and have the same labels. */
interface Stretch {
  readonly startTicks: number;
  readonly labels: readonly Label[];
  endTicks: number;
  samples: number;
}

interface Thread {
  readonly pages: Float64Array[];
  readonly stretches: Stretch[];
  length: number;
}

/** Every sample in order, as two numbers each. Objects would take ten times the memory. */
export class TimelineLog {
  readonly #threads = new Map<number, Thread>();
  readonly #keepsLabels: boolean;

  constructor(keepsLabels: boolean) {
    this.#keepsLabels = keepsLabels;
  }

  add(
    threadId: number,
    stackIndex: number,
    startTicks: number,
    endTicks: number,
    labelsInForce: readonly Label[],
  ): void {
    const thread = getOrInsert(this.#threads, threadId, emptyThread);
    const page = (thread.pages[Math.floor(thread.length / NUMBERS_PER_PAGE)] ??= new Float64Array(
      NUMBERS_PER_PAGE,
    ));
    page[thread.length++ % NUMBERS_PER_PAGE] = stackIndex;
    page[thread.length++ % NUMBERS_PER_PAGE] = endTicks - startTicks;

    const labels = this.#keepsLabels ? labelsInForce : NO_LABELS;
    const last = thread.stretches[thread.stretches.length - 1];
    if (last?.endTicks === startTicks && last.labels === labels) {
      last.endTicks = endTicks;
      last.samples++;
    } else {
      thread.stretches.push({ startTicks, endTicks, labels, samples: 1 });
    }
  }

  finish(
    stacks: readonly ProfileStack[],
    originTicks: number,
    ticksPerMs: number,
  ): Map<number, Iterable<TimelineSample>> {
    function* samplesOf({ pages, stretches }: Thread): Generator<TimelineSample> {
      let position = 0;
      const nextNumber = (): number =>
        pages[Math.floor(position / NUMBERS_PER_PAGE)]?.[position++ % NUMBERS_PER_PAGE] ?? 0;
      for (const { startTicks, labels, samples } of stretches) {
        let elapsedTicks = startTicks - originTicks;
        for (let sample = 0; sample < samples; sample++) {
          const stackIndex = nextNumber();
          const stack = stacks[stackIndex] as ProfileStack;
          const ticks = nextNumber();
          const startMs = elapsedTicks / ticksPerMs;
          yield { stack, stackIndex, ms: ticks / ticksPerMs, startMs, labels };
          elapsedTicks += ticks;
        }
      }
    }
    return new Map(
      [...this.#threads].map(([id, thread]) => [
        id,
        { [Symbol.iterator]: () => samplesOf(thread) },
      ]),
    );
  }
}

function emptyThread(): Thread {
  return { pages: [], stretches: [], length: 0 };
}
