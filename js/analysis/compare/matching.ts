// Finds each function of one run in another, after edits have moved it.
//
// Chunks are paired first: by equal names, and the rest greedily, by how much of the end of their paths
// and how many of their functions' names they share. namesakes.ts then pairs the functions in each.

import { HASHED_CHUNK } from "../../base/frame-names.js";
import { groupBy, similarity, sumOf } from "../../base/maps.js";
import type { MeasuredFunction, MeasuredRun } from "./measured.js";
import { type Functions, matchInChunk } from "./namesakes.js";

/** Below this, two chunks of different names are not taken for one. */
const LEAST_CHUNK_SIMILARITY = 0.6;
/** Every pair of them is scored, and a program that generates code can have very many. */
const MOST_MOVED_CHUNKS = 1000;

/** For each function of `after` that `before` has too, its counterpart there. */
export function matchFunctions(
  before: MeasuredRun,
  after: MeasuredRun,
): Map<MeasuredFunction, MeasuredFunction> {
  const chunkPairs = matchChunks(
    groupBy(before.functions, ({ frame }) => frame.chunk),
    groupBy(after.functions, ({ frame }) => frame.chunk),
  );
  const scale = after.busyMs / before.busyMs || 1;
  const pairs = chunkPairs.flatMap(([earlier, later]) => matchInChunk(earlier, later, scale));
  return new Map(pairs.map(([earlier, later]) => [later, earlier]));
}

/** Builtins and the like are one chunk, whose name is null. */
function matchChunks(
  before: Map<string | null, Functions>,
  after: Map<string | null, Functions>,
): [Functions, Functions][] {
  const pairs: [Functions, Functions][] = [];
  const pairUp = (beforeName: string | null, afterName: string | null): void => {
    const [earlier, later] = [before.get(beforeName), after.get(afterName)];
    if (earlier !== undefined && later !== undefined) {
      pairs.push([earlier, later]);
      before.delete(beforeName);
      after.delete(afterName);
    }
  };
  [...before.keys()].forEach((name) => pairUp(name, name));

  const laterChunks = hottestChunks(after);
  const candidates = hottestChunks(before).flatMap((earlier) =>
    laterChunks
      .map((later) => ({ earlier, later, score: chunkScore(earlier, later) }))
      .filter(({ score }) => score > 0),
  );
  for (const { earlier, later } of candidates.sort((a, b) => b.score - a.score)) {
    pairUp(earlier.name, later.name);
  }
  return pairs;
}

interface Chunk {
  readonly name: string | null;
  /** The file's name first, then its folders from the inside out. */
  readonly path: readonly string[];
  readonly functionNames: ReadonlySet<string>;
}

function hottestChunks(chunks: Map<string | null, Functions>): Chunk[] {
  const msOf = (functions: Functions): number => sumOf(functions, ({ self }) => self.ms);
  const hottestFirst = [...chunks].sort(([, a], [, b]) => msOf(b) - msOf(a));
  return hottestFirst.slice(0, MOST_MOVED_CHUNKS).map(describeChunk);
}

function describeChunk([name, functions]: [string | null, Functions]): Chunk {
  return {
    name,
    path: (name ?? "").replace(HASHED_CHUNK, "[string]").split(/[/\\]/).reverse(),
    functionNames: new Set(functions.map(({ frame }) => frame.functionName)),
  };
}

/** A shared end of the path counts most. A renamed file is known by its functions. */
function chunkScore(a: Chunk, b: Chunk): number {
  const firstDifference = a.path.findIndex((part, index) => part !== b.path[index]);
  const sharedParts = firstDifference < 0 ? a.path.length : firstDifference;
  const sharedNames = similarity(a.functionNames, b.functionNames);
  return sharedParts > 0 || sharedNames >= LEAST_CHUNK_SIMILARITY ? sharedParts + sharedNames : 0;
}
