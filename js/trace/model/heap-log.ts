import type { Allocation, Collection } from "../decode/known-events.js";
import { getOrInsert, sumOf } from "../../base/maps.js";
import type { Allocations, CollectionSummary } from "./profile.js";
import { LazyStack, type NodeResolver } from "./symbols.js";

interface Amount {
  readonly type: string;
  readonly node: number;
  bytes: number;
  objects: number;
}

/** How many objects a sample stands for. */
export function objectsOf({ bytes, size }: Allocation): number {
  return size > 0 ? bytes / size : 0;
}

/** Totals allocation samples by type and stack, and the collector's cycles by kind. */
export class HeapLog {
  readonly #indexesByTypeAndNode = new Map<string, Map<number, number>>();
  readonly #amounts: Amount[] = [];
  readonly #collections = new Map<string, CollectionSummary>();
  samples = 0;

  /** Returns the index that the sample's stack will have. */
  addAllocation(allocation: Allocation, node: number): number {
    const { type, bytes } = allocation;
    this.samples++;
    return this.addAmount({ type, bytes, objects: objectsOf(allocation) }, node);
  }

  /** As `addAllocation`, for the sum of some samples, which the caller counts. */
  addAmount({ type, bytes, objects }: Omit<Amount, "node">, node: number): number {
    const index = this.indexOf(type, node);
    const amount = this.#amounts[index] as Amount;
    amount.bytes += bytes;
    amount.objects += objects;
    return index;
  }

  /** Among the stacks of the allocations. */
  indexOf(type: string, node: number): number {
    const indexes = getOrInsert(this.#indexesByTypeAndNode, type, () => new Map<number, number>());
    return getOrInsert(
      indexes,
      node,
      () => this.#amounts.push({ type, node, bytes: 0, objects: 0 }) - 1,
    );
  }

  addCollection(cycles: Collection): void {
    const { kind, heapBytes } = cycles;
    const { count = 0, maxHeapBytes = 0 } = this.#collections.get(kind) ?? {};
    this.#collections.set(kind, {
      kind,
      count: count + cycles.count,
      maxHeapBytes: Math.max(maxHeapBytes, cycles.maxHeapBytes),
      lastHeapBytes: heapBytes,
    });
  }

  allocations(resolver: NodeResolver, intervalBytes: number): Allocations | null {
    if (intervalBytes === 0 && this.samples === 0) {
      return null;
    }
    const stacks = this.#amounts.map(({ type, node, bytes, objects }) =>
      Object.assign(new LazyStack(resolver, node), { type, bytes, objects }),
    );
    const bytes = sumOf(stacks, (stack) => stack.bytes);
    return { intervalBytes, samples: this.samples, bytes, stacks };
  }

  collections(): CollectionSummary[] {
    return [...this.#collections.values()];
  }
}
