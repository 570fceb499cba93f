import type { Profile } from "../model/profile.js";

/**
 * For what each trace of a recording says of the whole recording so far, such as what is live.
 * Adding those up would count the same thing many times, so only the latest word is kept.
 */
export class LatestOfRecordings<Item> {
  readonly #byKey = new Map<string, { readonly endMs: number; readonly items: Item[] }>();

  /** How many recordings and subjects there are. */
  get size(): number {
    return this.#byKey.size;
  }

  /** Returns whether `item` is kept, for now. Traces that end together are copies, and each counts. */
  add({ recording, originMs, spanMs }: Profile, item: Item, subject = ""): boolean {
    const key = `${recording} ${subject}`;
    const endMs = originMs + spanMs;
    const kept = this.#byKey.get(key);
    if (kept === undefined || endMs > kept.endMs) {
      this.#byKey.set(key, { endMs, items: [item] });
    } else if (endMs === kept.endMs) {
      kept.items.push(item);
    }
    return endMs >= (kept?.endMs ?? endMs);
  }

  all(): Item[] {
    return [...this.#byKey.values()].flatMap(({ items }) => items);
  }
}
