// Pairs the functions of one chunk with their namesakes in a later version of it.
//
// Where the text is the same, a function is where it was. Otherwise a name that each side has once
// settles the matter, and such functions are landmarks that show how far the text has moved. The
// rest are aligned in order, by place, traits and time. To score every pair would be quadratic, so
// a function is tried only with those that a few guesses point to, and the hottest with each other.

import { groupBy, indexAtOrBelow, similarity } from "../../base/maps.js";
import type { Frame } from "../../trace/model/profile.js";
import { align } from "./alignment.js";
import type { MeasuredFunction } from "./measured.js";

/** So many on each side are all tried with each other, as are all of a group that is no larger. */
const HOTTEST = 48;
/** This many columns away is half as far as another line. */
const HALF_LINE_COLUMNS = 40;

export type Functions = readonly MeasuredFunction[];
export type Pair = [before: MeasuredFunction, after: MeasuredFunction];
type Place = Pick<Frame, "definedLine" | "definedColumn">;

/** `scale` is how much longer the later run took. */
export function matchInChunk(before: Functions, after: Functions, scale: number): Pair[] {
  const byName = (functions: Functions): Map<string, Functions> =>
    groupBy(
      functions.toSorted((a, b) => comparePlaces(a.frame, b.frame)),
      ({ frame }) => frame.functionName,
    );
  const laterByName = byName(after);
  const pairs: Pair[] = [];
  const crowds: [Functions, Functions][] = [];
  for (const [name, earlier] of byName(before)) {
    const later = laterByName.get(name) ?? [];
    const [one, other] = [earlier[0], later[0]];
    if (one && other && earlier.length + later.length === 2 && mayBeOne(one.frame, other.frame)) {
      pairs.push([one, other]);
    } else if (other) {
      crowds.push([earlier, later]);
    }
  }
  const landmarks = pairs.toSorted(([a], [b]) => comparePlaces(a.frame, b.frame));
  return pairs.concat(
    crowds.flatMap(([earlier, later]) => matchCrowd(earlier, later, landmarks, scale)),
  );
}

function matchCrowd(
  earlier: Functions,
  later: Functions,
  landmarks: readonly Pair[],
  scale: number,
): Pair[] {
  // If none has come or gone, the first and the last are as good as landmarks.
  const ends =
    earlier.length === later.length
      ? [0, -1].map((at) => [earlier.at(at), later.at(at)] as Pair)
      : [];
  const expected = new Map(earlier.map((one) => [one, likelyPlaces(one.frame, landmarks, ends)]));
  const expectedOf = (one: MeasuredFunction): Place[] => expected.get(one) ?? [];
  return align(earlier, later, likelyPartners(earlier, later, expectedOf), (a, b) => {
    if (!mayBeOne(a.frame, b.frame)) {
      return 0;
    }
    const nearness = 1 / (1 + Math.min(...expectedOf(a).map((place) => distance(place, b.frame))));
    const [aMs, bMs] = [scale * a.total.ms, b.total.ms];
    const [lessMs, moreMs] = [Math.min(aMs, bMs), Math.max(aMs, bMs)];
    const likeness = nearness + 2 * similarity(a.traits, b.traits) + lessMs / moreMs;
    // Functions with few samples come and go, and must not pull the hot ones out of line.
    return likeness * Math.sqrt(lessMs);
  });
}

function mayBeOne(a: Frame, b: Frame): boolean {
  const isSameText =
    a.sourceHash === b.sourceHash && a.sourceHash !== null && a.sourceHash !== "mixed";
  return !isSameText || comparePlaces(a, b) === 0;
}

/** Guesses by place, by rank among all, and by rank among those with the very same traits. */
function likelyPartners(
  earlier: Functions,
  later: Functions,
  expectedOf: (one: MeasuredFunction) => Place[],
): (one: MeasuredFunction, index: number) => Iterable<number> {
  if (Math.max(earlier.length, later.length) <= HOTTEST) {
    return () => later.keys();
  }
  const [hotEarlier, hotLater] = [new Set(hottest(earlier)), hottest(later)];
  const lookalikes = new Map<number, (number | undefined)[]>();
  const laterByTraits = indexesByTraits(later);
  for (const [traits, indexes] of indexesByTraits(earlier)) {
    const others = laterByTraits.get(traits) ?? [];
    indexes.forEach((index, rank) => {
      lookalikes.set(index, [others[rank], others.at(rank - indexes.length)]);
    });
  }

  return (one, index) => {
    const guesses = [
      ...[one.frame, ...expectedOf(one)].map((place) =>
        indexAtOrBelow(later, 0, ({ frame }) => comparePlaces(frame, place)),
      ),
      index,
      index + later.length - earlier.length,
      ...(lookalikes.get(index) ?? []).filter((guess) => guess !== undefined),
    ];
    const near = guesses.flatMap((guess) => [guess - 1, guess, guess + 1]);
    const partners = near.filter((partner) => partner >= 0 && partner < later.length);
    return new Set(hotEarlier.has(index) ? [...partners, ...hotLater] : partners);
  };
}

function hottest(functions: Functions): number[] {
  const msAt = (index: number): number => functions[index]?.total.ms ?? 0;
  return [...functions.keys()].sort((a, b) => msAt(b) - msAt(a)).slice(0, HOTTEST);
}

function indexesByTraits(functions: Functions): Map<string, number[]> {
  return groupBy(functions.keys(), (index) => [...(functions[index]?.traits ?? [])].sort().join());
}

/** Where a function would be, had it moved with the landmark above it, the one below, or an end. */
function likelyPlaces(place: Place, landmarks: readonly Pair[], ends: readonly Pair[]): Place[] {
  const above = indexAtOrBelow(landmarks, 0, ([{ frame }]) => comparePlaces(frame, place));
  const guides = [landmarks[above], landmarks[above + 1] ?? landmarks[above], ...ends];
  return guides.map((guide) => (guide ? movedWith(place, guide[0].frame, guide[1].frame) : place));
}

function movedWith({ definedLine, definedColumn }: Place, from: Place, to: Place): Place {
  const columns = definedLine === from.definedLine ? to.definedColumn - from.definedColumn : 0;
  return {
    definedLine: definedLine + to.definedLine - from.definedLine,
    definedColumn: definedColumn + columns,
  };
}

/** In lines. Columns count only within one. */
function distance(a: Place, b: Place): number {
  const columns = Math.abs(a.definedColumn - b.definedColumn);
  return Math.abs(a.definedLine - b.definedLine) || columns / (columns + HALF_LINE_COLUMNS);
}

function comparePlaces(a: Place, b: Place): number {
  return a.definedLine - b.definedLine || a.definedColumn - b.definedColumn;
}
