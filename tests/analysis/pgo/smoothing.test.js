import assert from "node:assert/strict";
import { test } from "node:test";
import fc from "fast-check";
import { buildFlowGraph, routesFromEntry } from "../../../dist/analysis/pgo/flow-graph.js";
import { smoothFlow } from "../../../dist/analysis/pgo/smoothing.js";
import { assertConserved } from "./support/flows.js";

/** From `[jump, onward]` pairs. */
function graphOf(...blocks) {
  return buildFlowGraph(
    blocks.map(([jump, onward]) => ({ size: 1, jump, onward: Boolean(onward), relativeLine: 0 })),
  );
}

function smooth(graph, blockCounts, edgeCounts = []) {
  const measured = (counts) => (part) =>
    counts[part.index] === undefined ? undefined : { count: counts[part.index], exposure: 1 };
  const flow = smoothFlow(graph, { ofBlock: measured(blockCounts), ofEdge: measured(edgeCounts) });
  assertConserved({
    entries: flow.entries,
    blocks: flow.blocks.map((count) => ({ count })),
    edges: graph.edges.map(({ index, from, to }) => ({
      from: from.index,
      to: to.index,
      count: flow.edges[index],
    })),
  });
  return flow;
}

const RETURN = [null, false];
const ONWARD = [null, true];

/** Jumps go anywhere, so these have irreducible and endless loops and blocks that cannot run. */
const graphs = fc
  .array(fc.tuple(fc.option(fc.nat(), { freq: 3 }), fc.nat(3)), {
    minLength: 1,
    maxLength: 40,
    size: "max",
  })
  .map((blocks) =>
    graphOf(
      ...blocks.map(([jump, onward], index) => [
        jump === null ? null : jump % blocks.length,
        onward > 0 && index + 1 < blocks.length,
      ]),
    ),
  );
const counts = fc.array(
  fc.oneof(
    fc.constantFrom(0, undefined),
    fc.nat(9),
    fc.double({ min: 0, max: 1e19, noNaN: true }),
    fc.nat(),
  ),
  { minLength: 80, maxLength: 80 },
);

test("on any graph and any measurements, flow is conserved and stays where code can run", () => {
  fc.assert(
    fc.property(graphs, counts, counts, (graph, blockCounts, edgeCounts) => {
      const { blocks } = smooth(graph, blockCounts, edgeCounts);
      const reachable = routesFromEntry(graph);
      assert.ok(graph.blocks.every((block) => reachable.has(block) || blocks[block.index] === 0));
    }),
    { numRuns: 500 },
  );
});

/** The counts of those walks from the entry that return before their choices run out. */
function walk(graph, walks) {
  const flow = { entries: 0, blocks: graph.blocks.map(() => 0), edges: graph.edges.map(() => 0) };
  for (const choices of walks) {
    const path = [];
    let block = graph.entry;
    while (block.outgoing.length > 0 && path.length < choices.length) {
      path.push(block.outgoing[choices[path.length] % block.outgoing.length]);
      block = path.at(-1).to;
    }
    if (block.outgoing.length === 0) {
      flow.entries++;
      flow.blocks[0]++;
      for (const { index, to } of path) {
        flow.edges[index]++;
        flow.blocks[to.index]++;
      }
    }
  }
  return flow;
}

test("exact counts of jumps, choices and returns give back every count of the real run", () => {
  const walks = fc.array(fc.array(fc.nat(1), { minLength: 60 }), { minLength: 8 });
  fc.assert(
    fc.property(graphs, walks, (graph, choices) => {
      const real = walk(graph, choices);
      const returns = graph.blocks.map(({ index, outgoing }) =>
        outgoing.length === 0 ? real.blocks[index] : undefined,
      );
      const branches = graph.edges.map(({ index, isJump, from }) =>
        isJump || from.outgoing.length === 2 ? real.edges[index] : undefined,
      );
      assert.deepEqual(smooth(graph, returns, branches), real);
    }),
    { numRuns: 200 },
  );
});

test("blocks that must run equally often get about their mean, even if most had no sample", () => {
  const chain = graphOf(ONWARD, ONWARD, ONWARD, RETURN);
  assert.ok(Math.abs(smooth(chain, [0, 4000, 0, 0]).entries - 1000) <= 100);
  assert.ok(Math.abs(smooth(chain, [900, 1100, 1300, 700]).entries - 1000) <= 100);
});

test("a longer block's measurement weighs more", () => {
  const measurements = [
    { count: 1000, exposure: 50 },
    { count: 3000, exposure: 1 },
  ];
  const ofBlock = ({ index }) => measurements[index];
  assert.ok(Math.abs(smoothFlow(graphOf(ONWARD, RETURN), { ofBlock }).entries - 1040) <= 60);
});

test("a loop that was sampled without its way in is entered once", () => {
  assert.deepEqual(smooth(graphOf(ONWARD, [1, true], RETURN), [0, 5000, 0]), {
    entries: 1,
    blocks: [1, 5001, 1],
    edges: [1, 5000, 1],
  });
});

test("an endless loop keeps its count", () => {
  assert.deepEqual(smooth(graphOf(ONWARD, [1, false], RETURN), [7, 5000, 3]).blocks, [0, 5000, 0]);
});

test("a function of thousands of blocks is smoothed", () => {
  const size = 2000;
  const random = fc.sample(fc.noBias(fc.nat(1e6)), { numRuns: 2 * size, seed: 1 });
  const blocks = Array.from({ length: size - 1 }, (_, index) => [
    Math.min(Math.max(index + (random[size + index] % 30) - 8, 0), size - 1),
    true,
  ]);
  assert.ok(smooth(graphOf(...blocks, RETURN), random).entries > 0);
});
