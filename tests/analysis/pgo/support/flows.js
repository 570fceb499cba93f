import assert from "node:assert/strict";

/** `edges` are `{from, to, count}`. What enters a block leaves it, by an edge or by returning. */
export function assertConserved({ entries, blocks, edges }) {
  const [inflow, outflow] = [blocks.map(() => 0), blocks.map(() => undefined)];
  inflow[0] = entries;
  for (const { from, to, count } of edges) {
    assert.ok(Number.isSafeInteger(count) && count >= 0, `an edge's count is ${count}`);
    inflow[to] += count;
    outflow[from] = (outflow[from] ?? 0) + count;
  }
  const counts = blocks.map(({ count }) => count);
  assert.deepEqual(inflow, counts);
  assert.deepEqual(
    outflow.map((count, index) => count ?? counts[index]),
    counts,
  );
  const returned = counts.filter((_, index) => outflow[index] === undefined);
  assert.equal(
    returned.reduce((sum, count) => sum + count, 0),
    entries,
  );
}

export function countsOf({ blocks }) {
  return blocks.map(({ count }) => count);
}
