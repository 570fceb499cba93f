// Turns noisy measurements of some parts of a flow graph into counts for all, which add up.
//
// True counts are a flow: what enters a block leaves it. So each block and edge becomes an arc of a
// network, closed by an arc from every return back to the entry. A measured arc costs more the
// further its flow is from the measurement, and any other is free. The cheapest circulation is then
// about the most likely set of counts. It may have flow going round a loop that nothing enters, and
// a last pass gives each such loop one call.

import { addAt, sumOf } from "../../base/maps.js";
import { cheapestCirculation, type Arc, type CostStep } from "./circulation.js";
import {
  returns,
  routesFromEntry,
  routesToReturn,
  type FlowGraph,
  type GraphBlock,
  type GraphEdge,
} from "./flow-graph.js";

/** Where the cost of a count changes, as multiples of what was measured. */
const STEP_RATIOS = [0, 1 / 16, 1 / 4, 0.5, 0.75, 0.92, 1, 1.09, 1.35, 2, 4, Infinity];
/** Makes costs whole. */
const COST_SCALE = 1000;
/** Below this sum of measurements, all arithmetic is exact. */
const LARGEST_TOTAL = 2 ** 50;

export interface Measurement {
  readonly count: number;
  /** How much evidence each execution leaves, from 1. The more, the firmer the count. */
  readonly exposure: number;
}

/** What has no measurement may have any count. */
export interface Measurements {
  readonly ofBlock?: (block: GraphBlock) => Measurement | undefined;
  readonly ofEdge?: (edge: GraphEdge) => Measurement | undefined;
  /** Calls that end in a block that does not return. Only where this is measured are there any. */
  readonly ofAbandoning?: (block: GraphBlock) => Measurement | undefined;
}

/** A block's count is the sum of its ways in, and unless calls end in it, of its ways out. */
export interface Flow {
  entries: number;
  readonly blocks: number[];
  readonly edges: number[];
}

/** The flow under which the measurements are about the most likely. */
export function smoothFlow(graph: FlowGraph, measurements: Measurements): Flow {
  const { ofBlock, ofEdge, ofAbandoning } = measurements;
  const { blocks, edges, entry } = graph;
  const reachable = routesFromEntry(graph);
  const measuredBlocks = blocks.map((block) =>
    reachable.has(block) ? ofBlock?.(block) : undefined,
  );
  const measuredEdges = edges.map((edge) =>
    reachable.has(edge.from) ? ofEdge?.(edge) : undefined,
  );
  const measuredEnds = blocks.map((block) =>
    reachable.has(block) && !returns(block) ? ofAbandoning?.(block) : undefined,
  );
  const total = sumOf(
    [...measuredBlocks, ...measuredEdges, ...measuredEnds],
    (each) => each?.count ?? 0,
  );
  const scale = Math.min(1, LARGEST_TOTAL / total);

  // A block is an arc between two nodes. All calls end in one more, which leads to the entry.
  const startOf = (block: GraphBlock): number => 2 * block.index;
  const endOf = (block: GraphBlock): number => 2 * block.index + 1;
  const outside = 2 * blocks.length;
  const arc = (from: number, to: number, measured?: Measurement): Arc => ({
    from,
    to,
    steps: measured ? costSteps(measured, scale) : [{ limit: Infinity, cost: 0 }],
  });
  const flows = cheapestCirculation(outside + 1, [
    ...blocks.map((block) => arc(startOf(block), endOf(block), measuredBlocks[block.index])),
    ...edges.map((edge) => arc(endOf(edge.from), startOf(edge.to), measuredEdges[edge.index])),
    ...blocks
      .filter((block) => returns(block) || measuredEnds[block.index])
      .map((block) => arc(endOf(block), outside, measuredEnds[block.index])),
    arc(outside, startOf(entry)),
  ]);

  const flow = {
    entries: flows.at(-1) ?? 0,
    blocks: flows.slice(0, blocks.length),
    edges: flows.slice(blocks.length, blocks.length + edges.length),
  };
  connectLoops(graph, flow);
  return flow;
}

/**
 * Samples arrive by chance, so a count x that was measured as m costs x - m ln x, after Poisson.
 * A cost by plain distance would follow the median of a chain of measurements, which in sparse data
 * is zero.
 */
function costSteps({ count, exposure }: Measurement, scale: number): CostStep[] {
  const steps: CostStep[] = [];
  STEP_RATIOS.slice(1).forEach((ratio, index) => {
    const limit = ratio === Infinity ? ratio : Math.round(ratio * count * scale);
    const middle = (ratio + (STEP_RATIOS[index] ?? 0)) / 2;
    if (limit > (steps.at(-1)?.limit ?? 0)) {
      steps.push({ limit, cost: Math.round(COST_SCALE * exposure * (1 - 1 / middle)) });
    }
  });
  return steps;
}

/** A long loop is easily sampled without its way in. It gets one call that enters and leaves it. */
function connectLoops(graph: FlowGraph, flow: Flow): void {
  const fromEntry = routesFromEntry(graph);
  const toReturn = routesToReturn(graph);
  const connected = new Set<GraphBlock>();
  const connect = (starts: GraphBlock[]): void => {
    for (let block = starts.pop(); block !== undefined; block = starts.pop()) {
      if (!connected.has(block)) {
        connected.add(block);
        starts.push(...block.outgoing.filter(({ index }) => flow.edges[index]).map(({ to }) => to));
      }
    }
  };
  connect(flow.entries > 0 ? [graph.entry] : []);

  // A loop that cannot end keeps its flow to itself: what went in could not come out.
  for (const block of graph.blocks) {
    if (flow.blocks[block.index] === 0 || connected.has(block) || !toReturn.has(block)) {
      continue;
    }
    const path: GraphEdge[] = [];
    for (let edge = fromEntry.get(block); edge; edge = fromEntry.get(edge.from)) {
      path.push(edge);
    }
    for (let edge = toReturn.get(block); edge; edge = toReturn.get(edge.to)) {
      path.push(edge);
    }
    const visited = [graph.entry, ...path.map(({ to }) => to)];
    flow.entries++;
    path.forEach(({ index }) => addAt(flow.edges, index, 1));
    visited.forEach(({ index }) => addAt(flow.blocks, index, 1));
    connect(visited);
  }
}
