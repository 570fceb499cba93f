import type { FlowBlock } from "../../trace/decode/flow-events.js";
import { indexAtOrBelow } from "../../base/maps.js";
import { MAX_POSITION } from "../../runtimes/lua/pgo/format-functions.js";

export interface GraphEdge {
  /** Among the graph's edges, which are in the order of a PGO profile's. */
  readonly index: number;
  readonly from: GraphBlock;
  readonly to: GraphBlock;
  readonly isJump: boolean;
}

export interface GraphBlock {
  readonly index: number;
  readonly offset: number;
  readonly size: number;
  readonly relativeLine: number;
  /** None if it returns. */
  readonly outgoing: GraphEdge[];
  readonly incoming: GraphEdge[];
}

/** A function's blocks, linked by their edges. */
export interface FlowGraph {
  readonly instructions: number;
  readonly entry: GraphBlock;
  readonly blocks: readonly GraphBlock[];
  readonly edges: readonly GraphEdge[];
}

/** Undefined if no function has such blocks, as when one leads out of the graph. */
export function buildFlowGraph(described: readonly FlowBlock[]): FlowGraph | undefined {
  let instructions = 0;
  const blocks = described.map(({ size, relativeLine }, index): GraphBlock => {
    const offset = instructions;
    instructions += size;
    return { index, offset, size, relativeLine, outgoing: [], incoming: [] };
  });

  const edges: GraphEdge[] = [];
  const link = (from: GraphBlock, target: number, isJump: boolean): boolean => {
    const to = blocks[target];
    if (to !== undefined) {
      const edge = { index: edges.length, from, to, isJump };
      edges.push(edge);
      from.outgoing.push(edge);
      to.incoming.push(edge);
    }
    return to !== undefined;
  };
  const isSound = blocks.every((block) => {
    const { jump, onward } = described[block.index] as FlowBlock;
    return (
      block.size > 0 &&
      (jump === null || link(block, jump, true)) &&
      (!onward || link(block, block.index + 1, false))
    );
  });

  const [entry] = blocks;
  return isSound && entry !== undefined && instructions <= MAX_POSITION
    ? { instructions, entry, blocks, edges }
    : undefined;
}

export function blockAt(graph: FlowGraph, offset: number): GraphBlock | undefined {
  return offset < graph.instructions
    ? graph.blocks[indexAtOrBelow(graph.blocks, offset, (block) => block.offset)]
    : undefined;
}

export function returns(block: GraphBlock): boolean {
  return block.outgoing.length === 0;
}

/** For each block that a search has reached, the edge that it came by. Null where it began. */
export type Routes = ReadonlyMap<GraphBlock, GraphEdge | null>;

/** The last edge of a shortest path to each block that can be reached. */
export function routesFromEntry(graph: FlowGraph): Routes {
  return search([graph.entry], "outgoing", "to");
}

/** The first edge of a shortest path from each block that can reach a return. */
export function routesToReturn(graph: FlowGraph): Routes {
  return search(graph.blocks.filter(returns), "incoming", "from");
}

function search(starts: GraphBlock[], side: "outgoing" | "incoming", end: "to" | "from"): Routes {
  const routes = new Map<GraphBlock, GraphEdge | null>(starts.map((block) => [block, null]));
  // A Map's iterator also visits what is added on the way.
  for (const block of routes.keys()) {
    for (const edge of block[side]) {
      if (!routes.has(edge[end])) {
        routes.set(edge[end], edge);
      }
    }
  }
  return routes;
}
