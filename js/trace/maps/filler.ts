// Babel maps all of its helpers to one place in the source, which has nothing to do with them. They
// are taken to have no source, as other tools' helpers have none.

import type { SourceMapSegment as Segment } from "@jridgewell/trace-mapping";
import { getOrInsert } from "../../base/maps.js";

/** More than any one expression is lowered to. A minifier may scatter them in several runs. */
const FILLER_SEGMENTS = 64;
/** The uses of an inlined constant also share a place, but are not in a row. */
const SHORTEST_RUN = 4;

/** Segments in a row that lead to one place, each as its line's segments and its index there. */
type Run = [segments: Segment[], index: number][];

export function unmapFiller(lines: readonly Segment[][]): void {
  for (const runs of runsByPlace(lines).values()) {
    const filler = runs.flat();
    for (const [segments, index] of filler.length < FILLER_SEGMENTS ? [] : filler) {
      segments[index] = [segments[index]?.[0] ?? 0];
    }
  }
}

function runsByPlace(lines: readonly Segment[][]): Map<string, Run[]> {
  const runs = new Map<string, Run[]>();
  let run: Run = [];
  let first: Segment | undefined;
  for (const segments of lines) {
    for (const [index, segment] of segments.entries()) {
      if (segment.length === 1) {
        continue;
      }
      if (segment[1] !== first?.[1] || segment[2] !== first[2] || segment[3] !== first[3]) {
        [run, first] = [[], segment];
      }
      if (run.push([segments, index]) === SHORTEST_RUN) {
        getOrInsert(runs, segment.slice(1, 4).join(), () => []).push(run);
      }
    }
  }
  return runs;
}
