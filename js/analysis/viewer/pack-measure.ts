import { Numbering } from "../export/numbering.js";
import { allocationStacks, samplesByThread } from "../export/stacks.js";
import { getOrInsert } from "../../base/maps.js";
import { NumberTree, ROOT } from "../../base/number-tree.js";
import type { Label } from "../../trace/decode/known-events.js";
import type { Allocations, AllocationSample, Profile } from "../../trace/model/profile.js";
import { ColumnWriter, packColumn } from "../../base/number-columns.js";
import type { PackedTrees, StackPacker } from "./pack-stacks.js";
import { THREAD_KEY, type PackedMeasure, type PackedSamples, type PageLabel } from "./page-data.js";

const US_PER_MS = 1000;
const NO_LABELS = 0;

/** Numbers the labels, and the sets of them that samples have. */
export class LabelTable {
  readonly labels: PageLabel[] = [];
  readonly sets: number[][] = [[]];
  readonly #labelsByKey = new Map<string, Map<string, number>>();
  /** A set is a path of its labels. */
  readonly #paths = new NumberTree();
  readonly #setsByPath = new Map([[ROOT, NO_LABELS]]);
  /** Labels change far less often than samples come. */
  #last?: { labels: readonly Label[]; thread: number | undefined; set: number };

  setOf(labels: readonly Label[], thread?: number): number {
    if (this.#last?.labels !== labels || this.#last.thread !== thread) {
      const set = labels.map(({ key, value }) => this.#indexOf(key, value));
      if (thread !== undefined) {
        set.push(this.#indexOf(THREAD_KEY, String(thread)));
      }
      const add = (): number => this.sets.push(set) - 1;
      const path = set.reduce((node, label) => this.#paths.child(node, label), ROOT);
      this.#last = { labels, thread, set: getOrInsert(this.#setsByPath, path, add) };
    }
    return this.#last.set;
  }

  #indexOf(key: string, value: string): number {
    const add = (): number => this.labels.push([key, value]) - 1;
    const byValue = getOrInsert(this.#labelsByKey, key, () => new Map<string, number>());
    return getOrInsert(byValue, value, add);
  }
}

class SampleColumns {
  readonly #stacks = new ColumnWriter();
  readonly #amounts = new ColumnWriter();
  readonly #gaps = new ColumnWriter();
  readonly #labelSteps = new ColumnWriter();
  readonly #objects: number[] = [];
  /** The latest sample. Its amount is not written yet, as the next may only prolong it. */
  #stack: number | undefined;
  #amount = 0;
  #endUs = 0;
  #labelSet = NO_LABELS;

  /** Both ends are rounded, and not the length, so that the errors do not add up. */
  addTime(stack: number, startMs: number, ms: number, labelSet: number): void {
    const startUs = Math.round(startMs * US_PER_MS);
    const endUs = Math.round((startMs + ms) * US_PER_MS);
    if (stack !== this.#stack || startUs !== this.#endUs || labelSet !== this.#labelSet) {
      this.#begin(stack, startUs, labelSet);
    }
    this.#amount += endUs - startUs;
    this.#endUs = endUs;
  }

  addBytes(stack: number, { atMs, bytes, objects }: Allocated, labelSet: number): void {
    const atUs = Math.round(atMs * US_PER_MS);
    this.#begin(stack, atUs, labelSet);
    this.#amount = Math.round(bytes);
    this.#objects.push(Number(objects.toPrecision(6)));
    this.#endUs = atUs;
  }

  finish(): PackedSamples {
    this.#endSample();
    return {
      stacks: this.#stacks.finish(),
      amounts: this.#amounts.finish(),
      gaps: this.#gaps.finish(),
      labelSteps: this.#labelSteps.finish(),
      objects: this.#objects,
    };
  }

  #begin(stack: number, startUs: number, labelSet: number): void {
    this.#endSample();
    this.#stacks.add(stack);
    this.#gaps.add(startUs - this.#endUs);
    this.#labelSteps.add(labelSet - this.#labelSet);
    this.#stack = stack;
    this.#labelSet = labelSet;
  }

  #endSample(): void {
    if (this.#stack !== undefined) {
      this.#amounts.add(this.#amount);
      this.#amount = 0;
    }
  }
}

type Allocated = Omit<AllocationSample, "labels"> & Partial<AllocationSample>;

/** Without `labels` there is no timeline, and each stack is one sample. */
export function packTime(
  profile: Profile,
  packer: StackPacker,
  labels: LabelTable | null,
): PackedMeasure {
  const columns = new SampleColumns();
  if (labels === null) {
    let startMs = 0;
    for (const [index, { ms }] of profile.stacks.entries()) {
      columns.addTime(index, startMs, ms, NO_LABELS);
      startMs += ms;
    }
  } else {
    const threads = samplesByThread(profile);
    for (const [thread, samples] of threads) {
      for (const sample of samples) {
        const labelSet = labels.setOf(sample.labels, threads.size > 1 ? thread : undefined);
        columns.addTime(sample.stackIndex, sample.startMs, sample.ms, labelSet);
      }
    }
  }
  const packed = packer.pack(
    profile.stacks,
    profile.stacks.map(({ ms }) => ms),
  );
  return { unit: "ms", ...withTypes(packed, []), samples: columns.finish() };
}

/** Without `samples`, each stack is one. */
export function packBytes(
  allocations: Allocations,
  samples: readonly Allocated[] | undefined,
  packer: StackPacker,
  labels: LabelTable,
): PackedMeasure {
  const { stacks } = allocations;
  const columns = new SampleColumns();
  const indexes = new Map(stacks.map((stack, index) => [stack, index]));
  const sums = (): Allocated[] =>
    stacks.map((stack) => ({ stack, atMs: 0, bytes: stack.bytes, objects: stack.objects }));
  for (const sample of samples ?? sums()) {
    const labelSet = sample.labels ? labels.setOf(sample.labels) : NO_LABELS;
    columns.addBytes(indexes.get(sample.stack) ?? 0, sample, labelSet);
  }
  const types = stacks.map(({ type }) => type);
  const packed = packer.pack(
    allocationStacks(allocations),
    stacks.map(({ bytes }) => bytes),
  );
  return { unit: "bytes", ...withTypes(packed, types), samples: columns.finish() };
}

function withTypes(
  { calls, places }: PackedTrees,
  typesOfStacks: readonly string[],
): Omit<PackedMeasure, "unit" | "samples"> {
  const types = new Numbering<string>();
  const typeIndexes = typesOfStacks.map((type) => types.numberOf(type));
  return {
    calls: calls.tree,
    places: places.tree,
    stacks: { calls: calls.leaves, places: places.leaves, types: packColumn(typeIndexes) },
    types: types.items,
  };
}
