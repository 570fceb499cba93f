// Joins the selected samples into the boxes of a flame chart.
//
// Samples are taken in order. The part of a stack that the last one shares extends the boxes that
// are open, and the rest opens new ones. There may be a thousand samples to a pixel, so after each
// the walk skips to the one that is under way a pixel later, which never skips a long one.

import { indexAtOrBelow } from "../../../../base/maps.js";
import type { PageData } from "../../page-data.js";
import { THREAD_KEY } from "../../page-data.js";
import { frameIndexOf, isCompiled } from "./calls.js";
import type { Measure, Range } from "./measure.js";
import type { Frame } from "./names.js";
import { labelsWithKey } from "./rounds.js";
import { itemAt } from "./tree.js";
import type { View } from "./view.js";

/** A function that was on the stack in one sample after another. */
export interface Span {
  readonly frame: Frame;
  readonly depth: number;
  readonly fromMs: number;
  toMs: number;
  compiledMs: number;
  /** Whether samples were skipped, so that it may stand for several calls. */
  isRough: boolean;
}

/** The samples of one thread, which are in order of time. */
export interface Thread {
  /** Its index in `PageData.labels`, unless it is the only one. */
  readonly label: number | undefined;
  readonly first: number;
  end: number;
  selectedMs: number;
}

/** The one with the most selected time. */
export function leadingThread(view: View, data: PageData): Thread {
  const { count, labelSets } = view.measure;
  // If there are several, the first sample's labels name its thread.
  const firstSet = data.labelSets[labelSets[0] ?? 0] ?? [];
  if (!firstSet.some((label) => itemAt(data.labels, label)[0] === THREAD_KEY)) {
    return { label: undefined, first: 0, end: count, selectedMs: view.root.total };
  }
  const threadsOfSets = labelsWithKey(data, THREAD_KEY);
  const threads: Thread[] = [];
  for (let sample = 0; sample < count; sample++) {
    const label = threadsOfSets[itemAt(labelSets, sample)];
    if (threads.at(-1)?.label !== label) {
      threads.push({ label, first: sample, end: sample, selectedMs: 0 });
    }
    const thread = itemAt(threads, threads.length - 1);
    thread.end++;
    thread.selectedMs += view.amountOf(sample);
  }
  return threads.reduce((best, other) => (other.selectedMs > best.selectedMs ? other : best));
}

/** The profiler's own work has no stack. It goes below the calls that it interrupted, not between. */
function shownPathOf(measure: Measure, sample: number, thread: Thread): number[] {
  const pathOf = (index: number): number[] =>
    measure.calls.pathTo(itemAt(measure.calls.leaves, itemAt(measure.sampleStacks, index)));
  const path = pathOf(sample);
  const isInside = sample > thread.first && sample + 1 < thread.end;
  if (!isInside || path.length > 1 || measure.leafOf(sample).frame.name !== "[profiler]") {
    return path;
  }
  const [before, after] = [pathOf(sample - 1), pathOf(sample + 1)];
  const parting = before.findIndex(
    (item, depth) => frameIndexOf(item) !== frameIndexOf(after[depth] ?? -1),
  );
  return [...(parting < 0 ? before : before.slice(0, parting)), ...path];
}

export function spansOf(view: View, thread: Thread, range: Range, pixelMs: number): Span[] {
  const { startsMs, endsMs, names } = view.measure;
  const starts = startsMs.subarray(thread.first, thread.end);
  const sampleAt = (ms: number): number =>
    thread.first +
    Math.max(
      indexAtOrBelow(starts, ms, (start) => start),
      0,
    );

  const spans: Span[] = [];
  const open: Span[] = [];
  let sample = sampleAt(range.fromMs);
  while (sample < thread.end && itemAt(startsMs, sample) < range.toMs) {
    const fromMs = Math.max(itemAt(startsMs, sample), range.fromMs);
    const next = Math.max(sampleAt(fromMs + pixelMs), sample + 1);
    const toMs = Math.min(itemAt(endsMs, next - 1), range.toMs);
    const path = view.amountOf(sample) > 0 ? shownPathOf(view.measure, sample, thread) : [];
    for (const [depth, item] of path.entries()) {
      const frame = itemAt(names.frames, frameIndexOf(item));
      if (open[depth]?.frame !== frame || open[depth].toMs !== fromMs) {
        open.length = depth;
        open.push({ frame, depth, fromMs, toMs, compiledMs: 0, isRough: false });
        spans.push(itemAt(open, depth));
      }
      const span = itemAt(open, depth);
      span.toMs = toMs;
      span.compiledMs += isCompiled(item) ? toMs - fromMs : 0;
      span.isRough ||= next > sample + 1;
    }
    sample = next;
  }
  return spans;
}
