export function getOrInsert<Key, Value>(
  map: { get(key: Key): Value | undefined; set(key: Key, value: Value): unknown },
  key: Key,
  create: () => Value,
): Value {
  let value = map.get(key);
  if (value === undefined) {
    value = create();
    map.set(key, value);
  }
  return value;
}

export function sumOf<Item>(items: Iterable<Item>, amountOf: (item: Item) => number): number {
  let sum = 0;
  for (const item of items) {
    sum += amountOf(item);
  }
  return sum;
}

export function addAt(amounts: number[] | Float64Array, index: number, amount: number): void {
  amounts[index] = (amounts[index] ?? 0) + amount;
}

/** Dice's coefficient: 1 for equal sets, and 0 for those that share nothing. */
export function similarity<Item>(a: ReadonlySet<Item>, b: ReadonlySet<Item>): number {
  const shared = sumOf(a, (item) => (b.has(item) ? 1 : 0));
  return shared === 0 ? 0 : (2 * shared) / (a.size + b.size);
}

/** Each group keeps the order of `items`. */
export function groupBy<Key, Item>(
  items: Iterable<Item>,
  keyOf: (item: Item) => Key,
): Map<Key, Item[]> {
  const groups = new Map<Key, Item[]>();
  for (const item of items) {
    getOrInsert(groups, keyOf(item), () => []).push(item);
  }
  return groups;
}

/** The last of `sorted` whose position is not above `position`, or -1. */
export function indexAtOrBelow<Item>(
  sorted: ArrayLike<Item>,
  position: number,
  positionOf: (item: Item) => number,
): number {
  let low = 0;
  let high = sorted.length;
  while (low < high) {
    const middle = (low + high) >>> 1;
    if (positionOf(sorted[middle] as Item) <= position) {
      low = middle + 1;
    } else {
      high = middle;
    }
  }
  return low - 1;
}
