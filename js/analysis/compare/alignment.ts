// Pairs the items of two lists, keeping the order of both, so that the scores sum to the most.
//
// Only the pairs that the caller proposes are weighed, which makes this the search for the heaviest
// chain that rises in both lists. The left items are taken in order. Each pair extends the best
// chain that ends before its right item, which a Fenwick tree over the right list finds in
// logarithmic time. A diff of texts will not do: here no two items are simply equal or unequal.

interface Chain {
  readonly left: number;
  readonly right: number;
  readonly sum: number;
  readonly rest: Chain | undefined;
}

/** The best of the chains that end before any given right item. */
class BestChains {
  readonly #tree: (Chain | undefined)[];

  constructor(rightCount: number) {
    this.#tree = new Array<Chain | undefined>(rightCount + 1).fill(undefined);
  }

  endingBefore(right: number): Chain | undefined {
    let best: Chain | undefined;
    for (let node = right; node > 0; node -= node & -node) {
      best = heavier(this.#tree[node], best);
    }
    return best;
  }

  add(chain: Chain): void {
    for (let node = chain.right + 1; node < this.#tree.length; node += node & -node) {
      this.#tree[node] = heavier(this.#tree[node], chain);
    }
  }
}

function heavier(a: Chain | undefined, b: Chain | undefined): Chain | undefined {
  return (b?.sum ?? 0) > (a?.sum ?? 0) ? b : a;
}

/** `partnersOf` gives the indexes in `right` that an item of `left` may be paired with. */
export function align<Item>(
  left: readonly Item[],
  right: readonly Item[],
  partnersOf: (item: Item, index: number) => Iterable<number>,
  scoreOf: (left: Item, right: Item) => number,
): [Item, Item][] {
  const chains = new BestChains(right.length);
  left.forEach((item, index) => {
    // All are made before any is added, so that none holds this item twice.
    const extended = [...partnersOf(item, index)].flatMap((partner) => {
      const score = scoreOf(item, right[partner] as Item);
      const rest = chains.endingBefore(partner);
      return score > 0
        ? [{ left: index, right: partner, sum: (rest?.sum ?? 0) + score, rest }]
        : [];
    });
    extended.forEach((chain) => chains.add(chain));
  });

  const pairs: [Item, Item][] = [];
  for (let chain = chains.endingBefore(right.length); chain; chain = chain.rest) {
    pairs.push([left[chain.left] as Item, right[chain.right] as Item]);
  }
  return pairs.reverse();
}
