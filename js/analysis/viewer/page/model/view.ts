import { addAt } from "../../../../base/maps.js";
import { NS_PER_MS } from "../../../../base/options.js";
import { formatAmount, formatShare } from "../../format.js";
import type { Category, PageData } from "../../page-data.js";
import { Call, frameIndexOf } from "./calls.js";
import { IDLE, type Measure, type Range } from "./measure.js";
import { CATEGORIES, type Frame, type Place, type SourceLine } from "./names.js";
import { ALL_TIME, selectedLabelSets, type Selection } from "./selection.js";
import { Grouping, itemAt, ROOT, sumByKey, WeighedTree } from "./tree.js";

const collator = new Intl.Collator("en");

export interface Amounts {
  readonly self: number;
  readonly total: number;
}

export type FunctionAmounts = Amounts & { readonly frame: Frame };
export type PlaceAmounts = Amounts & Place;

/** The selected samples of a measure, added up. */
export class View {
  readonly measure: Measure;
  readonly selection: Selection;
  readonly hidesIdle: boolean;
  /** From the first selected sample to the last. Undefined if there is none. */
  readonly extent: Range | undefined;
  readonly root: Call;
  /** Both have the most self first. */
  readonly functions: readonly FunctionAmounts[];
  readonly places: readonly PlaceAmounts[];
  readonly amountsByStack: Float64Array;
  readonly objectsByStack: Float64Array;
  readonly amountsByLabelSet: Float64Array;
  readonly #selectedSets: Uint8Array;
  readonly #calls: WeighedTree;
  readonly #places: WeighedTree;

  constructor(
    measure: Measure,
    labelSets: PageData["labelSets"],
    selection: Selection,
    hidesIdle: boolean,
  ) {
    this.measure = measure;
    this.selection = selection;
    this.hidesIdle = hidesIdle;
    this.#selectedSets = selectedLabelSets(selection, labelSets);
    this.amountsByStack = new Float64Array(measure.calls.leaves.length);
    this.objectsByStack = new Float64Array(measure.stackTypes.length);
    this.amountsByLabelSet = new Float64Array(labelSets.length);
    this.extent = this.#addSamples();

    const { frames, places } = measure.names;
    const stepsPerUnit = measure.unit === "ms" ? NS_PER_MS : 1;
    this.#calls = new WeighedTree(measure.calls, this.amountsByStack, stepsPerUnit);
    this.#places = new WeighedTree(measure.places, this.amountsByStack, stepsPerUnit);
    this.root = new Call(this.#calls, frames);
    const selfByPlace = sumByKey(places.length, measure.stackPlaces, this.amountsByStack);
    const framesOfPlaces = Int32Array.from(places, ({ frame }) => frame.index);
    const byPlace = { self: selfByPlace, total: measure.groupings.places.totalsIn(this.#places) };
    const byFrame = {
      self: sumByKey(frames.length, framesOfPlaces, selfByPlace),
      total: measure.groupings.frames.totalsIn(this.#places),
    };
    this.functions = ranked(byFrame, (index) => ({ frame: itemAt(frames, index) }));
    this.places = ranked(byPlace, (index) => itemAt(places, index));
  }

  /** How much of a sample is selected. */
  amountOf(sample: number): number {
    const { measure } = this;
    const isLeftOut =
      this.#selectedSets[measure.labelSets[sample] ?? 0] === 0 ||
      (this.hidesIdle && measure.isIdle(sample));
    return isLeftOut ? 0 : measure.amountIn(sample, this.selection.range ?? ALL_TIME);
  }

  selfByCategory(): Map<Category, number> {
    const amounts = sumByKey(CATEGORIES.length, this.measure.stackCategories, this.amountsByStack);
    return new Map(CATEGORIES.map((category, index) => [category, itemAt(amounts, index)]));
  }

  /** With all that the lines called. */
  totalsOfLines(): Map<SourceLine, number> {
    return above0(this.measure.names.lines, this.measure.groupings.lines.totalsIn(this.#places));
  }

  /** Of the calls that have any of `frames`. */
  totalOf(frames: Iterable<Frame>): number {
    const nodes = this.measure.callsOf(frames);
    return itemAt(
      this.#totalsOfCalls(nodes, 1, () => 0),
      0,
    );
  }

  callersOf(frame: Frame): Map<Frame, number> {
    const { names, calls } = this.measure;
    const callerOf = (node: number): number => this.#frameIndexAt(calls.parents[node] ?? ROOT);
    return above0(
      names.frames,
      this.#totalsOfCalls(this.measure.callsOf([frame]), names.frames.length, callerOf),
    );
  }

  calleesOf(frame: Frame): Map<Frame, number> {
    const { names, calls } = this.measure;
    const nodes = this.measure.callsOf([frame]).flatMap((node) => calls.childrenOf(node));
    const calleeOf = (node: number): number => this.#frameIndexAt(node);
    return above0(names.frames, this.#totalsOfCalls(nodes, names.frames.length, calleeOf));
  }

  /** The path to the call of `frame` that has the largest total. */
  widestPathTo(frame: Frame): Frame[] {
    const calls = this.#calls;
    const widest = this.measure
      .callsOf([frame])
      .reduce(
        (best, node) => (best === ROOT || calls.totalOf(node) > calls.totalOf(best) ? node : best),
        ROOT,
      );
    return calls.tree
      .pathTo(widest)
      .map((item) => itemAt(this.measure.names.frames, frameIndexOf(item)));
  }

  amount(value: number): string {
    return formatAmount(value, this.measure.unit);
  }

  share(value: number): string {
    return formatShare(value, this.root.total);
  }

  amountAndShare(value: number): string {
    return `${this.amount(value)} (${this.share(value)})`;
  }

  /** Does for all samples what `amountOf` does for one. It runs at each step of a drag. */
  #addSamples(): Range | undefined {
    const { measure, amountsByStack, amountsByLabelSet, objectsByStack, hidesIdle } = this;
    const { count, sampleStacks, stackCategories, labelSets, objects, startsMs, endsMs } = measure;
    const selectedSets = this.#selectedSets;
    const range = this.selection.range ?? ALL_TIME;
    const hasObjects = measure.unit === "bytes";
    let fromMs = Infinity;
    let toMs = -Infinity;
    for (let sample = 0; sample < count; sample++) {
      const amount = measure.amountIn(sample, range);
      const stack = sampleStacks[sample] ?? 0;
      const set = labelSets[sample] ?? 0;
      if (
        amount > 0 &&
        selectedSets[set] === 1 &&
        !(hidesIdle && stackCategories[stack] === IDLE)
      ) {
        addAt(amountsByStack, stack, amount);
        addAt(amountsByLabelSet, set, amount);
        if (hasObjects) {
          addAt(objectsByStack, stack, objects[sample] ?? 0);
        }
        fromMs = Math.min(fromMs, startsMs[sample] ?? 0);
        toMs = Math.max(toMs, endsMs[sample] ?? 0);
      }
    }
    return fromMs > toMs
      ? undefined
      : { fromMs: Math.max(fromMs, range.fromMs), toMs: Math.min(toMs, range.toMs) };
  }

  #frameIndexAt(node: number): number {
    return node === ROOT ? -1 : frameIndexOf(this.measure.calls.items[node] ?? 0);
  }

  #totalsOfCalls(
    nodes: readonly number[],
    keyCount: number,
    keyOf: (node: number) => number,
  ): Float64Array {
    const inOrder = new Int32Array(nodes).sort();
    return new Grouping(this.measure.calls, keyCount, inOrder.map(keyOf), inOrder).totalsIn(
      this.#calls,
    );
  }
}

function ranked<Subject extends { frame: Frame }>(
  sums: Record<keyof Amounts, Float64Array>,
  subjectOf: (index: number) => Subject,
): (Subject & Amounts)[] {
  const rows: (Subject & Amounts)[] = [];
  sums.total.forEach((total, index) => {
    if (total > 0) {
      rows.push(Object.assign({ self: sums.self[index] ?? 0, total }, subjectOf(index)));
    }
  });
  return rows.sort(
    (a, b) => b.self - a.self || b.total - a.total || collator.compare(a.frame.name, b.frame.name),
  );
}

function above0<Key>(keys: readonly Key[], amounts: Float64Array): Map<Key, number> {
  const kept = new Map<Key, number>();
  amounts.forEach((amount, index) => amount > 0 && kept.set(itemAt(keys, index), amount));
  return kept;
}
