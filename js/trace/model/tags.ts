import { getOrInsert } from "../../base/maps.js";
import { FRAME_LABEL } from "../../base/slow-frames.js";
import type { Tag } from "./profile.js";

/** A key with more values than this numbers things, and does not sort them into kinds. */
const MAX_VALUES = 100;
const MAX_KEYS = 256;

/** Numbers the sets of labels by which stacks are told apart. */
export class TagTable {
  readonly #sets: (readonly Tag[])[] = [];
  readonly #numbersByText = new Map<string, number>();
  readonly #valuesByKey = new Map<string, Set<string>>();
  /** Labels change far less often than samples come. */
  #last: { readonly labels: readonly Tag[]; readonly number: number } | undefined;

  numberOf(labels: readonly Tag[]): number {
    if (this.#last?.labels !== labels) {
      const tags = labels
        .filter((label) => this.#admits(label))
        .map(({ key, value }) => ({ key, value }))
        .sort((a, b) => (a.key < b.key ? -1 : 1));
      const add = (): number => this.#sets.push(tags) - 1;
      this.#last = { labels, number: getOrInsert(this.#numbersByText, JSON.stringify(tags), add) };
    }
    return this.#last.number;
  }

  /** Without the keys that have proved to have too many values since the set was numbered. */
  tagsOf(number: number): readonly Tag[] {
    const tags = this.#sets[number] ?? [];
    return tags.every((tag) => this.#admits(tag)) ? tags : tags.filter((tag) => this.#admits(tag));
  }

  #admits({ key, value }: Tag): boolean {
    if (
      key === FRAME_LABEL ||
      (this.#valuesByKey.size >= MAX_KEYS && !this.#valuesByKey.has(key))
    ) {
      return false;
    }
    const values = getOrInsert(this.#valuesByKey, key, () => new Set<string>());
    return values.size <= MAX_VALUES && values.add(value).size <= MAX_VALUES;
  }
}
