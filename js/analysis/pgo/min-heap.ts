interface Entry<Item> {
  readonly item: Item;
  readonly priority: number;
  readonly arrival: number;
}

/** Items of equal priority leave in the order that they came. */
export class MinHeap<Item> {
  readonly #entries: Entry<Item>[] = [];
  #arrivals = 0;

  push(item: Item, priority: number): void {
    const entry = { item, priority, arrival: this.#arrivals++ };
    let hole = this.#entries.length;
    while (hole > 0 && precedes(entry, this.#at((hole - 1) >> 1))) {
      this.#entries[hole] = this.#at((hole - 1) >> 1);
      hole = (hole - 1) >> 1;
    }
    this.#entries[hole] = entry;
  }

  pop(): Item | undefined {
    const first = this.#entries[0];
    const last = this.#entries.pop();
    if (last === undefined || last === first) {
      return first?.item;
    }
    const { length } = this.#entries;
    let hole = 0;
    for (let child = 1; child < length; child = 2 * hole + 1) {
      if (child + 1 < length && precedes(this.#at(child + 1), this.#at(child))) {
        child++;
      }
      if (!precedes(this.#at(child), last)) {
        break;
      }
      this.#entries[hole] = this.#at(child);
      hole = child;
    }
    this.#entries[hole] = last;
    return first?.item;
  }

  #at(index: number): Entry<Item> {
    return this.#entries[index] as Entry<Item>;
  }
}

function precedes(a: Entry<unknown>, b: Entry<unknown>): boolean {
  return a.priority < b.priority || (a.priority === b.priority && a.arrival < b.arrival);
}
