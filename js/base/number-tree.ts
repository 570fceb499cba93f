export const ROOT = 0;
const FIRST_CAPACITY = 1024;

/** Joins paths of numbers by their beginnings. It lives in typed arrays, as it may be very large. */
export class NumberTree {
  #parents = new Int32Array(FIRST_CAPACITY);
  #items = new Float64Array(FIRST_CAPACITY);
  /** An open-addressed hash table of the nodes, by parent and item. ROOT marks a free slot. */
  #slots = new Int32Array(2 * FIRST_CAPACITY);
  #size = 1;

  /** Nodes are numbered from ROOT, each after its parent. */
  get size(): number {
    return this.#size;
  }

  parentOf(node: number): number {
    return this.#parents[node] ?? ROOT;
  }

  itemOf(node: number): number {
    return this.#items[node] ?? 0;
  }

  /** Those of all nodes but the root. */
  items(): Float64Array {
    return this.#items.subarray(ROOT + 1, this.#size);
  }

  /** Adds the node if it is new. */
  child(parent: number, item: number): number {
    // A path's new nodes are numbered in a row, so the next is often the one, and is in the cache.
    const next = parent + 1;
    if (next < this.#size && this.#parents[next] === parent && this.#items[next] === item) {
      return next;
    }
    if (this.#size === this.#parents.length) {
      this.#grow();
    }
    const slot = this.#slotOf(parent, item);
    if (this.#slots[slot] === ROOT) {
      this.#parents[this.#size] = parent;
      this.#items[this.#size] = item;
      this.#slots[slot] = this.#size++;
    }
    return this.#slots[slot] ?? ROOT;
  }

  has(parent: number, item: number): boolean {
    return this.#slots[this.#slotOf(parent, item)] !== ROOT;
  }

  /** Where the node is, or else where it belongs. */
  #slotOf(parent: number, item: number): number {
    const mask = this.#slots.length - 1;
    for (let slot = hash(parent, item) & mask; ; slot = (slot + 1) & mask) {
      const node = this.#slots[slot] ?? ROOT;
      if (node === ROOT || (this.#parents[node] === parent && this.#items[node] === item)) {
        return slot;
      }
    }
  }

  #grow(): void {
    const parents = new Int32Array(2 * this.#size);
    const items = new Float64Array(2 * this.#size);
    parents.set(this.#parents);
    items.set(this.#items);
    this.#parents = parents;
    this.#items = items;
    this.#slots = new Int32Array(4 * this.#size);
    for (let node = ROOT + 1; node < this.#size; node++) {
      this.#slots[this.#slotOf(parents[node] ?? ROOT, items[node] ?? 0)] = node;
    }
  }
}

function hash(parent: number, item: number): number {
  const itemBits = item ^ (item / 2 ** 32);
  const mixed = Math.imul(Math.imul(parent, 0x9e3779b1) ^ itemBits, 0x85ebca6b);
  return mixed ^ (mixed >>> 15);
}
