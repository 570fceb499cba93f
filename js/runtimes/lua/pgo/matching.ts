// Finds a function's record, though its path may differ and an edit may have moved it.
//
// A record fits a function that has its name and its schema, a hash of the bytecode that ignores
// lines. Among several such twins, one in the same chunk is preferred, then one in a file of the
// same name, and then the nearest by line. A namesake with another schema is never used. It is
// looked for only to report that the record is stale.

import { HASHED_CHUNK } from "../../../base/frame-names.js";
import { getOrInsert, groupBy, indexAtOrBelow } from "../../../base/maps.js";
import type { PgoFunction, Place } from "./profile.js";

export type FunctionId = Place & Pick<PgoFunction, "schema">;

/** Equal for the records of one function. */
export function keyOf({ name, chunk, definedLine, definedColumn = 0, schema }: FunctionId): string {
  return JSON.stringify([name, chunk, definedLine, definedColumn, schema]);
}

type Functions = readonly PgoFunction[];

export const ANONYMOUS = "<anonymous>";
/** Every package has an init.lua, so only its folder tells it from the others. */
const PACKAGE_FILE = "init.lua";
const COLUMNS_PER_LINE = 2 ** 32;

export class FunctionIndex {
  readonly #byName: Map<string, PgoFunction[]>;
  // Both are filled as they are asked for, since this runs while a page starts.
  readonly #namesakes = new Map<string, Places>();
  readonly #twinsByName = new Map<string, Map<string, Places>>();

  constructor(functions: Functions) {
    this.#byName = groupBy(functions, ({ name }) => name);
  }

  /** A record of the same name and schema: in the same chunk if possible, else in any. */
  find(id: FunctionId): PgoFunction | undefined {
    const namesakes = this.#byName.get(id.name);
    if (namesakes === undefined || namesakes.length === 1) {
      return namesakes?.find(({ schema }) => schema === id.schema);
    }
    const twins = getOrInsert(this.#twinsByName, id.name, () => bySchema(namesakes)).get(id.schema);
    return twins && (nearest(twins.inFileOf(id), id) ?? nearest(twins.all, id));
  }

  /**
   * If `find` has no record, the one that an earlier text of the function may have left. It is
   * stale only if no other function finds it.
   *
   * A namesake on another line is more likely a function that this run did not call, unless the
   * name is unique or other functions of the file are known to have moved.
   */
  outdatedBy(id: FunctionId, { hasFileShifted = false } = {}): PgoFunction | undefined {
    const namesakes = this.#byName.get(id.name);
    if (namesakes === undefined || HASHED_CHUNK.test(id.chunk) || this.find(id) !== undefined) {
      return undefined;
    }
    const inFile = getOrInsert(this.#namesakes, id.name, () => new Places(namesakes)).inFileOf(id);
    const isUnique = inFile.length === 1 && id.name !== ANONYMOUS;
    return isUnique || hasFileShifted ? nearest(inFile, id) : aloneOnLine(inFile, id);
  }
}

/** Records that only their places tell apart, in the order of their lines. */
class Places {
  readonly all: Functions;
  readonly #byChunk: Map<string, Functions>;
  readonly #byFile: Map<string, Functions>;

  constructor(functions: Functions) {
    this.all = byLine(functions);
    this.#byChunk = groupBy(this.all, ({ chunk }) => chunk);
    this.#byFile = groupBy(this.all, fileNameOf);
  }

  inFileOf(id: FunctionId): Functions {
    return this.#byChunk.get(id.chunk) ?? this.#byFile.get(fileNameOf(id)) ?? [];
  }
}

function bySchema(functions: Functions): Map<string, Places> {
  const groups = [...groupBy(functions, ({ schema }) => schema)];
  return new Map(groups.map(([schema, twins]) => [schema, new Places(twins)]));
}

/** The line, with a fraction that rises with the column and leaves every other line further off. */
function positionOf({ definedLine, definedColumn = 0 }: Place): number {
  return definedLine + definedColumn / COLUMNS_PER_LINE;
}

function nearest(sorted: Functions, id: FunctionId): PgoFunction | undefined {
  const index = indexAtOrBelow(sorted, positionOf(id), positionOf);
  const distanceTo = (at: number): number =>
    Math.abs(positionOf(sorted[at] ?? { ...id, definedLine: Infinity }) - positionOf(id));
  return sorted[distanceTo(index) <= distanceTo(index + 1) ? index : index + 1];
}

function aloneOnLine(sorted: Functions, { definedLine }: FunctionId): PgoFunction | undefined {
  const index = indexAtOrBelow(sorted, definedLine, (each) => each.definedLine);
  const isOnLine = (at: number): boolean => sorted[at]?.definedLine === definedLine;
  return isOnLine(index) && !isOnLine(index - 1) ? sorted[index] : undefined;
}

function byLine(functions: Functions): Functions {
  return functions.toSorted((a, b) => positionOf(a) - positionOf(b));
}

function fileNameOf({ chunk }: FunctionId): string {
  const parts = chunk.split(/[/\\]/);
  return parts.slice(parts.at(-1) === PACKAGE_FILE ? -2 : -1).join("/");
}

/** From the surest sign that two twins are one function to the least. */
const PLACES: readonly ((id: FunctionId) => unknown)[] = [
  ({ chunk, definedLine, definedColumn }) => [chunk, definedLine, definedColumn],
  ({ chunk, definedLine }) => [chunk, definedLine],
  ({ chunk }) => chunk,
  fileNameOf,
  () => null,
];

/**
 * For each function of `left`, the one in `right` with its name and schema. Unlike `find`, this
 * uses no record twice: twins in one file are paired in the order of their lines.
 */
export function pairFunctions(left: Functions, right: Functions): Map<PgoFunction, PgoFunction> {
  const pairs = new Map<PgoFunction, PgoFunction>();
  const unpairedLeft = new Set(byLine(left));
  const unpairedRight = new Set(byLine(right).toReversed());
  for (const placeOf of PLACES) {
    const signOf = (id: FunctionId): string => JSON.stringify([id.name, id.schema, placeOf(id)]);
    const candidates = groupBy(unpairedRight, signOf);
    for (const each of unpairedLeft) {
      const partner = candidates.get(signOf(each))?.pop();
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
export function haveSameGraph(a: PgoFunction, b: PgoFunction): boolean {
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
