import { Numbering } from "../export/numbering.js";
import { getOrInsert } from "../../base/maps.js";
import { NumberTree, ROOT } from "../../base/number-tree.js";
import type { Frame, Location, Stack } from "../../trace/model/profile.js";
import { scriptSite } from "../../trace/query/tally.js";
import { type Column, packColumn } from "../../base/number-columns.js";
import type { SourceTable } from "./pack-sources.js";
import type { Category, PackedTree, Place } from "./page-data.js";

/** Keeps a page to a few megabytes, and quick. */
export const MAX_CALLS = 300_000;

/** Ends a stack for which the call tree has no room. */
export const NOT_SHOWN: Frame = {
  name: "[not shown]",
  kind: "bracketed",
  functionName: "[not shown]",
  chunk: null,
  definedLine: 0,
  definedColumn: 0,
  sourceHash: null,
};

const BRACKETED_CATEGORIES = new Map<string, Category>([
  ["[gc]", "collector"],
  ["[compile]", "compile"],
  ["[idle]", "idle"],
]);

export function categoryOf(frame: Frame, tier = 0): Category {
  switch (frame.kind) {
    case "script":
      return tier === 0 ? "interpreter" : "jiterpreter";
    case "bracketed":
      return "isType" in frame ? "type" : (BRACKETED_CATEGORIES.get(frame.name) ?? "other");
    default:
      return frame.kind;
  }
}

export interface PackedStacks {
  readonly tree: PackedTree;
  /** The last node of each stack. */
  readonly leaves: Column;
}

export type PackedTrees = Record<"calls" | "places", PackedStacks>;

/** What a location is in each tree. */
interface Items {
  readonly location: Location;
  readonly call: number;
  readonly isType: boolean;
  /** A builtin has a place for each line that calls it. */
  readonly placesBySite: Map<Location | undefined, number>;
  /** That of a location that is its own site, as most are. */
  ownPlace: number | undefined;
}

interface Trees {
  readonly calls: NumberTree;
  readonly places: NumberTree;
}

/** Where the beginning of a stack has led. */
interface Position {
  readonly call: number;
  /** Whether `call` is the end, for want of room. */
  readonly isCut: boolean;
  /** The node of its places, each only where it is first. That changes no total. */
  readonly place: number;
  /** Its last place, which has its self. */
  readonly lastPlace: number;
  readonly site: Location | undefined;
}

const START: Position = { call: ROOT, isCut: false, place: ROOT, lastPlace: -1, site: undefined };

/** Packs the stacks of each measure, and numbers the frames and places that they share. */
export class StackPacker {
  readonly frames = new Numbering<Frame>();
  readonly places: Place[] = [];
  readonly #sources: SourceTable;
  readonly #itemsByLocation = new Map<Location, Items>();
  readonly #placesByText = new Map<string, number>();

  constructor(sources: SourceTable) {
    this.#sources = sources;
  }

  pack(stacks: readonly Stack[], amounts: readonly number[]): PackedTrees {
    const trees = { calls: new NumberTree(), places: new NumberTree() };
    const callLeaves = new Int32Array(stacks.length);
    const placeLeaves = new Int32Array(stacks.length);
    const step = (from: Position, location: Location): Position =>
      this.#step(trees, from, location);
    let known: (Position | undefined)[] | undefined;
    for (const index of orderOf(stacks, amounts)) {
      const stack = stacks[index] as Stack;
      const { leaf } = stack;
      const { call, place, lastPlace } = leaf
        ? walkShared(leaf, (known ??= new Array<undefined>(leaf.tree.size)), step)
        : stack.locations.reduce(step, START);
      const endsInLast = place !== ROOT && trees.places.itemOf(place) === lastPlace;
      callLeaves[index] = call;
      placeLeaves[index] = endsInLast ? place : trees.places.child(place, lastPlace);
    }
    return {
      calls: depthFirst(trees.calls, callLeaves),
      places: depthFirst(trees.places, placeLeaves),
    };
  }

  #step({ calls, places }: Trees, from: Position, location: Location): Position {
    const items = this.#itemsOf(location);
    const isCut = from.isCut || (calls.size > MAX_CALLS && !calls.has(from.call, items.call));
    const item = isCut ? 2 * this.frames.numberOf(NOT_SHOWN) : items.call;
    const call = from.isCut ? from.call : calls.child(from.call, item);
    // A type is a box in the graph, but its bytes are the self bytes of the function above it.
    if (items.isType) {
      return { ...from, call, isCut };
    }
    const site = scriptSite(location, from.site);
    const lastPlace = this.#placeOf(items, site);
    const place = isOnPath(places, from.place, lastPlace)
      ? from.place
      : places.child(from.place, lastPlace);
    return { call, isCut, place, lastPlace, site };
  }

  #itemsOf(location: Location): Items {
    let items = this.#itemsByLocation.get(location);
    if (items === undefined) {
      const isCompiled = categoryOf(location.frame, location.tier) === "jiterpreter";
      const call = 2 * this.frames.numberOf(location.frame) + Number(isCompiled);
      items = {
        location,
        call,
        isType: "isType" in location.frame,
        placesBySite: new Map(),
        ownPlace: undefined,
      };
      this.#itemsByLocation.set(location, items);
    }
    return items;
  }

  #placeOf(items: Items, site: Location | undefined): number {
    const { location, placesBySite } = items;
    if (site === location) {
      return (items.ownPlace ??= this.#addPlace(location, site));
    }
    if (!placesBySite.has(site)) {
      placesBySite.set(site, this.#addPlace(location, site));
    }
    return placesBySite.get(site) as number;
  }

  #addPlace(location: Location, site: Location | undefined): number {
    const place: Place = {
      frame: this.frames.numberOf(location.frame),
      category: categoryOf(location.frame, location.tier),
      site: site && {
        frame: this.frames.numberOf(site.frame),
        source: this.#sources.indexOf(site),
        line: site.line,
      },
    };
    const add = (): number => this.places.push(place) - 1;
    return getOrInsert(this.#placesByText, JSON.stringify(place), add);
  }
}

/**
 * The heaviest stacks go in first, so that only light ones can find the call tree full. If all are
 * sure to fit, their own order is far kinder to the processor's cache.
 */
function orderOf(stacks: readonly Stack[], amounts: readonly number[]): number[] {
  const order = [...stacks.keys()];
  const isRoomy = (stacks[0]?.leaf?.tree.size ?? Infinity) < MAX_CALLS;
  return isRoomy ? order : order.sort((a, b) => (amounts[b] ?? 0) - (amounts[a] ?? 0));
}

/** Steps only through the nodes that no earlier stack had. */
function walkShared(
  { tree, node: leaf }: NonNullable<Stack["leaf"]>,
  known: (Position | undefined)[],
  step: (from: Position, location: Location) => Position,
): Position {
  const newNodes: number[] = [];
  let node = leaf;
  for (; node !== ROOT && known[node] === undefined; node = tree.parentOf(node)) {
    newNodes.push(node);
  }
  return newNodes.reduceRight(
    (from, next) => (known[next] = step(from, tree.locationOf(next))),
    known[node] ?? START,
  );
}

function isOnPath(tree: NumberTree, leaf: number, item: number): boolean {
  let node = leaf;
  while (node !== ROOT && tree.itemOf(node) !== item) {
    node = tree.parentOf(node);
  }
  return node !== ROOT;
}

/** Each node goes after its parent and its earlier siblings, with room for all that is below it. */
function depthFirst(tree: NumberTree, leaves: Int32Array): PackedStacks {
  const { size } = tree;
  const sizes = new Int32Array(size).fill(1);
  for (let node = size - 1; node > ROOT; node--) {
    const parent = tree.parentOf(node);
    sizes[parent] = (sizes[parent] ?? 0) + (sizes[node] ?? 0);
  }
  const positions = new Int32Array(size);
  const nextFree = new Int32Array(size).fill(1);
  const depths = new Int32Array(size);
  const items = new Int32Array(size);
  for (let node = ROOT + 1; node < size; node++) {
    const parent = tree.parentOf(node);
    const position = nextFree[parent] ?? 0;
    nextFree[parent] = position + (sizes[node] ?? 0);
    nextFree[node] = position + 1;
    positions[node] = position;
    depths[position] = (depths[positions[parent] ?? 0] ?? 0) + 1;
    items[position] = tree.itemOf(node);
  }
  return {
    tree: { depths: packColumn(depths), items: packColumn(items) },
    leaves: packColumn(leaves.map((node) => positions[node] ?? ROOT)),
  };
}
