import { unpackColumn } from "../../../../base/number-columns.js";
import type { Category, PackedMeasure, Unit } from "../../page-data.js";
import { frameIndexOf } from "./calls.js";
import { CATEGORIES, type Frame, type Names, type Place } from "./names.js";
import { Grouping, itemAt, lookUp, ROOT, Tree } from "./tree.js";

const US_PER_MS = 1000;
export const IDLE = CATEGORIES.indexOf("idle");

export interface Range {
  readonly fromMs: number;
  readonly toMs: number;
}

/** A measure's samples, unpacked into a column for each property. */
export class Measure {
  readonly unit: Unit;
  readonly names: Names;
  readonly calls: Tree;
  readonly places: Tree;
  readonly types: readonly string[];
  /** For each stack, its index in `types`. Empty for time. */
  readonly stackTypes: Int32Array;
  /** For each stack, the index in CATEGORIES of its leaf. */
  readonly stackCategories: Int32Array;
  /** Those of any frame, be it a leaf or not. */
  readonly categories: ReadonlySet<Category>;

  /** For each stack, the index of its leaf among the places. */
  readonly stackPlaces: Int32Array;
  /** Of the tree of places. */
  readonly groupings: Record<"frames" | "places" | "lines", Grouping>;

  readonly count: number;
  readonly sampleStacks: Int32Array;
  readonly objects: readonly number[];
  readonly amounts: Float64Array;
  readonly startsMs: Float64Array;
  readonly endsMs: Float64Array;
  readonly labelSets: Int32Array;
  /** From the earliest sample to the latest. */
  readonly extent: Range;

  constructor({ unit, calls, places, stacks, types, samples }: PackedMeasure, names: Names) {
    this.unit = unit;
    this.names = names;
    this.calls = new Tree(calls, stacks.calls);
    this.places = new Tree(places, stacks.places);
    this.types = types;
    this.stackTypes = unpackColumn(stacks.types, Int32Array);

    const { items, leaves } = this.places;
    const ofItems = (keyOf: (place: Place) => number): Int32Array =>
      Int32Array.from(names.placesOfItems, keyOf);
    const categories = Int32Array.from(names.categoriesOfItems, (one) => CATEGORIES.indexOf(one));
    const placeIndexes = ofItems(({ index }) => index);
    const leafItems = lookUp(leaves, items);
    this.stackCategories = lookUp(leafItems, categories);
    this.stackPlaces = lookUp(leafItems, placeIndexes);
    const groupBy = (keyCount: number, keys: Int32Array): Grouping =>
      new Grouping(this.places, keyCount, lookUp(items, keys));
    this.groupings = {
      frames: groupBy(
        names.frames.length,
        ofItems(({ frame }) => frame.index),
      ),
      places: groupBy(names.places.length, placeIndexes),
      lines: groupBy(
        names.lines.length,
        ofItems(({ line }) => line?.index ?? -1),
      ),
    };
    const used = lookUp(items.subarray(ROOT + 1), categories);
    this.categories = new Set(CATEGORIES.filter((_, index) => used.includes(index)));

    this.count = samples.stacks.length;
    this.sampleStacks = unpackColumn(samples.stacks, Int32Array);
    this.objects = samples.objects;
    this.amounts = unpackColumn(samples.amounts, Float64Array);
    this.startsMs = unpackColumn(samples.gaps, Float64Array);
    this.endsMs = new Float64Array(this.count);
    this.labelSets = unpackColumn(samples.labelSteps, Int32Array);
    this.extent = this.#addUpSteps();
  }

  /** The columns come with gaps for starts, and steps for sets of labels. Returns the extent. */
  #addUpSteps(): Range {
    const { amounts, startsMs, endsMs, labelSets, count } = this;
    const isTime = this.unit === "ms";
    let [us, labelSet, fromUs, toUs] = [0, 0, Infinity, -Infinity];
    for (let sample = 0; sample < count; sample++) {
      const amount = amounts[sample] ?? 0;
      us += startsMs[sample] ?? 0;
      fromUs = Math.min(fromUs, us);
      startsMs[sample] = us / US_PER_MS;
      us += isTime ? amount : 0;
      toUs = Math.max(toUs, us);
      endsMs[sample] = us / US_PER_MS;
      amounts[sample] = isTime ? amount / US_PER_MS : amount;
      labelSet += labelSets[sample] ?? 0;
      labelSets[sample] = labelSet;
    }
    return { fromMs: fromUs / US_PER_MS, toMs: toUs / US_PER_MS };
  }

  /** The part of a sample that is in `range`. An allocation is in it whole, or not at all. */
  amountIn(sample: number, { fromMs, toMs }: Range): number {
    const startMs = this.startsMs[sample] ?? 0;
    const endMs = this.endsMs[sample] ?? 0;
    if (startMs >= fromMs && endMs <= toMs) {
      return startMs < toMs ? (this.amounts[sample] ?? 0) : 0;
    }
    return Math.max(Math.min(endMs, toMs) - Math.max(startMs, fromMs), 0);
  }

  categoryIndexOf(sample: number): number {
    return this.stackCategories[this.sampleStacks[sample] ?? 0] ?? 0;
  }

  isIdle(sample: number): boolean {
    return this.categoryIndexOf(sample) === IDLE;
  }

  leafOf(sample: number): Place {
    return itemAt(this.names.places, itemAt(this.stackPlaces, itemAt(this.sampleStacks, sample)));
  }

  /** For each stack, 1 if it has `frame` at any depth. */
  stacksWith(frame: Frame | undefined): Int32Array {
    const { items, parents, leaves } = this.places;
    const isOfFrame = this.names.placesOfItems.map((place) => place.frame === frame);
    const isAtOrBelow = new Int32Array(items.length);
    for (let node = ROOT + 1; node < items.length; node++) {
      isAtOrBelow[node] = isOfFrame[items[node] ?? 0] ? 1 : (isAtOrBelow[parents[node] ?? 0] ?? 0);
    }
    return lookUp(leaves, isAtOrBelow);
  }

  /** The nodes of the call tree that have any of `frames`, in order. */
  callsOf(frames: Iterable<Frame>): number[] {
    const { items } = this.calls;
    const isWanted = new Uint8Array(this.names.frames.length);
    for (const { index } of frames) {
      isWanted[index] = 1;
    }
    const nodes = [];
    for (let node = ROOT + 1; node < items.length; node++) {
      if (isWanted[frameIndexOf(items[node] ?? 0)]) {
        nodes.push(node);
      }
    }
    return nodes;
  }
}
