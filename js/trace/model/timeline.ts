import { getOrInsert } from "../../base/maps.js";
import type { ProfileStack, TimelineSample } from "./profile.js";

/** Small, since each thread takes a page however few its samples. */
const NUMBERS_PER_PAGE = 256;

/** Every sample in order, as two numbers each. Objects would take ten times the memory. */
export class TimelineLog {
  readonly #threads = new Map<number, { pages: Float64Array[]; length: number }>();

  add(threadId: number, stackIndex: number, ms: number): void {
    const thread = getOrInsert(this.#threads, threadId, () => ({ pages: [], length: 0 }));
    const page = (thread.pages[Math.floor(thread.length / NUMBERS_PER_PAGE)] ??= new Float64Array(
      NUMBERS_PER_PAGE,
    ));
    page[thread.length++ % NUMBERS_PER_PAGE] = stackIndex;
    page[thread.length++ % NUMBERS_PER_PAGE] = ms;
  }

  finish(stacks: readonly ProfileStack[]): Map<number, Iterable<TimelineSample>> {
    return new Map(
      [...this.#threads].map(([threadId, { pages }]) => [
        threadId,
        { [Symbol.iterator]: () => samplesIn(pages, stacks) },
      ]),
    );
  }
}

function* samplesIn(
  pages: readonly Float64Array[],
  stacks: readonly ProfileStack[],
): Generator<TimelineSample> {
  for (const page of pages) {
    // No sample weighs 0, so that is where the last page ends.
    for (let at = 0; at < page.length && page[at + 1] !== 0; at += 2) {
      yield { stack: stacks[page[at] ?? 0] as ProfileStack, ms: page[at + 1] ?? 0 };
    }
  }
}
