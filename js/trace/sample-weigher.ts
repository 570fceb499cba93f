import type { AddressStack, RawEvent } from "./event-reader.js";
import { getOrInsert } from "./maps.js";

export interface StackWeight {
  readonly stack: AddressStack;
  ticks: number;
}

interface OpenSample {
  timestamp: bigint;
  weight: StackWeight;
}

/** Totals time by stack. A sample weighs the gap to the next one on its thread. */
export class SampleWeigher {
  readonly #weightsByAddresses = new Map<string, StackWeight>();
  /** Spares most samples the building of a key. Entries go when the reader drops its stacks. */
  readonly #weightsByIdentity = new WeakMap<AddressStack, StackWeight>();
  readonly #openSamplesByThread = new Map<number, OpenSample>();
  #samples = 0;

  get samples(): number {
    return this.#samples;
  }

  add({ threadId, timestamp, stack }: RawEvent): void {
    this.#samples++;
    const weight = this.#weightOf(stack);
    const open = getOrInsert(this.#openSamplesByThread, threadId, () => ({ timestamp, weight }));
    // A stamp that steps back counts as no time, so that no total can be negative.
    if (timestamp > open.timestamp) {
      open.weight.ticks += Number(timestamp - open.timestamp);
      open.timestamp = timestamp;
    }
    open.weight = weight;
  }

  /** The stacks that took any time. */
  weights(): StackWeight[] {
    return [...this.#weightsByAddresses.values()].filter(({ ticks }) => ticks > 0);
  }

  #weightOf(stack: AddressStack): StackWeight {
    return getOrInsert(this.#weightsByIdentity, stack, () =>
      getOrInsert(this.#weightsByAddresses, stack.join(), () => ({ stack, ticks: 0 })),
    );
  }
}
