/** Pairs items of two lists, keeping the order of both, so that the scores sum to the most. */
export function align<Item>(
  left: readonly Item[],
  right: readonly Item[],
  scoreOf: (left: Item, right: Item) => number,
): [Item, Item][] {
  // The best sum for the first `l` items on the left and the first `r` on the right.
  const width = right.length + 1;
  const sums = new Float64Array((left.length + 1) * width);
  const best = (l: number, r: number): number => sums[l * width + r] ?? 0;
  left.forEach((leftItem, l) => {
    right.forEach((rightItem, r) => {
      const paired = best(l, r) + scoreOf(leftItem, rightItem);
      sums[(l + 1) * width + r + 1] = Math.max(paired, best(l, r + 1), best(l + 1, r));
    });
  });

  const pairs: [Item, Item][] = [];
  for (let l = left.length, r = right.length; l > 0 && r > 0;) {
    if (best(l, r) === best(l - 1, r)) {
      l--;
    } else if (best(l, r) === best(l, r - 1)) {
      r--;
    } else {
      pairs.push([left[--l] as Item, right[--r] as Item]);
    }
  }
  return pairs.reverse();
}
