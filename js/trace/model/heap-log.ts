import type { Allocation, Collection } from "../decode/known-events.js";
import { getOrInsert, sumOf } from "../../base/maps.js";
import type { Allocations, CollectionSummary } from "./profile.js";
import { LazyStack, type StackResolver } from "./symbols.js";

interface Amount {
  bytes: number;
  objects: number;
}

/** Totals allocation samples by type and stack, and the collector's cycles by kind. */
export class HeapLog {
  readonly #amountsByTypeAndNode = new Map<string, Map<number, Amount>>();
  readonly #collections = new Map<string, CollectionSummary>();
  samples = 0;

  addAllocation({ type, bytes, size }: Allocation, node: number): void {
    const amounts = getOrInsert(this.#amountsByTypeAndNode, type, () => new Map<number, Amount>());
    const amount = getOrInsert(amounts, node, () => ({ bytes: 0, objects: 0 }));
    amount.bytes += bytes;
    amount.objects += size > 0 ? bytes / size : 0;
    this.samples++;
  }

  addCollection({ kind, heapBytes }: Collection): void {
    const { count = 0, maxHeapBytes = 0 } = this.#collections.get(kind) ?? {};
    this.#collections.set(kind, {
      kind,
      count: count + 1,
      maxHeapBytes: Math.max(maxHeapBytes, heapBytes),
      lastHeapBytes: heapBytes,
    });
  }

  allocations(resolver: StackResolver, intervalBytes: number): Allocations | null {
    if (intervalBytes === 0 && this.samples === 0) {
      return null;
    }
    const stacks = [...this.#amountsByTypeAndNode].flatMap(([type, amounts]) =>
      [...amounts].map(([node, amount]) =>
        Object.assign(new LazyStack(resolver, node), { type, ...amount }),
      ),
    );
    const bytes = sumOf(stacks, (stack) => stack.bytes);
    return { intervalBytes, samples: this.samples, bytes, stacks };
  }

  collections(): CollectionSummary[] {
    return [...this.#collections.values()];
  }
}
