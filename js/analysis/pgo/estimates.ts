// From evidence to a PGO profile's counts.
//
// Branch records measure edges directly, and need only smoothing. Samples measure time by line, and
// a line may hold blocks that ran at very different rates. Its time is first divided by a guess
// from the nesting of loops, turned into counts at a fixed time for each instruction, and smoothed.
// The result is a better guess, so this is done a few times over.

import { getOrInsert, indexAtOrBelow, sumOf } from "../../base/maps.js";
import { Tally, type Evidence, type FunctionEvidence } from "./evidence.js";
import {
  blockAt,
  returns,
  routesFromEntry,
  type FlowGraph,
  type GraphBlock,
} from "./flow-graph.js";
import type { PgoFunction, PgoProfile } from "../../runtimes/lua/pgo/profile.js";
import { smoothFlow, type Flow, type Measurement } from "./smoothing.js";

/** At 3 ns each. */
const INSTRUCTIONS_PER_MS = 1e6 / 3;
/** How often the lines' time is divided among their blocks, each time by the counts so far. */
const ROUNDS = 3;
const LIKELY_LOOP_ROUNDS = 16;
const DEEPEST_GUESSED_LOOP = 8;

export function estimatePgoProfile(evidence: Evidence): PgoProfile {
  const functions = evidence.functions();
  return {
    source: functions.some(({ hasSamples }) => hasSamples) ? "samples" : "branch records",
    functions: functions
      .map(estimateFunction)
      .filter(({ blocks }) => blocks.some(({ count }) => count > 0)),
  };
}

function estimateFunction(evidence: FunctionEvidence): PgoFunction {
  const { id, graph } = evidence;
  // Both come only from different traces, and a sum of flows is a flow.
  const flows = [
    ...(evidence.hasBranches ? [flowFromBranches(evidence)] : []),
    ...(evidence.hasSamples ? [flowFromSamples(evidence)] : []),
  ];
  return {
    ...id,
    instructions: graph.instructions,
    ...(evidence.traces > 1 && { runs: evidence.traces }),
    entries: sumOf(flows, ({ entries }) => entries),
    blocks: graph.blocks.map((block) => ({
      offset: block.offset,
      line: evidence.lineOf(block),
      count: sumOf(flows, ({ blocks }) => blocks[block.index] ?? 0),
    })),
    edges: graph.edges.map(({ index, from, to }) => ({
      from: from.index,
      to: to.index,
      count: sumOf(flows, ({ edges }) => edges[index] ?? 0),
    })),
    operands: [],
    calls: [],
  };
}

/** Every way out of a block leaves records, but for falling through with no choice. */
function flowFromBranches(evidence: FunctionEvidence): Flow {
  const { graph, taken, notTaken, abandoned, inlinedBranches } = evidence;
  const measured = (count: number): Measurement => ({ count, exposure: 1 });
  return smoothFlow(graph, {
    ofBlock: (block) =>
      returns(block) || inlinedBranches.has(block)
        ? measured(
            taken.of(block) + notTaken.of(block) + abandoned.of(block) + inlinedBranches.of(block),
          )
        : undefined,
    ofAbandoning: (block) => (abandoned.has(block) ? measured(abandoned.of(block)) : undefined),
    ofEdge: ({ from, isJump }) => {
      if (isJump) {
        return measured(taken.of(from));
      }
      return from.outgoing.length === 2 ? measured(notTaken.of(from)) : undefined;
    },
  });
}

/** A sample names only a line, and a line such as a loop's first has both hot and cold blocks. */
function flowFromSamples(evidence: FunctionEvidence): Flow {
  const lines = new LineTable(evidence);
  const flowAfter = (likelyCounts: readonly number[]): Flow => {
    const msByBlock = new Tally<GraphBlock>(evidence.inlinedMs);
    for (const [line, ms] of evidence.msByLine) {
      const shares = [...lines.instructionsOn(line)].map(([block, instructions]) => ({
        block,
        work: instructions * (1 + (likelyCounts[block.index] ?? 0)),
      }));
      const total = sumOf(shares, ({ work }) => work);
      shares.forEach(({ block, work }) => msByBlock.add(block, (ms * work) / total));
    }
    return smoothFlow(evidence.graph, {
      ofBlock: (block) => ({
        count: (msByBlock.of(block) * INSTRUCTIONS_PER_MS) / block.size,
        exposure: block.size,
      }),
    });
  };

  let flow = flowAfter(guessFromLoops(evidence.graph));
  for (let round = 1; round < ROUNDS; round++) {
    flow = flowAfter(flow.blocks);
  }
  return flow;
}

/** Lua lays a loop out in one piece, from the target of a jump back to that jump. */
function guessFromLoops({ blocks }: FlowGraph): number[] {
  const openLoopEnds: number[] = [];
  return blocks.map(({ index, incoming }) => {
    while ((openLoopEnds.at(-1) ?? index) < index) {
      openLoopEnds.pop();
    }
    const end = incoming.at(-1)?.from.index ?? -1;
    if (end >= index) {
      openLoopEnds.push(end);
    }
    return LIKELY_LOOP_ROUNDS ** Math.min(openLoopEnds.length, DEEPEST_GUESSED_LOOP);
  });
}

/** How many instructions each block that can run has on each line. */
class LineTable {
  readonly #blocksByLine = new Map<number, Tally<GraphBlock>>();
  readonly #lines: number[];

  constructor(evidence: FunctionEvidence) {
    const { graph, linesByOffset } = evidence;
    const reachable = routesFromEntry(graph);
    const starts = graph.blocks.map((block) => [block.offset, evidence.lineOf(block)] as const);
    const known = [...new Map([...starts, ...linesByOffset])].sort(([a], [b]) => a - b);
    // An instruction without a site is taken to be on the line of the one before.
    known.forEach(([offset, line], index) => {
      const block = blockAt(graph, offset);
      const end = Math.min(known[index + 1]?.[0] ?? Infinity, graph.instructions);
      if (block !== undefined && reachable.has(block)) {
        getOrInsert(this.#blocksByLine, line, () => new Tally()).add(block, end - offset);
      }
    });
    this.#lines = [...this.#blocksByLine.keys()].sort((a, b) => a - b);
  }

  /** Of code that was never compiled, only each block's first line is known. */
  instructionsOn(line: number): ReadonlyMap<GraphBlock, number> {
    const index = indexAtOrBelow(this.#lines, line, (each) => each);
    return this.#blocksByLine.get(this.#lines[Math.max(index, 0)] ?? 0) ?? new Map();
  }
}
