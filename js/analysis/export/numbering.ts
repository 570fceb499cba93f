import { getOrInsert } from "../../base/maps.js";

/** Numbers things from 0, in the order in which they are first seen. */
export class Numbering<Item> {
  readonly items: Item[] = [];
  readonly #numbers = new Map<Item, number>();

  numberOf(item: Item): number {
    return getOrInsert(this.#numbers, item, () => this.items.push(item) - 1);
  }
}
