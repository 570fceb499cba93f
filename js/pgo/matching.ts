// Finds a function's record, though its path may differ and an edit may have moved it.

import { HASHED_CHUNK } from "../trace/frames.js";
import { getOrInsert, groupBy, indexAtOrBelow } from "../trace/maps.js";
import type { FunctionProfile } from "./profile.js";

export type FunctionId = Pick<FunctionProfile, "name" | "chunk" | "definedLine" | "schema">;

type Functions = readonly FunctionProfile[];

export class FunctionIndex {
  readonly #byName: Map<string, FunctionProfile[]>;
  // Both are filled as they are asked for, since this runs while a page starts.
  readonly #namesakes = new Map<string, Places>();
  readonly #twinsByName = new Map<string, Map<string, Places>>();

  constructor(functions: Functions) {
    this.#byName = groupBy(functions, ({ name }) => name);
  }

  /** A record of the same name and schema: in the same chunk if possible, else in any. */
  find(id: FunctionId): FunctionProfile | undefined {
    const namesakes = this.#byName.get(id.name);
    if (namesakes === undefined || namesakes.length === 1) {
      return namesakes?.find(({ schema }) => schema === id.schema);
    }
    const twins = getOrInsert(this.#twinsByName, id.name, () => bySchema(namesakes)).get(id.schema);
    return twins && (twins.inFileOf(id) ?? twins.anywhere(id));
  }

  /**
   * If `find` has no record, the one that an earlier text of the function may have left. It is
   * stale only if no other function finds it.
   */
  outdatedBy(id: FunctionId): FunctionProfile | undefined {
    const namesakes = this.#byName.get(id.name);
    if (namesakes === undefined || HASHED_CHUNK.test(id.chunk) || this.find(id) !== undefined) {
      return undefined;
    }
    return getOrInsert(this.#namesakes, id.name, () => new Places(namesakes)).inFileOf(id);
  }
}

/** Records that only their places tell apart. */
class Places {
  readonly #all: Functions;
  readonly #byChunk: Map<string, Functions>;
  readonly #byFile: Map<string, Functions>;

  constructor(functions: Functions) {
    this.#all = byLine(functions);
    this.#byChunk = groupBy(this.#all, ({ chunk }) => chunk);
    this.#byFile = groupBy(this.#all, fileNameOf);
  }

  inFileOf(id: FunctionId): FunctionProfile | undefined {
    return nearest(this.#byChunk.get(id.chunk) ?? this.#byFile.get(fileNameOf(id)) ?? [], id);
  }

  anywhere(id: FunctionId): FunctionProfile | undefined {
    return nearest(this.#all, id);
  }
}

function bySchema(functions: Functions): Map<string, Places> {
  const groups = [...groupBy(functions, ({ schema }) => schema)];
  return new Map(groups.map(([schema, twins]) => [schema, new Places(twins)]));
}

function nearest(sorted: Functions, { definedLine }: FunctionId): FunctionProfile | undefined {
  const index = indexAtOrBelow(sorted, definedLine, (each) => each.definedLine);
  const distanceTo = (at: number): number =>
    Math.abs((sorted[at]?.definedLine ?? Infinity) - definedLine);
  return sorted[distanceTo(index) <= distanceTo(index + 1) ? index : index + 1];
}

function byLine(functions: Functions): Functions {
  return functions.toSorted((a, b) => a.definedLine - b.definedLine);
}

function fileNameOf({ chunk }: FunctionId): string {
  return chunk.slice(Math.max(chunk.lastIndexOf("/"), chunk.lastIndexOf("\\")) + 1);
}

/** From the surest sign that two twins are one function to the least. */
const PLACES: readonly ((id: FunctionId) => unknown)[] = [
  ({ chunk, definedLine }) => [chunk, definedLine],
  ({ chunk }) => chunk,
  fileNameOf,
  () => null,
];

/**
 * For each function of `left`, the one in `right` with its name and schema. Unlike `find`, this
 * uses no record twice: twins in one file are paired in the order of their lines.
 */
export function pairFunctions(
  left: Functions,
  right: Functions,
): Map<FunctionProfile, FunctionProfile> {
  const pairs = new Map<FunctionProfile, FunctionProfile>();
  const unpairedLeft = new Set(byLine(left));
  const unpairedRight = new Set(byLine(right).toReversed());
  for (const placeOf of PLACES) {
    const keyOf = (id: FunctionId): string => JSON.stringify([id.name, id.schema, placeOf(id)]);
    const candidates = groupBy(unpairedRight, keyOf);
    for (const each of unpairedLeft) {
      const partner = candidates.get(keyOf(each))?.pop();
      if (partner !== undefined) {
        pairs.set(each, partner);
        unpairedLeft.delete(each);
        unpairedRight.delete(partner);
      }
    }
  }
  return pairs;
}

/** Equal schemas promise this, unless a file was tampered with or two hashes collide. */
export function haveSameGraph(a: FunctionProfile, b: FunctionProfile): boolean {
  return (
    a.instructions === b.instructions &&
    a.blocks.length === b.blocks.length &&
    a.edges.length === b.edges.length &&
    a.blocks.every(({ offset }, index) => offset === b.blocks[index]?.offset) &&
    a.edges.every(
      ({ from, to }, index) => from === b.edges[index]?.from && to === b.edges[index].to,
    )
  );
}
