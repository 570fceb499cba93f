import assert from "node:assert/strict";
import { test } from "node:test";
import fc from "fast-check";
import { cheapestCirculation } from "../../../dist/analysis/pgo/circulation.js";

const NODES = 7;
const ascending = (numbers) => numbers.toSorted((a, b) => a - b);

const convexSteps = fc
  .tuple(
    fc.uniqueArray(fc.integer({ min: 1, max: 1000 }), { maxLength: 4 }),
    fc.array(fc.integer({ min: -20, max: 20 }), { minLength: 4, maxLength: 4 }),
  )
  .map(([limits, costs]) => [
    ...ascending(limits).map((limit, index) => ({ limit, cost: ascending(costs)[index] })),
    { limit: Infinity, cost: Math.max(0, ...costs) },
  ]);
const node = fc.nat(NODES - 1);
const networks = fc.array(fc.record({ from: node, to: node, steps: convexSteps }), {
  maxLength: 25,
  size: "max",
});

/** A circulation is the cheapest unless one more unit round some cycle would save. */
function hasCheaperCycle(arcs, flows) {
  const moves = arcs.flatMap(({ from, to, steps }, index) => {
    const costOfUnit = (unit) => steps.find(({ limit }) => limit >= unit).cost;
    const back = flows[index] > 0 ? [[to, from, -costOfUnit(flows[index])]] : [];
    return [[from, to, costOfUnit(flows[index] + 1)], ...back];
  });
  const distances = Array(NODES).fill(0);
  for (let round = 0; round < NODES; round++) {
    for (const [from, to, cost] of moves) {
      distances[to] = Math.min(distances[to], distances[from] + cost);
    }
  }
  return moves.some(([from, to, cost]) => distances[from] + cost < distances[to]);
}

test("on any network the flow is whole, balanced at every node, and the cheapest", () => {
  fc.assert(
    fc.property(networks, (arcs) => {
      const flows = cheapestCirculation(NODES, arcs);
      const balances = Array(NODES).fill(0);
      arcs.forEach(({ from, to }, index) => {
        assert.ok(Number.isInteger(flows[index]) && flows[index] >= 0);
        balances[from] -= flows[index];
        balances[to] += flows[index];
      });
      assert.deepEqual(balances, Array(NODES).fill(0));
      assert.ok(!hasCheaperCycle(arcs, flows));
    }),
    { numRuns: 500 },
  );
});
